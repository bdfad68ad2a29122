//! Choosing the column for a role: by its setting, else by its name, else as the only column that fits.
//!
//! Where several columns are equally good, the input is refused, and the message names the setting.

use super::profile::ColumnProfile;
use crate::answer::names::{Named, Sureness, is_called};
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::plan::Role;

/// The most columns that a message lists.
const MOST_LISTED: usize = 20;

/// A test of whether a column fits a role.
pub type Fit<'a> = &'a dyn Fn(&ColumnProfile) -> bool;

/// The search for the column of one role.
pub struct Chooser<'a> {
    pub columns: &'a [ColumnProfile],
    pub role: Role,
    /// The indexes of the columns that may have this role.
    pub free: Vec<usize>,
}

/// How well a named column suits its role. The first field that differs decides.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NameRank {
    is_called_prediction: bool,
    fits: bool,
    has_grids: bool,
    is_users_own: bool,
    sureness: Option<Sureness>,
    has_bare_grids: bool,
    is_outermost: bool,
}

/// The setting that names the column of a role.
pub fn setting_of(role: Role) -> Setting {
    match role {
        Role::Puzzle => Setting::Column,
        Role::Label => Setting::LabelColumn,
        Role::Prediction => Setting::PredictionsColumn,
        Role::Group => Setting::GroupColumn,
    }
}

impl Chooser<'_> {
    /// The column that a setting names: by its exact name, by a loose match, by its number, or as a chat or a struct
    /// that has a part for this role.
    pub fn by_setting(&self, wanted: &str) -> Result<usize, ReadError> {
        let named = |test: &dyn Fn(&str) -> bool| {
            Vec::from_iter(
                (0..self.columns.len()).filter(|&index| self.columns[index].name.as_deref().is_some_and(test)),
            )
        };
        if let Some(index) = self.only(named(&|name| name == wanted))? {
            return Ok(index);
        }
        if let Some(index) = self.only(named(&|name| is_called(name, wanted)))? {
            return Ok(index);
        }
        if let Some(index) = self.columns.iter().position(|column| wanted.parse() == Ok(column.number)) {
            return Ok(index);
        }
        let parts = named(&|name| name.rsplit_once('.').is_some_and(|(whole, _)| is_called(whole, wanted)));
        let suitability = |&index: &usize| {
            let column = &self.columns[index];
            (column.has_grids(), column.is_named_as_answer() != (self.role == Role::Puzzle))
        };
        if self.role != Role::Group
            && let Some(index) = parts.into_iter().rev().max_by_key(suitability)
        {
            return Ok(index);
        }
        let columns = self.list(0..self.columns.len());
        let cause = format!("there is no column {wanted:?}; the columns are {columns}; choose one with");
        Err(ReadError::new(cause).advising(setting_of(self.role), ""))
    }

    /// The column whose name gives it this role. Of several, the one with the highest [`NameRank`] wins.
    ///
    /// A name does not count for a column of numbers, such as `solutions`, or for one of titles beside one that fits.
    pub fn by_name(&self, named: Named, fits: Fit) -> Result<Option<usize>, ReadError> {
        let has_rival = !self.matching(&|column| fits(column) && !column.is_result).is_empty();
        let counts = |column: &ColumnProfile| match column.named(named) {
            None => false,
            Some(_) if column.has_grids() => !(column.is_result && has_rival),
            Some(Sureness::Hint) => named == Named::Puzzle && !has_rival && !column.is_numeric(),
            Some(Sureness::Exact) if named == Named::Prediction => !column.is_numeric(),
            Some(_) => !column.is_numeric() && (!has_rival || column.is_empty() && !column.is_result),
        };
        let rank = |&index: &usize| {
            let column = &self.columns[index];
            NameRank {
                is_called_prediction: named == Named::Prediction && column.named(named) == Some(Sureness::Exact),
                fits: fits(column),
                has_grids: column.has_grids(),
                is_users_own: !column.is_result,
                sureness: column.named(named),
                has_bare_grids: column.among_words == 0,
                is_outermost: column.name.as_ref().is_some_and(|name| !name.contains('.')),
            }
        };
        let mut found = self.matching(&counts);
        let best = found.iter().map(rank).max();
        found.retain(|index| Some(rank(index)) == best);
        self.only(found)
    }

    /// The only column that `fits`. One that a command added counts only if none of the user's own does.
    pub fn by_contents(&self, fits: Fit) -> Result<Option<usize>, ReadError> {
        let own = self.matching(&|column| fits(column) && !column.is_result);
        self.only(if own.is_empty() { self.matching(fits) } else { own })
    }

    /// Refuses a column that could be standing in for one of its `rivals`.
    pub fn unrivalled(&self, index: usize, rivals: Fit) -> Result<usize, ReadError> {
        let mut all = self.matching(rivals);
        all.retain(|&rival| rival != index);
        all.push(index);
        Ok(self.only(all)?.unwrap_or(index))
    }

    pub fn matching(&self, test: Fit) -> Vec<usize> {
        self.free.iter().copied().filter(|&index| test(&self.columns[index])).collect()
    }

    /// The one index in `found`, if there is any. Several are an error.
    fn only(&self, found: Vec<usize>) -> Result<Option<usize>, ReadError> {
        if found.len() > 1 { Err(self.ambiguity(found)) } else { Ok(found.first().copied()) }
    }

    pub fn ambiguity(&self, indexes: Vec<usize>) -> ReadError {
        let cause = format!("more than one column could be the {}: {}; choose one with", self.role, self.list(indexes));
        ReadError::new(cause).advising(setting_of(self.role), "")
    }

    fn list(&self, indexes: impl IntoIterator<Item = usize>) -> String {
        let mut indexes: Vec<usize> = indexes.into_iter().take(MOST_LISTED).collect();
        indexes.sort_unstable();
        indexes.iter().map(|&index| self.columns[index].planned().to_string()).collect::<Vec<_>>().join(", ")
    }
}
