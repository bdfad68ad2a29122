//! The techniques, and what each is rated.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A place on the scale, which moves in tenths. It prints and parses as `7.2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(pub(crate) u8);

impl Rating {
    /// Where nested chains begin. They are tried only on [request](super::Rater::nested).
    pub const NESTED: Rating = Rating(95);
    pub(crate) const MAX: Rating = Rating(u8::MAX);

    /// Ten times the rating.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    /// The ratings that a puzzle with a blank may have without nested chains, in ascending order.
    pub(crate) fn attainable() -> impl Iterator<Item = Rating> {
        let is_given = |rating: &Rating| {
            Technique::ALL.iter().filter_map(|technique| technique.ratings()).any(|range| range.contains(rating))
        };
        (0..=u8::MAX).map(Rating).filter(is_given)
    }

    pub(super) const fn plus(self, tenths: usize) -> Rating {
        Rating(self.0 + tenths as u8)
    }
}

/// Some text or number that is no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a rating is a number from 0 to 20 with at most one decimal, such as 7.2")]
#[non_exhaustive]
pub struct BadRating;

impl TryFrom<f64> for Rating {
    type Error = BadRating;

    fn try_from(value: f64) -> Result<Rating, BadRating> {
        let tenths = (10.0 * value).round();
        let is_on_scale = (0.0..=200.0).contains(&tenths) && (10.0 * value - tenths).abs() < 1e-4;
        if is_on_scale { Ok(Rating(tenths as u8)) } else { Err(BadRating) }
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> f64 {
        f64::from(rating.0) / 10.0
    }
}

impl FromStr for Rating {
    type Err = BadRating;

    fn from_str(text: &str) -> Result<Rating, BadRating> {
        text.trim().parse::<f64>().map_err(|_| BadRating)?.try_into()
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}", self.0 / 10, self.0 % 10))
    }
}

macro_rules! techniques {
    ($($variant:ident $tenths:literal $name:literal $description:literal,)+) => {
        /// A way to make progress without a guess. They are ordered as they are tried.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Technique {
            $(#[doc = concat!("`", $name, "`: ", $description)] $variant,)+
        }

        impl Technique {
            /// Every technique, in order.
            pub const ALL: &[Technique] = &[$(Technique::$variant),+];

            /// What it is called in all output.
            pub const fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// What it is, in a sentence.
            pub const fn description(self) -> &'static str {
                [$($description),+][self as usize]
            }

            /// The rating of its simplest case.
            pub const fn rating(self) -> Rating {
                Rating([$($tenths),+][self as usize])
            }
        }
    };
}

techniques! {
    LastCell 10 "last cell"
        "A row, column or box has one blank cell, which takes the digit that is missing.",
    HiddenSingleInBox 12 "hidden single in a box"
        "A digit fits only one cell of a box.",
    HiddenSingleInLine 15 "hidden single in a line"
        "A digit fits only one cell of a row or a column.",
    DirectPointing 17 "direct pointing"
        "In a box, a digit fits only one line, which at once leaves it one place in another box.",
    DirectClaiming 19 "direct claiming"
        "In a line, a digit fits only one box, which at once leaves it one place in another line.",
    DirectHiddenPair 20 "direct hidden pair"
        "Two digits need two cells of a unit, which at once leaves a third digit one place.",
    NakedSingle 23 "naked single"
        "A cell has only one candidate left.",
    DirectHiddenTriplet 25 "direct hidden triplet"
        "Three digits need three cells of a unit, which at once leaves a fourth digit one place.",
    Pointing 26 "pointing"
        "In a box, a digit fits only one line, so it leaves the rest of that line.",
    Claiming 28 "claiming"
        "In a line, a digit fits only one box, so it leaves the rest of that box.",
    NakedPair 30 "naked pair"
        "Two cells of a unit have only two digits between them, so its other cells lose those.",
    XWing 32 "X-wing"
        "In two lines, a digit fits only the same two crossing lines, so it leaves the rest of those.",
    HiddenPair 34 "hidden pair"
        "Two digits fit only two cells of a unit, so those cells lose their other candidates.",
    NakedTriplet 36 "naked triplet"
        "Three cells of a unit have only three digits between them, so its other cells lose those.",
    Swordfish 38 "swordfish"
        "In three lines, a digit fits only the same three crossing lines, so it leaves the rest of those.",
    HiddenTriplet 40 "hidden triplet"
        "Three digits fit only three cells of a unit, so those cells lose their other candidates.",
    XyWing 42 "XY-wing"
        "Either digit of a cell forces the same third digit into one of two cells that it sees.",
    XyzWing 44 "XYZ-wing"
        "A cell with three candidates, or one of two cells that it sees, must hold the digit that all share.",
    UniqueLoop 45 "unique loop"
        "A loop of cells cannot hold just two digits, since swapping them would give a second solution.",
    NakedQuad 50 "naked quad"
        "Four cells of a unit have only four digits between them, so its other cells lose those.",
    Jellyfish 52 "jellyfish"
        "In four lines, a digit fits only the same four crossing lines, so it leaves the rest of those.",
    HiddenQuad 54 "hidden quad"
        "Four digits fit only four cells of a unit, so those cells lose their other candidates.",
    BivalueGrave 56 "bivalue universal grave"
        "With two candidates everywhere the solution could not be unique, so an extra candidate is true.",
    AlignedPair 62 "aligned pair exclusion"
        "A candidate goes if each way to fill two cells with it empties a cell that sees both.",
    OneDigitCycle 65 "one-digit cycle"
        "The places of one digit form a loop, in which every other one is true.",
    BivalueCycle 65 "bivalue cycle"
        "Cells with two candidates form a loop, in which each forces the next.",
    OneDigitChain 66 "one-digit forcing chain"
        "An assumption leads, by the places of one digit, to its own opposite.",
    MixedCycle 70 "mixed cycle"
        "Cells with two candidates and digits with two places form a loop, in which each forces the next.",
    MixedChain 70 "mixed forcing chain"
        "An assumption leads, by cells with two candidates and digits with two places, to its own opposite.",
    AlignedTriplet 75 "aligned triplet exclusion"
        "A candidate goes if each way to fill three cells with it empties a cell that sees them all.",
    Nishio 75 "Nishio"
        "An assumption about one digit leaves that digit no place in some unit.",
    CellChains 80 "cell forcing chains"
        "Each candidate of a cell starts a chain, and all the chains agree.",
    RegionChains 80 "region forcing chains"
        "Each place of a digit in a unit starts a chain, and all the chains agree.",
    DynamicChains 85 "dynamic chains"
        "An assumption is followed with singles, and each link may use all that came before it.",
    DynamicChainsPlus 90 "dynamic chains with patterns"
        "Dynamic chains that may also use pointing, claiming, pairs and X-wings on the way.",
    NestedForcingChains 95 "nested forcing chains"
        "Dynamic chains in which a link may be proved by a forcing chain of its own.",
    NestedMultipleChains 100 "nested cell and region chains"
        "Dynamic chains in which a link may be proved by cell or region chains of its own.",
    NestedDynamicChains 105 "nested dynamic chains"
        "Dynamic chains in which a link may be proved by dynamic chains of its own.",
    TwiceNestedChains 110 "twice nested chains"
        "Dynamic chains in which a link may be proved by chains that are nested themselves.",
}

impl Technique {
    /// The ratings that a puzzle may have if this is its hardest step. It is `None` for a technique that a rating
    /// without nested chains never names.
    pub(crate) fn ratings(self) -> Option<RangeInclusive<Rating>> {
        let highest = match self {
            // Wherever a line claims directly, a box beside it points directly.
            Technique::DirectClaiming => return None,
            _ if self.rating() >= Rating::NESTED => return None,
            Technique::UniqueLoop => self.rating().plus(8),
            Technique::BivalueGrave => self.rating().plus(5),
            Technique::AlignedTriplet => self.rating(),
            // Nine chains through all 729 candidates are the most that one step can have.
            _ if self >= Technique::OneDigitCycle => self.rating_for(9 * 729),
            _ => self.rating(),
        };
        Some(self.rating()..=highest)
    }

    /// The rating of chains that have so many nodes in all.
    pub(super) fn rating_for(self, nodes: usize) -> Rating {
        // A tenth is added for each of 4, 6, 8, 12, 16, 24, ... that `nodes - 2` exceeds. These are the powers of two
        // and the midpoints between them, so the two highest bits of `reached` tell how many it has exceeded.
        let reached = nodes.saturating_sub(3).max(3);
        let power = reached.ilog2() as usize;
        self.rating().plus(2 * power + (reached >> (power - 1) & 1) - 3)
    }
}

/// A word that names no technique.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0:?} is not one of {names}", names = Vec::from_iter(Technique::ALL.iter().map(|technique| technique.name())).join(", "))]
pub struct UnknownTechnique(String);

impl FromStr for Technique {
    type Err = UnknownTechnique;

    /// Case, spaces and hyphens do not matter.
    fn from_str(word: &str) -> Result<Technique, UnknownTechnique> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let found = Technique::ALL.iter().copied().find(|technique| plain(technique.name()) == plain(word));
        found.ok_or_else(|| UnknownTechnique(word.to_owned()))
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
