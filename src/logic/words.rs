//! A deduction in words that a player can follow.

use std::fmt::{self, Display};

use super::deduction::{Argument, Deduction, Escape, Justification, Link};
use super::scale::Technique;
use crate::puzzle::{CellSet, Digit, Mask, Unit, ones};

/// `a`, `a and b`, or `a, b and c`.
fn listed(items: impl Iterator<Item: Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub(super) fn all(items: impl Iterator<Item: Display>) -> String {
    listed(items, "and")
}

fn any(items: impl Iterator<Item: Display>) -> String {
    listed(items, "or")
}

impl Display for Deduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        self.chains().iter().try_for_each(|chain| write!(f, "\n       {}.", chain_in_words(chain)))
    }
}

impl Deduction {
    /// Its reason and its effect, without the links of its chains.
    pub fn summary(&self) -> String {
        format!("{}. {}.", self.reason(), self.effect())
    }

    fn effect(&self) -> String {
        if let Some((cell, digit)) = self.place {
            return format!("Place {digit} in {cell}");
        }
        let from_cells = Digit::all().filter_map(|digit| {
            let cells: CellSet = self.remove.iter().filter(|gone| gone.1 == digit).map(|gone| gone.0).collect();
            (!cells.is_empty()).then(|| format!("{digit} from {}", all(cells)))
        });
        format!("Remove {}", from_cells.collect::<Vec<_>>().join("; "))
    }

    pub(super) fn reason(&self) -> String {
        let cells = self.cells;
        let each = Digit::each;
        let placed = self.place.map_or(String::new(), |(_, digit)| digit.to_string());
        let left_in = |unit: Unit| format!("which leaves {placed} one place in {unit}");
        match self.pattern {
            Justification::Single { unit: None } => format!("{} can hold only {placed}", all(cells)),
            Justification::Single { unit: Some(unit) } if self.technique == Technique::LastCell => {
                format!("Only one cell of {unit} is blank")
            }
            Justification::Single { unit: Some(unit) } => format!("In {unit}, {placed} fits only one cell"),
            Justification::Locked { digit, base, cover, single_in } => {
                let sequel = single_in.map_or(String::new(), |unit| format!(", {}", left_in(unit)));
                format!("In {base}, {digit} fits only {}, so no other cell of {cover} can hold it{sequel}", all(cells))
            }
            Justification::NakedSet { unit, digits } => {
                format!("{} can hold only {}, so no other cell of {unit} can", all(cells), all(each(digits)))
            }
            Justification::HiddenSet { unit, digits } => {
                let sequel = self.place.map_or(String::new(), |_| format!(", {}", left_in(unit)));
                format!(
                    "In {unit}, {} fit only {}, so those cells hold nothing else{sequel}",
                    all(each(digits)),
                    all(cells)
                )
            }
            Justification::Fish { digit, bases, covers } => {
                let [bases, covers] = [bases, covers].map(|units| all(ones(units.into()).map(Unit::at)));
                format!("In {bases}, {digit} fits only cells of {covers}, so no other cell of those can hold it")
            }
            Justification::Wing { pivot, digits, digit } => {
                let holders = if digits & digit.mask() == 0 { cells - CellSet::of(pivot) } else { cells };
                let options = any(each(digits));
                let holders = any(holders);
                format!("Whether {pivot} is {options}, {holders} must be {digit}, so no cell that sees them all can be")
            }
            Justification::Deadly { pair, guards, extra, escape } => {
                let danger = match pair {
                    Some(pair) => format!("If {} held only {}, those could swap and make a second solution", all(cells - escape.partners()), all(each(pair))),
                    None => "If every blank cell had two candidates, each with two places in every unit, the solution could not be unique".to_owned(),
                };
                format!("{danger}. So {} must be {}{}", any(guards), any(each(extra)), sequel(escape, pair))
            }
            Justification::Exclusion { aligned } => format!(
                "If a candidate that is removed here were true, every way to fill {} would repeat a digit or leave none for {}",
                all(aligned),
                any(cells - aligned)
            ),
            Justification::Chains { argument, ref chains } => argument_in_words(argument, chains),
        }
    }
}

/// The words that follow "So a guard must be an extra digit", and say how that removes candidates.
fn sequel(escape: Escape, pair: Option<Mask>) -> String {
    match escape {
        Escape::OneCell => String::new(),
        Escape::OneDigit => ", and no cell that sees them all can be".to_owned(),
        Escape::NakedSet { unit, partners, digits } => {
            format!(". With {}, that uses up {} in {unit}", all(partners), all(Digit::each(digits)))
        }
        Escape::HiddenSet { unit, partners, digits } => {
            format!(". Then {} in {unit} need the other of them and {}", all(Digit::each(digits)), all(partners))
        }
        Escape::Confined { unit, digit } => {
            let spare = if pair.is_some() { "the loop's other digit" } else { "any other digit" };
            format!(". The other must be the {digit} of {unit}, which leaves no room for {spare}")
        }
    }
}

fn argument_in_words(argument: Argument, chains: &[Vec<Link>]) -> String {
    let Some((first, last)) = chains.first().and_then(|chain| chain.first().zip(chain.last())) else {
        return String::new();
    };
    let Link { cell, digit, .. } = first;
    let assumption = statement(first);
    let conclusion = statement(last);
    match argument {
        Argument::Cycle => "This loop holds as written or with every link reversed. So wherever one candidate in it \
                            rules out the next, one of the two is true, and none that clashes with both can be"
            .to_owned(),
        Argument::SelfDenial => format!("Supposing that {assumption} leads to the opposite"),
        Argument::Contradiction => format!("If {assumption}, then {} both is and is not {}", last.cell, last.digit),
        Argument::EveryDigit => format!("Whatever {cell} holds, {conclusion}"),
        Argument::EveryPlace(unit) => format!("Wherever {digit} goes in {unit}, {conclusion}"),
        Argument::EitherWay => format!("Whether or not {cell} is {digit}, {conclusion}"),
    }
}

pub(super) fn statement(Link { cell, digit, holds, .. }: &Link) -> String {
    format!("{cell} is {}{digit}", if *holds { "" } else { "not " })
}

/// A chain as one sentence. A link is taken to follow from the one before it, unless its sources are named in brackets.
fn chain_in_words(chain: &[Link]) -> String {
    let mut text = String::from("If");
    for (index, link) in chain.iter().enumerate() {
        text += &format!("{} {}", ["", ", then", ","][index.min(2)], statement(link));
        let sources = || link.because.iter().map(|&earlier| &chain[earlier]);
        let mut reasons = Vec::from_iter(link.by.map(|technique| format!("by {technique}")));
        if index > 0 && link.holds {
            reasons.push(why_forced(link, sources().chain([link]).map(|link| link.cell).collect()));
        }
        if index > 0 && (link.because != [index - 1] || link.by.is_some()) {
            reasons.push(format!("as {}", all(sources().map(statement))));
        }
        if !reasons.is_empty() {
            text += &format!(" ({})", reasons.join(", "));
        }
    }
    text
}

/// Why a link's digit must go in its cell. `cells` are those of the link and of the links that it follows from.
pub(super) fn why_forced(link: &Link, cells: CellSet) -> String {
    match cells.len() {
        1 => "its last candidate".to_owned(),
        _ => format!("the last place for {} in {}", link.digit, any(cells.common_units())),
    }
}
