//! What a puzzle is rated.

use std::fmt;

use super::scale::{Rating, Technique};
use crate::puzzle::Status;

/// What a puzzle is rated. It prints as `7.2`, `9.5+` or a status word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rated {
    /// The rating and the technique of its hardest step. A complete grid rates 0.0, and has no step.
    Exactly(Rating, Option<Technique>),
    /// It rates above the [limit](super::Rater::max_rating), or needs [nested chains](Rating::NESTED).
    Beyond(Rating),
    /// It does not have exactly one solution.
    Unrated(Status),
}

impl Rated {
    /// The rating, or the bound that it lies beyond.
    pub const fn rating(self) -> Option<Rating> {
        match self {
            Rated::Exactly(rating, _) | Rated::Beyond(rating) => Some(rating),
            Rated::Unrated(_) => None,
        }
    }

    /// The rating as a number. A bound must not pass for a rating, so it is infinity.
    pub fn number(self) -> Option<f64> {
        if let Rated::Beyond(_) = self { Some(f64::INFINITY) } else { self.rating().map(f64::from) }
    }

    /// The hardest technique, if that is known.
    pub const fn technique(self) -> Option<Technique> {
        if let Rated::Exactly(_, technique) = self { technique } else { None }
    }

    /// The status that solving gives.
    pub const fn status(self) -> Status {
        if let Rated::Unrated(status) = self { status } else { Status::Unique }
    }
}

impl fmt::Display for Rated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rated::Exactly(rating, _) => rating.fmt(f),
            Rated::Beyond(rating) => f.pad(&format!("{rating}+")),
            Rated::Unrated(status) => status.fmt(f),
        }
    }
}

/// The three ratings that collectors quote. It prints as they write them, `ED=10.6/1.2/1.2`, or as a status word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ratings {
    /// ER: the hardest step of all.
    pub hardest: Rated,
    /// EP: the hardest step up to and including the first placement.
    pub first_placement: Rated,
    /// ED: the first step.
    pub first_step: Rated,
}

impl Ratings {
    pub(super) fn all(rated: Rated) -> Ratings {
        Ratings { hardest: rated, first_placement: rated, first_step: rated }
    }
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hardest {
            Rated::Unrated(status) => status.fmt(f),
            hardest => write!(f, "ED={hardest}/{}/{}", self.first_placement, self.first_step),
        }
    }
}
