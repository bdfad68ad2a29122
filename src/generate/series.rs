//! The one way to ask a [`Generator`] for puzzles of any size and kind.

use std::ops::{Range, RangeInclusive};

use super::any_size::BoardMaker;
use super::generator::Generator;
use super::options::Difficulty;
use super::pattern::Pattern;
use super::request::Unmet;
use super::select::Selection;
use crate::logic::{Rating, Technique};
use crate::puzzle::{Grid, Halt, Puzzles, Size, Symbols, Table};
use crate::solver::Solver;
use crate::util::pipeline;

/// What the puzzles of a series must be like. The default asks for minimal 9x9 puzzles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Order {
    /// Their size, and how they are written.
    pub symbols: Symbols,
    /// How many clues they have. Without this, as few as each allows.
    pub clues: Option<RangeInclusive<usize>>,
    /// Their ratings. Several ranges get equal shares, in turn.
    pub ratings: Vec<RangeInclusive<Rating>>,
    /// Their hardest step.
    pub technique: Option<Technique>,
    /// The cells of their clues. No two puzzles on a pattern are equivalent.
    pub pattern: Option<Pattern>,
    /// How many tries in a row may miss.
    pub tries: u64,
    /// Whether their solutions are wanted too.
    pub has_solutions: bool,
}

impl Default for Order {
    fn default() -> Order {
        Order {
            symbols: Symbols::default(),
            clues: None,
            ratings: Vec::new(),
            technique: None,
            pattern: None,
            tries: Order::TRIES,
            has_solutions: false,
        }
    }
}

impl Order {
    /// The usual limit on [`tries`](Order::tries).
    pub const TRIES: u64 = 200_000;

    fn table_of_grids(&self, grids: Vec<Grid>) -> Table {
        let puzzles = Puzzles::from(grids);
        let solutions =
            if self.has_solutions { Solver::new().solve_column(&puzzles).solutions } else { Puzzles::default() };
        Table::of_pairs(puzzles, solutions)
    }

    /// What it asks for that only 9x9 has.
    fn classic_demand(&self) -> Option<&'static str> {
        let demands = [
            (!self.ratings.is_empty(), "only 9x9 puzzles can be made to a rating"),
            (self.technique.is_some(), "only 9x9 puzzles can be made to a technique"),
            (self.pattern.is_some(), "only 9x9 puzzles can be made to a pattern"),
        ];
        demands.into_iter().find(|&(is_asked, _)| is_asked).map(|(_, demand)| demand)
    }
}

/// Takes the next puzzles of a series and, if they are made to order, the number of tries so far.
type Receiver<'a> = &'a mut (dyn FnMut(Table, Option<u64>) -> Result<(), Halt> + Send);

impl Generator {
    /// Makes the first `count` puzzles of the series for `order`, on the current rayon pool, and gives them to
    /// `receive` as [tables](Table::of_pairs). Those are the same for every thread count, and may be empty.
    ///
    /// At 25x25, proving a clue spare can take hours, so a clue is removed only if singles still solve the puzzle.
    ///
    /// # Errors
    /// An [`Unmet`] if no puzzle can fit or they are too rare, or the first error from `receive`.
    ///
    /// ```
    /// use bitdoku::{Column, Generator, Order, Solver};
    ///
    /// let mut order = Order::default();
    /// order.symbols = "1234".parse()?;
    /// order.clues = Some(8..=8);
    /// Generator::new(7).stream(&order, 10, &Solver::new(), &mut |table, _| {
    ///     let Column::Grids(puzzles) = &table.columns[0].1 else { panic!() };
    ///     assert!(puzzles.rows().flatten().all(|puzzle| puzzle.clue_count() == 8));
    ///     Ok(())
    /// })?;
    /// # Ok::<(), bitdoku::Halt>(())
    /// ```
    pub fn stream(self, order: &Order, count: u64, solver: &Solver, receive: Receiver) -> Result<(), Halt> {
        let size = order.symbols.size();
        let mut in_batches = |batch_size: u64, make: &(dyn Fn(Range<u64>) -> Result<Table, Unmet> + Sync)| {
            let batch = |start: u64| start..start.saturating_add(batch_size).min(count);
            pipeline((0..count).step_by(batch_size as usize).map(batch), make, |table| receive(table?, None))
        };
        if size != Size::CLASSIC {
            if let Some(demand) = order.classic_demand() {
                return Err(Unmet::Impossible(demand).into());
            }
            let maker = BoardMaker::new(self, order)?;
            return in_batches(if size.side() < 9 { 1024 } else { 4 }, &|numbers| maker.make(solver, numbers));
        }
        if order.clues.is_none() && order.classic_demand().is_none() {
            let batch_size = if self.difficulty == Difficulty::Extreme { 1 } else { 2048 };
            return in_batches(batch_size, &|numbers| Ok(order.table_of_grids(self.generate(numbers))));
        }
        Selection::new(self, order)?
            .stream(count, &mut |grids, tries| receive(order.table_of_grids(grids), Some(tries)))
    }
}
