//! One step of a solution, from which its rating, its words and its JSON all come.

use super::scale::{Rating, Technique};
use crate::puzzle::{Cell, CellSet, Digit, Mask, Unit};

/// A step that places a digit or removes some candidates. It prints as its reason and its effect, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deduction {
    /// How it was found.
    pub technique: Technique,
    /// The technique's rating, and more for a long loop or chain.
    pub rating: Rating,
    /// The digit that it places. That digit leaves the cell's row, column and box without further mention.
    pub place: Option<(Cell, Digit)>,
    /// The candidates that it removes instead.
    pub remove: Vec<(Cell, Digit)>,
    pub(super) cells: CellSet,
    pub(super) pattern: Justification,
}

/// One statement of a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The cell that it speaks of.
    pub cell: Cell,
    /// The digit that it speaks of.
    pub digit: Digit,
    /// Whether it says that the cell holds the digit, or that it does not.
    pub holds: bool,
    /// The indexes of the earlier links that it follows from. The assumption has none.
    pub because: Vec<usize>,
    /// The technique by which it follows, unless that is a single or the rules alone.
    pub by: Option<Technique>,
    /// In a nested chain, the step with chains of its own that proves it. That step holds once the links that this
    /// one follows from do.
    pub inner: Option<Box<Deduction>>,
    /// The pattern, such as a pair, by which it follows instead.
    pub(super) pattern: Option<Box<Deduction>>,
}

impl Deduction {
    /// The cells that justify it, in row order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells
    }

    /// The chains of a technique that has any. Each starts with an assumption.
    pub fn chains(&self) -> &[Vec<Link>] {
        match &self.pattern {
            Justification::Chains { chains, .. } => chains,
            _ => &[],
        }
    }

    pub(super) fn placing(
        technique: Technique,
        pattern: Justification,
        cells: CellSet,
        place: (Cell, Digit),
    ) -> Deduction {
        Deduction { technique, rating: technique.rating(), place: Some(place), remove: Vec::new(), cells, pattern }
    }

    /// The step that removes some candidates, or `None` if `remove` is empty.
    pub(super) fn removing(
        technique: Technique,
        pattern: Justification,
        cells: CellSet,
        remove: Vec<(Cell, Digit)>,
    ) -> Option<Deduction> {
        (!remove.is_empty()).then(|| Deduction {
            technique,
            rating: technique.rating(),
            place: None,
            remove,
            cells,
            pattern,
        })
    }

    /// The step that `chains` make by proving `conclusion`. It is rated by `nodes`, their total length.
    pub(super) fn by_chains(
        technique: Technique,
        nodes: usize,
        argument: Argument,
        chains: Vec<Vec<Link>>,
        conclusion: Link,
    ) -> Deduction {
        let candidate = (conclusion.cell, conclusion.digit);
        Deduction {
            technique,
            rating: technique.rating_for(nodes),
            place: conclusion.holds.then_some(candidate),
            remove: if conclusion.holds { Vec::new() } else { vec![candidate] },
            cells: chains.iter().flatten().map(|link| link.cell).collect(),
            pattern: Justification::Chains { argument, chains },
        }
    }

    pub(super) fn harder_by(self, tenths: usize) -> Deduction {
        Deduction { rating: self.rating.plus(tenths), ..self }
    }
}

/// The details of the pattern that justifies a step, apart from its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Justification {
    /// `unit` is the one that forces the digit. A naked single has none.
    Single {
        unit: Option<Unit>,
    },
    /// In `base`, the digit lies within `cover`. For a direct technique, that leaves it one place in `single_in`.
    Locked {
        digit: Digit,
        base: Unit,
        cover: Unit,
        single_in: Option<Unit>,
    },
    NakedSet {
        unit: Unit,
        digits: Mask,
    },
    HiddenSet {
        unit: Unit,
        digits: Mask,
    },
    /// Like `Locked`, with sets of units.
    Fish {
        digit: Digit,
        bases: u32,
        covers: u32,
    },
    /// Whichever of its `digits` the pivot takes, some cell of the wing holds `digit`.
    Wing {
        pivot: Cell,
        digits: Mask,
        digit: Digit,
    },
    /// A unique loop of a `pair` of digits, or a bivalue universal grave if there is no pair. Either way, one of the
    /// `guards` must take an `extra` digit, or the solution would not be unique.
    Deadly {
        pair: Option<Mask>,
        guards: CellSet,
        extra: Mask,
        escape: Escape,
    },
    Exclusion {
        aligned: CellSet,
    },
    Chains {
        argument: Argument,
        chains: Vec<Vec<Link>>,
    },
}

impl Justification {
    pub fn escape(&self) -> Option<Escape> {
        if let Justification::Deadly { escape, .. } = self { Some(*escape) } else { None }
    }
}

/// How a step uses the fact that some guard must take an extra digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escape {
    /// There is only one guard.
    OneCell,
    /// There is only one extra digit.
    OneDigit,
    /// The guards act as one cell of a set.
    NakedSet {
        unit: Unit,
        partners: CellSet,
        digits: Mask,
    },
    HiddenSet {
        unit: Unit,
        partners: CellSet,
        digits: Mask,
    },
    /// Another digit must be in one of two guards.
    Confined {
        unit: Unit,
        digit: Digit,
    },
}

impl Escape {
    /// The number that players know it by.
    pub fn type_number(self) -> u8 {
        match self {
            Escape::OneCell => 1,
            Escape::OneDigit => 2,
            Escape::NakedSet { .. } | Escape::HiddenSet { .. } => 3,
            Escape::Confined { .. } => 4,
        }
    }

    /// The other cells of its set.
    pub fn partners(self) -> CellSet {
        match self {
            Escape::NakedSet { partners, .. } | Escape::HiddenSet { partners, .. } => partners,
            _ => CellSet::EMPTY,
        }
    }

    /// The tenths that its set adds to the rating.
    pub fn surcharge(self) -> usize {
        self.partners().len() - usize::from(matches!(self, Escape::HiddenSet { .. }))
    }
}

/// Why some chains prove their conclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Argument {
    /// One chain leads back to its start, so it holds forwards or backwards.
    Cycle,
    /// One chain leads to the opposite of its assumption.
    SelfDenial,
    /// Two chains lead from one assumption to opposites.
    Contradiction,
    /// The chains agree, and start from each digit of a cell, each place in a unit, or a candidate and its denial.
    EveryDigit,
    EveryPlace(Unit),
    EitherWay,
}
