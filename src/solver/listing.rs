//! `enumerate`, for a column of puzzles of any size.

use super::any_size::search;
use super::column::count_of;
use super::enumerate::enumerate;
use super::front::Solver;
use super::outcome::Count;
use super::report::Goal;
use crate::puzzle::{
    Column, Echo, Grid, Halt, ListJob, Needs, Puzzle, Puzzles, Records, Sink, Sizes, Status, Table, Tally,
};
use crate::util::parallel_map;

/// The solutions that one table holds, if there are so many.
const TABLE_ROWS: usize = 4096;
/// How many boards have their first solutions listed in parallel.
const WAVE: usize = 64;

/// Lists each puzzle's solutions, each once, as the column `solution`.
pub struct EnumerateJob {
    /// Supplies the flag that stops a search.
    pub solver: Solver,
    /// The most solutions for each puzzle. Without it a million are listed, and a list that is cut is a failure.
    pub limit: Option<u64>,
}

/// Some solutions, and the row of the puzzle that each solves.
struct Solutions {
    rows: Vec<u32>,
    grids: Puzzles,
}

impl Solutions {
    fn table(self) -> Table {
        Table { source_rows: self.rows, echo: Echo::Line, ..Table::default() }
            .with("solution", Column::Grids(self.grids))
    }
}

impl EnumerateJob {
    /// The limit of a job that is given none.
    pub const USUAL_LIMIT: u64 = 1_000_000;

    /// What a tally calls the lists that the limit has cut.
    pub const CUT: &str = "cut at the limit";

    fn limit(&self) -> u64 {
        self.limit.unwrap_or(EnumerateJob::USUAL_LIMIT)
    }

    /// Gives `sink` the solutions, and returns how many each valid puzzle had. [`AtLeast`](Count::AtLeast) means that
    /// the limit left some out.
    ///
    /// # Errors
    /// The first error from `sink`.
    pub fn list_and_count(&self, puzzles: &Puzzles, sink: Sink) -> Result<Vec<Option<Count>>, Halt> {
        let mut counts = vec![None; puzzles.len()];
        let sound: Vec<(usize, Puzzle)> =
            puzzles.rows().enumerate().filter_map(|(row, puzzle)| Some((row, puzzle.ok()?))).collect();
        for run in sound.chunk_by(|(_, one), (_, next)| one.candidates().is_some() == next.candidates().is_some()) {
            if run[0].1.grid().is_some() {
                self.list_grids(run, &mut counts, sink)?;
            } else {
                run.chunks(WAVE).try_for_each(|wave| self.list_boards(wave, &mut counts, sink))?;
            }
        }
        Ok(counts)
    }

    fn list_grids(&self, puzzles: &[(usize, Puzzle)], counts: &mut [Option<Count>], sink: Sink) -> Result<(), Halt> {
        let grids: Vec<Grid> = puzzles.iter().filter_map(|(_, puzzle)| puzzle.grid()).collect();
        for wave in enumerate(&grids, self.limit()).take_while(|_| !self.solver.is_stopped()) {
            let mut parts: Vec<Solutions> = Vec::new();
            for listing in wave {
                let row = puzzles[listing.index].0;
                counts[row] = listing.total.filter(|total| total.status() != Status::Invalid);
                let rows = vec![row as u32; listing.solutions.len()];
                match parts.last_mut().filter(|part| part.rows.len() + rows.len() < TABLE_ROWS / 2) {
                    Some(part) => {
                        part.rows.extend(rows);
                        part.grids.grids_mut().extend(listing.solutions);
                    }
                    None => parts.push(Solutions { rows, grids: listing.solutions.into() }),
                }
            }
            sink(parts.into_iter().map(Solutions::table).collect())?;
        }
        Ok(())
    }

    /// Lists in parallel the boards whose solutions fit in one table. A longer list is made again, a table at a time.
    fn list_boards(&self, wave: &[(usize, Puzzle)], counts: &mut [Option<Count>], sink: Sink) -> Result<(), Halt> {
        let try_short = |index: usize| self.list_board(wave[index], &mut |_| Err("the list is long".into())).ok();
        let mut tables = Vec::new();
        for (&board, short) in wave.iter().zip(parallel_map(wave.len(), 1, try_short)) {
            let (rest, count) = match short {
                Some(short) => short,
                None => {
                    sink(std::mem::take(&mut tables))?;
                    self.list_board(board, sink)?
                }
            };
            tables.push(rest.table());
            counts[board.0] = count;
        }
        sink(tables)
    }

    /// Gives `sink` each full table of a board's solutions. Returns the rest of them, and their count.
    fn list_board(&self, (row, puzzle): (usize, Puzzle), sink: Sink) -> Result<(Solutions, Option<Count>), Halt> {
        // Looking for one solution more than the limit shows whether any are left out.
        let goal = Goal { limit: self.limit().saturating_add(1), ..self.solver.solving() };
        let none = || Solutions { rows: Vec::new(), grids: Puzzles::new(puzzle.symbols()) };
        let mut found = none();
        let mut room = self.limit();
        let mut shown = Ok(());
        let report = search(self.solver.level(), puzzle.size(), &|cell| puzzle.allowed(cell), goal, &mut |digits| {
            if room > 0 {
                room -= 1;
                found.rows.push(row as u32);
                found.grids.push_digits(digits);
            }
            if found.rows.len() == TABLE_ROWS {
                shown = sink(vec![std::mem::replace(&mut found, none()).table()]);
            }
            shown.is_ok()
        });
        shown?;
        match count_of(puzzle, report, goal) {
            Some(Count::AtLeast(_)) => Ok((found, Some(Count::AtLeast(self.limit())))),
            count => Ok((found, count)),
        }
    }
}

impl ListJob for EnumerateJob {
    fn needs(&self) -> Needs {
        Needs::new("enumerate", Sizes::Any)
    }

    fn columns(&self) -> Table {
        Solutions { rows: Vec::new(), grids: Puzzles::default() }.table()
    }

    fn list(&self, records: &Records, _: u64, sink: Sink) -> Result<Tally, Halt> {
        let counts = self.list_and_count(&records.puzzles, sink)?;
        let status = |count: &Option<Count>| match count {
            Some(Count::AtLeast(_)) => Status::Multiple,
            count => count.map_or(Status::Invalid, Count::status),
        };
        let mut tally = Tally::of(&records.puzzles, &Vec::from_iter(counts.iter().map(status)), &[]);
        tally.count("solutions listed", 0);
        for (row, count) in counts.into_iter().enumerate() {
            match count {
                Some(Count::Exactly(0)) => tally.fail(row, Status::Unsolvable),
                Some(Count::Exactly(listed)) => tally.count("solutions listed", listed),
                Some(Count::AtLeast(limit)) => {
                    tally.count("solutions listed", limit);
                    tally.count(EnumerateJob::CUT, 1);
                    tally.remark(row, format_args!("the list is cut at the limit of {limit}"));
                    tally.failures += u64::from(self.limit.is_none());
                }
                _ => {}
            }
        }
        Ok(tally)
    }
}
