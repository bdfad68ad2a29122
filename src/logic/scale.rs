//! The techniques, and what each is rated.

use std::fmt;
use std::str::FromStr;

/// A place on the scale, which moves in tenths. It prints and parses as `7.2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(pub(crate) u8);

impl Rating {
    /// Where nested chains begin, which are beyond this library.
    pub const NESTED: Rating = Rating(95);
    pub(crate) const MAX: Rating = Rating(u8::MAX);

    /// Ten times the rating.
    pub const fn tenths(self) -> u8 {
        self.0
    }

    /// The ratings that a puzzle with a blank may have, in ascending order.
    pub(crate) fn attainable() -> impl Iterator<Item = Rating> {
        let gives = |technique: Technique, rating: Rating| {
            let most_added = match technique {
                // Wherever a line claims directly, a box beside it points directly.
                Technique::DirectClaiming => return false,
                Technique::UniqueLoop => 8,
                Technique::BivalueGrave => 5,
                // The kinds of chain overlap, up to the longest that 729 candidates allow.
                Technique::OneDigitCycle => 46,
                _ => 0,
            };
            (technique.rating()..=technique.rating().plus(most_added)).contains(&rating)
        };
        (0..=u8::MAX)
            .map(Rating)
            .filter(move |&rating| Technique::ALL.iter().any(|&technique| gives(technique, rating)))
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
    ($($variant:ident $tenths:literal $name:literal,)+) => {
        /// A way to make progress without a guess. They are ordered as they are tried.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Technique {
            $(#[doc = concat!("`", $name, "`")] $variant,)+
        }

        impl Technique {
            /// Every technique, in order.
            pub const ALL: &[Technique] = &[$(Technique::$variant),+];

            /// What it is called in all output.
            pub const fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// The rating of its simplest case.
            pub const fn rating(self) -> Rating {
                Rating([$($tenths),+][self as usize])
            }
        }
    };
}

techniques! {
    LastCell 10 "last cell",
    HiddenSingleInBox 12 "hidden single in a box",
    HiddenSingleInLine 15 "hidden single in a line",
    DirectPointing 17 "direct pointing",
    DirectClaiming 19 "direct claiming",
    DirectHiddenPair 20 "direct hidden pair",
    NakedSingle 23 "naked single",
    DirectHiddenTriplet 25 "direct hidden triplet",
    Pointing 26 "pointing",
    Claiming 28 "claiming",
    NakedPair 30 "naked pair",
    XWing 32 "X-wing",
    HiddenPair 34 "hidden pair",
    NakedTriplet 36 "naked triplet",
    Swordfish 38 "swordfish",
    HiddenTriplet 40 "hidden triplet",
    XyWing 42 "XY-wing",
    XyzWing 44 "XYZ-wing",
    UniqueLoop 45 "unique loop",
    NakedQuad 50 "naked quad",
    Jellyfish 52 "jellyfish",
    HiddenQuad 54 "hidden quad",
    BivalueGrave 56 "bivalue universal grave",
    AlignedPair 62 "aligned pair exclusion",
    OneDigitCycle 65 "one-digit cycle",
    BivalueCycle 65 "bivalue cycle",
    OneDigitChain 66 "one-digit forcing chain",
    MixedCycle 70 "mixed cycle",
    MixedChain 70 "mixed forcing chain",
    AlignedTriplet 75 "aligned triplet exclusion",
    Nishio 75 "Nishio",
    CellChains 80 "cell forcing chains",
    RegionChains 80 "region forcing chains",
    DynamicChains 85 "dynamic chains",
    DynamicChainsPlus 90 "dynamic chains with patterns",
}

impl Technique {
    /// The rating of chains that have so many nodes in all.
    pub(super) fn rating_for(self, nodes: usize) -> Rating {
        // Passing each of 4, 6, 8, 12, 16, 24, ... adds a tenth, so two highest bits tell how many have been.
        let reached = nodes.saturating_sub(3).max(3);
        let power = reached.ilog2() as usize;
        self.rating().plus(2 * power + (reached >> (power - 1) & 1) - 3)
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
