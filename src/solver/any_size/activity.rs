//! Which variable to decide next: the one that has taken part in most of the recent conflicts.

use super::clauses::Variable;

/// Each conflict counts this many times as much as the one before.
const GROWTH: f64 = 1.05;

const ABSENT: u32 = u32::MAX;

/// A binary heap of variables, the most active first.
pub(super) struct Activity {
    scores: Vec<f64>,
    heap: Vec<Variable>,
    /// Where each variable is in the heap, or `ABSENT`.
    positions: Vec<u32>,
    increment: f64,
}

impl Activity {
    /// Puts every variable in the heap. The starting `scores` are below 1, so the first conflicts outweigh them.
    pub fn new(scores: Vec<f64>) -> Activity {
        let count = scores.len();
        let mut activity = Activity { scores, heap: Vec::new(), positions: vec![ABSENT; count], increment: 1.0 };
        (0..count as Variable).for_each(|variable| activity.insert(variable));
        activity
    }

    pub fn insert(&mut self, variable: Variable) {
        if self.positions[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.sift_up(variable, self.heap.len() - 1);
        }
    }

    pub fn bump(&mut self, variable: Variable) {
        self.scores[variable as usize] += self.increment;
        let position = self.positions[variable as usize];
        if position != ABSENT {
            self.sift_up(variable, position as usize);
        }
    }

    /// Makes all bumps so far count for less than later ones.
    pub fn decay(&mut self) {
        self.increment *= GROWTH;
        if self.increment > 1e100 {
            self.scores.iter_mut().for_each(|score| *score *= 1e-100);
            self.increment *= 1e-100;
        }
    }

    pub fn pop(&mut self) -> Option<Variable> {
        let best = *self.heap.first()?;
        let last = self.heap.pop()?;
        if !self.heap.is_empty() {
            self.sift_down_from_top(last);
        }
        self.positions[best as usize] = ABSENT;
        Some(best)
    }

    fn score_at(&self, position: usize) -> f64 {
        self.scores[self.heap[position] as usize]
    }

    fn put(&mut self, variable: Variable, position: usize) {
        self.heap[position] = variable;
        self.positions[variable as usize] = position as u32;
    }

    /// Puts `variable` in the heap at `position` or above it, moving less active ancestors down.
    fn sift_up(&mut self, variable: Variable, mut position: usize) {
        while position > 0 && self.score_at((position - 1) / 2) < self.scores[variable as usize] {
            self.put(self.heap[(position - 1) / 2], position);
            position = (position - 1) / 2;
        }
        self.put(variable, position);
    }

    /// Fills the vacant top of the heap with `variable`, and moves it down past more active descendants.
    fn sift_down_from_top(&mut self, variable: Variable) {
        let mut position = 0;
        while 2 * position + 1 < self.heap.len() {
            let left = 2 * position + 1;
            let child = left + usize::from(left + 1 < self.heap.len() && self.score_at(left + 1) > self.score_at(left));
            if self.score_at(child) <= self.scores[variable as usize] {
                break;
            }
            self.put(self.heap[child], position);
            position = child;
        }
        self.put(variable, position);
    }
}
