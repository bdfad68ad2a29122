//! What the rules have found on the boards that they have seen. Many branches, and many steps, meet the same board.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::logic::board::{LogicBoard, SLOTS};
use crate::logic::chains::inference::Inferences;
use crate::logic::scale::Technique;
use crate::puzzle::Mask;

/// How many boards and inferences are kept in all, at about 250 bytes each. Past that, the whole cache is cleared.
const CAPACITY: usize = 60_000;

#[derive(Default)]
pub(in crate::logic) struct Memory {
    found: RefCell<HashMap<([Mask; 81], Technique), Inferences>>,
    size: Cell<usize>,
}

impl Memory {
    /// What `technique` found on `board`, or else what `search` now finds.
    pub(super) fn recall(
        &self,
        board: &LogicBoard,
        technique: Technique,
        search: impl FnOnce() -> Inferences,
    ) -> Inferences {
        let key = (SLOTS.map(|slot| board.at(slot)), technique);
        if let Some(known) = self.found.borrow().get(&key) {
            return known.clone();
        }
        let inferences = search();
        let mut found = self.found.borrow_mut();
        if self.size.get() > CAPACITY {
            found.clear();
            self.size.set(0);
        }
        self.size.set(self.size.get() + 1 + inferences.len());
        found.insert(key, inferences.clone());
        inferences
    }
}
