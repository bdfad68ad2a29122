//! Which code looks for which technique.

use super::chains::{self, Nested, Want};
use super::deduction::Deduction;
use super::scale::Technique::{self, *};
use super::view::View;
use super::{exclusion, grave, locked, loops, sets, singles, wings};

/// What `technique` finds, easiest first, on a board where no earlier one finds anything.
/// Nested techniques find nothing if `nested` is `None`.
pub(super) fn find(view: &View, technique: Technique, want: Want, nested: Option<&Nested>) -> Vec<Deduction> {
    match technique {
        LastCell | HiddenSingleInBox | HiddenSingleInLine | NakedSingle => {
            Vec::from_iter(singles::first(view.board, technique))
        }
        DirectPointing | DirectClaiming | Pointing | Claiming => locked::find(view.board, technique),
        DirectHiddenPair => sets::direct_hidden::<2>(view, technique),
        DirectHiddenTriplet => sets::direct_hidden::<3>(view, technique),
        NakedPair => sets::naked::<2>(view, technique),
        NakedTriplet => sets::naked::<3>(view, technique),
        NakedQuad => sets::naked::<4>(view, technique),
        HiddenPair => sets::hidden::<2>(view, technique),
        HiddenTriplet => sets::hidden::<3>(view, technique),
        HiddenQuad => sets::hidden::<4>(view, technique),
        XWing => sets::fish::<2>(view, technique),
        Swordfish => sets::fish::<3>(view, technique),
        Jellyfish => sets::fish::<4>(view, technique),
        XyWing | XyzWing => wings::find(view, technique),
        UniqueLoop => loops::find(view),
        BivalueGrave => grave::find(view),
        AlignedPair => Vec::from_iter(exclusion::pair(view)),
        AlignedTriplet => Vec::from_iter(exclusion::triplet(view)),
        OneDigitCycle => chains::simple(view, want),
        Nishio | CellChains | DynamicChains | DynamicChainsPlus => chains::forcing(view, technique, want),
        NestedForcingChains | NestedMultipleChains | NestedDynamicChains | TwiceNestedChains => {
            nested.map_or(Vec::new(), |search| search.find(view, technique, want))
        }
        // These are searched for together with the technique before them, and the lowest rating wins.
        BivalueCycle | OneDigitChain | MixedCycle | MixedChain | RegionChains => Vec::new(),
    }
}
