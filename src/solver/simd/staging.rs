//! Staging: turns puzzles into nodes for the lanes, and solved nodes back into grids.
//!
//! Puzzles are loaded a whole vector of lanes at a time, and get their first round here. An easy puzzle is solved by
//! that round and never takes a lane; the rest wait as nodes. Solutions from the lanes are collected until they fill a
//! vector too, and are then converted together.

use super::allowed::ANYWHERE;
use super::convert::{clues_to_nodes, nodes_to_solutions, pack, unpack};
use super::node::Node;
use super::plane::{LaneList, Plane, kernel};
use super::sweep::Sweeper;
use super::transpose::BitMatrix;
use crate::solver::Outcome;
use crate::solver::queue::Queue;
use crate::solver::report::{Answered, Goal, Report};

pub(super) struct Staging<'q, 'a, 'p, V> {
    pub queue: &'q mut Queue<'a, 'p>,
    goal: Goal,
    pub sweeper: Sweeper<V>,
    /// The latest puzzles to be loaded, as nodes by lane. Lane 0 has the ticket `first_ticket`.
    arrivals: BitMatrix<V>,
    first_ticket: usize,
    /// The lanes of `arrivals` whose puzzles still need a search lane.
    waiting: Vec<usize>,
    /// Solved nodes by lane, and the ticket and the number of solutions of each.
    departures: BitMatrix<V>,
    departing: Vec<(usize, u64)>,
    /// Packed grids on their way in or out.
    grids: BitMatrix<V>,
}

impl<'q, 'a, 'p, V: Plane> Staging<'q, 'a, 'p, V> {
    #[inline(always)]
    pub fn new(simd: V::Simd, goal: Goal, queue: &'q mut Queue<'a, 'p>) -> Self {
        Staging {
            queue,
            goal,
            sweeper: Sweeper::new(simd),
            arrivals: BitMatrix::new(simd),
            first_ticket: 0,
            waiting: Vec::with_capacity(V::LANES),
            departures: BitMatrix::new(simd),
            departing: Vec::with_capacity(V::LANES),
            grids: BitMatrix::new(simd),
        }
    }

    #[inline(always)]
    pub fn count_round(&mut self, busy_lanes: usize) {
        let effort = &mut self.queue.effort;
        effort.rounds += 1;
        effort.lane_rounds += V::LANES as u64;
        effort.busy_lane_rounds += busy_lanes as u64;
    }

    /// The ticket and the root node of the next puzzle that needs a lane, or `None` if there are no more.
    #[inline(always)]
    pub fn next_puzzle(&mut self) -> Option<(usize, Node)> {
        loop {
            if let Some(lane) = self.waiting.pop() {
                return Some((self.first_ticket + lane, self.arrivals.lane(lane)));
            }
            if !self.load() {
                return None;
            }
        }
    }

    /// Takes a matrix of puzzles from the queue, and settles those that one round can. Returns whether any came.
    #[inline(never)]
    fn load(&mut self) -> bool {
        let Some((first_ticket, puzzles)) = self.queue.take(V::LANES) else { return false };
        self.first_ticket = first_ticket;
        pack(puzzles, &mut self.grids);
        kernel!(self.grids.simd(), {
            let present = V::first(self.grids.simd(), puzzles.len());
            let clashing = present & clues_to_nodes(&mut self.grids, &mut self.arrivals);
            let verdict = self.sweeper.first_round(&mut self.arrivals, ANYWHERE);
            self.count_round(puzzles.len());
            let alive = present & verdict.alive;
            for lane in LaneList::of(clashing).iter() {
                self.queue.leave_unfinished(first_ticket + lane, 0);
            }
            for lane in LaneList::of(present & !(alive | clashing)).iter() {
                self.queue.deliver(first_ticket + lane, Report::default());
            }
            self.waiting.extend(LaneList::of(alive & verdict.has_blanks).iter());
            self.deliver_arrivals(alive & !verdict.has_blanks);
        });
        true
    }

    /// Delivers the arrivals that are `solved`. On entry `arrivals` is by plane. On return it is by lane if any of its
    /// puzzles are waiting.
    #[inline(always)]
    fn deliver_arrivals(&mut self, solved: V) {
        // Converting costs the same for one lane as for all. So many solutions are converted here, and a few are added
        // to the departures, to be converted later.
        if self.goal.wants_solution && solved.count() >= V::LANES / 2 {
            nodes_to_solutions(&self.arrivals, &mut self.grids);
            self.queue.effort.without_guess += solved.count() as u64;
            let outcomes = self.queue.outcomes_from(self.first_ticket);
            for lane in LaneList::of(solved).iter() {
                outcomes[lane] = Outcome::of_search(1, Some(&unpack(self.grids.lane(lane))), self.goal);
            }
            if !self.waiting.is_empty() {
                self.arrivals.transpose();
            }
        } else {
            self.arrivals.transpose();
            for lane in LaneList::of(solved).iter() {
                self.deliver(self.first_ticket + lane, Report { solutions: 1, guesses: 0 }, &self.arrivals.lane(lane));
            }
        }
    }

    /// Takes a finished puzzle. `first` is the node of its first solution, if it has one.
    #[inline(always)]
    pub fn deliver(&mut self, ticket: usize, report: Report, first: &Node) {
        if !self.goal.wants_solution || report.solutions == 0 {
            return self.queue.deliver(ticket, report);
        }
        self.queue.count(report);
        self.departures.set_lane(self.departing.len(), first);
        self.departing.push((ticket, report.solutions));
        if self.departing.len() == V::LANES {
            self.unload();
        }
    }

    /// Converts the solved nodes in `departures` to grids, and delivers them.
    #[inline(never)]
    pub fn unload(&mut self) {
        if self.departing.is_empty() {
            return;
        }
        self.departures.transpose();
        nodes_to_solutions(&self.departures, &mut self.grids);
        kernel!(self.grids.simd(), {
            for (lane, (ticket, solutions)) in self.departing.drain(..).enumerate() {
                let outcome = Outcome::of_search(solutions, Some(&unpack(self.grids.lane(lane))), self.goal);
                self.queue.outcomes_from(ticket)[0] = outcome;
            }
        });
    }
}
