//! The way in and out of the lanes: puzzles wait here as nodes, and solutions gather until they fill a sheet.

use super::convert::{clues_to_nodes, nodes_to_solutions, pack, unpack};
use super::node::Node;
use super::plane::Plane;
use super::transpose::Sheet;
use crate::grid::ones;
use crate::solver::feed::Feed;
use crate::solver::outcome::Report;

pub(super) struct Dock<'a, V> {
    feed: &'a mut dyn Feed,
    /// Root nodes by lane, of which `waiting` have not started. Lane 0 has the ticket `first_ticket`.
    arrivals: Sheet<V>,
    waiting: std::ops::Range<usize>,
    clashing: V,
    first_ticket: usize,
    /// Solved nodes by lane, and the ticket, solution count and guess count of each.
    departures: Sheet<V>,
    departing: Vec<(usize, u64, u64)>,
    /// Packed grids on their way in or out.
    grids: Sheet<V>,
}

impl<'a, V: Plane> Dock<'a, V> {
    #[inline(always)]
    pub fn new(simd: V::Simd, feed: &'a mut dyn Feed) -> Dock<'a, V> {
        Dock {
            feed,
            arrivals: Sheet::new(simd),
            waiting: 0..0,
            clashing: V::repeat(simd, 0),
            first_ticket: 0,
            departures: Sheet::new(simd),
            departing: Vec::with_capacity(V::LANES),
            grids: Sheet::new(simd),
        }
    }

    /// The ticket and root node of the next puzzle whose clues do not clash.
    #[inline(always)]
    pub fn next_puzzle(&mut self) -> Option<(usize, Node)> {
        loop {
            match self.waiting.next() {
                Some(lane) if self.clashing.parts()[lane / 64] >> (lane % 64) & 1 == 1 => {}
                Some(lane) => return Some((self.first_ticket + lane, self.arrivals.lane(lane))),
                None if self.load() => {}
                None => return None,
            }
        }
    }

    /// Fills the arrivals from the feed, and answers for clashing clues at once. Returns whether any puzzle came.
    #[inline(never)]
    fn load(&mut self) -> bool {
        let (first_ticket, puzzles) = self.feed.take(V::LANES);
        if puzzles.is_empty() {
            return false;
        }
        for (lane, puzzle) in puzzles.iter().enumerate() {
            self.grids.set_lane(lane, &pack(puzzle));
        }
        (self.first_ticket, self.waiting) = (first_ticket, 0..puzzles.len());
        self.grids.transpose();
        self.clashing = clues_to_nodes(&mut self.grids, &mut self.arrivals);
        self.arrivals.transpose();
        for (part, &bits) in self.clashing.parts().iter().enumerate() {
            for lane in ones(bits).map(|bit| part * 64 + bit).filter(|lane| self.waiting.contains(lane)) {
                self.feed.reject(first_ticket + lane);
            }
        }
        true
    }

    /// Hands in a report, with the node of its solution if that is wanted.
    #[inline(always)]
    pub fn deliver(&mut self, ticket: usize, report: Report, solution: Option<&Node>) {
        let Some(node) = solution else {
            return self.feed.deliver(ticket, &report);
        };
        self.departures.set_lane(self.departing.len(), node);
        self.departing.push((ticket, report.solutions, report.guesses));
        if self.departing.len() == V::LANES {
            self.unload();
        }
    }

    /// Turns the solved nodes into grids, and hands in their reports.
    #[inline(never)]
    pub fn unload(&mut self) {
        if self.departing.is_empty() {
            return;
        }
        self.departures.transpose();
        nodes_to_solutions(&mut self.departures, &mut self.grids);
        self.grids.transpose();
        for (lane, (ticket, solutions, guesses)) in self.departing.drain(..).enumerate() {
            let first = Some(unpack(self.grids.lane(lane)));
            self.feed.deliver(ticket, &Report { solutions, guesses, first, ..Report::default() });
        }
    }
}
