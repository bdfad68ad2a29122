//! Staging: turns puzzles into nodes for the lanes, and solved nodes back into grids.
//!
//! Puzzles are loaded a whole vector of lanes at a time, and get their first round here. An easy puzzle is solved by
//! that round and never takes a lane; the rest wait as nodes. Solutions from the lanes are collected until they fill a
//! vector too, and are then converted together.
//!
//! Scoring guesses costs the same for one lane as for all. So the puzzles that are scored are held back until they can
//! fill the lanes, and a batch of easy puzzles does not pay for a few hard ones.

use super::allowed::ANYWHERE;
use super::convert::{clues_to_nodes, nodes_to_solutions, pack, unpack};
use super::node::Node;
use super::plane::{Plane, each_lane, kernel};
use super::sweep::{Round, Sweeper};
use super::transpose::BitMatrix;
use crate::grid::Grid;
use crate::solver::Effort;
use crate::solver::queue::{Finished, Queue};
use crate::solver::report::{Goal, Report};

/// The report of a puzzle that its first round solves.
const UNGUESSED: Report = Report { solutions: 1, guesses: 0 };

pub(super) struct Staging<'a, V> {
    pub queue: &'a mut dyn Queue,
    goal: Goal,
    pub sweeper: Sweeper<V>,
    pub effort: Effort,
    /// The latest puzzles to be loaded, as nodes by lane. Lane 0 has the ticket `first_ticket`.
    arrivals: BitMatrix<V>,
    /// The lanes of `arrivals` whose puzzles still need a search lane.
    waiting: Vec<usize>,
    /// The lanes of `arrivals` that were still placing digits at the end of their first round.
    moving: V,
    first_ticket: usize,
    /// Open puzzles that are held back, and whether they are now being let through.
    held: Vec<Arrival>,
    is_releasing: bool,
    /// How many puzzles can be under way at once.
    pub capacity: usize,
    /// Solved nodes by lane, and the puzzle that each belongs to.
    departures: BitMatrix<V>,
    departing: Vec<Finished>,
    /// Finished puzzles that have no solution, or whose solution is not wanted.
    without_grid: Vec<Finished>,
    /// Grids on their way in or out: packed, and unpacked.
    grids: BitMatrix<V>,
    solutions: Vec<Grid>,
}

/// A puzzle that needs a lane.
pub(super) struct Arrival {
    pub ticket: usize,
    pub root: Node,
    pub stage: Stage,
}

/// How far a puzzle has come when it gets a lane.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// It is still placing digits.
    Moving,
    /// It needs its first guess.
    Stalled,
    /// It has been held back, since its guesses are scored.
    Open,
}

impl<'a, V: Plane> Staging<'a, V> {
    #[inline(always)]
    pub fn new(simd: V::Simd, goal: Goal, queue: &'a mut dyn Queue) -> Staging<'a, V> {
        Staging {
            capacity: queue.fair_share().min(V::LANES),
            held: Vec::new(),
            is_releasing: false,
            queue,
            goal,
            sweeper: Sweeper::new(simd),
            effort: Effort::default(),
            arrivals: BitMatrix::new(simd),
            waiting: Vec::with_capacity(V::LANES),
            moving: V::repeat(simd, 0),
            first_ticket: 0,
            departures: BitMatrix::new(simd),
            departing: Vec::with_capacity(2 * V::LANES),
            without_grid: Vec::with_capacity(2 * V::LANES),
            grids: BitMatrix::new(simd),
            solutions: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn count_round(&mut self, busy_lanes: usize) {
        self.effort.rounds += 1;
        self.effort.lane_rounds += V::LANES as u64;
        self.effort.busy_lane_rounds += busy_lanes as u64;
    }

    /// The next puzzle that needs a lane, or `None` if there are no more. New puzzles come first, until the held ones
    /// can fill the lanes or the queue is empty. Then all the held ones are let through.
    #[inline(always)]
    pub fn next_puzzle(&mut self) -> Option<Arrival> {
        while !self.is_releasing && self.held.len() < self.capacity && (!self.waiting.is_empty() || self.load()) {
            if let Some(lane) = self.waiting.pop() {
                let stage = if self.moving.has(lane) { Stage::Moving } else { Stage::Stalled };
                return Some(Arrival { ticket: self.first_ticket + lane, root: self.arrivals.lane(lane), stage });
            }
        }
        self.is_releasing = self.held.len() > 1;
        self.held.pop()
    }

    /// Keeps an open puzzle until there are enough of them, or no others are left.
    #[inline(always)]
    pub fn hold(&mut self, ticket: usize, root: Node) {
        self.held.push(Arrival { ticket, root, stage: Stage::Open });
    }

    /// Takes a matrix of puzzles from the queue, and settles those that one round can. Returns whether any came.
    #[inline(never)]
    fn load(&mut self) -> bool {
        kernel!(self.grids.simd(), {
            self.deliver_without_grids();
            let (first_ticket, puzzles) = self.queue.take(V::LANES);
            if puzzles.is_empty() {
                return false;
            }
            let present = Self::first_lanes(self.grids.simd(), puzzles.len());
            for (lane, puzzle) in puzzles.iter().enumerate() {
                self.grids.set_lane(lane, &pack(puzzle));
            }
            self.first_ticket = first_ticket;
            self.grids.transpose();
            let clashing = present & clues_to_nodes(&mut self.grids, &mut self.arrivals);
            let verdict = self.sweeper.propagate(&mut self.arrivals, ANYWHERE, Round::Long);
            self.count_round(present.count());
            self.moving = verdict.moving;
            let alive = present & !verdict.dead;
            each_lane!(lane in clashing => self.queue.leave_unfinished(first_ticket + lane));
            each_lane!(lane in present & !(alive | clashing) => {
                self.without_grid.push(Finished { ticket: first_ticket + lane, report: Report::default() });
            });
            each_lane!(lane in alive & verdict.has_blanks => self.waiting.push(lane));
            self.dispatch_arrivals(alive & !verdict.has_blanks);
            true
        })
    }

    /// Delivers the arrivals that are `solved`. On entry `arrivals` is by plane. On return it is by lane if any of its
    /// puzzles are waiting.
    #[inline(always)]
    fn dispatch_arrivals(&mut self, solved: V) {
        // Converting costs the same for one lane as for all. So many solutions are converted here, and a few are added
        // to the departures, to be converted later.
        if self.goal.wants_solution && solved.count() >= V::LANES / 2 {
            let gathered = self.departing.len();
            each_lane!(lane in solved => {
                self.departing.push(Finished { ticket: self.first_ticket + lane, report: UNGUESSED });
            });
            nodes_to_solutions(&mut self.arrivals, &mut self.grids);
            self.deliver_grids(gathered, solved);
            if !self.waiting.is_empty() {
                self.arrivals.transpose();
            }
        } else {
            self.arrivals.transpose();
            each_lane!(lane in solved => self.deliver(self.first_ticket + lane, UNGUESSED, &self.arrivals.lane(lane)));
        }
    }

    /// Takes a finished puzzle. `first` is the node of its first solution, if it has one.
    #[inline(always)]
    pub fn deliver(&mut self, ticket: usize, report: Report, first: &Node) {
        if !self.goal.wants_solution || report.solutions == 0 {
            return self.without_grid.push(Finished { ticket, report });
        }
        let lane = self.departing.len();
        self.departures.set_lane(lane, first);
        self.departing.push(Finished { ticket, report });
        if self.departing.len() == V::LANES {
            self.unload();
        }
    }

    /// Delivers every finished puzzle to the queue. The solved nodes in `departures` are converted to grids for it.
    #[inline(never)]
    pub fn unload(&mut self) {
        self.deliver_without_grids();
        if !self.departing.is_empty() {
            self.departures.transpose();
            nodes_to_solutions(&mut self.departures, &mut self.grids);
            self.deliver_grids(0, Self::first_lanes(self.grids.simd(), self.departing.len()));
        }
    }

    #[inline(always)]
    fn deliver_without_grids(&mut self) {
        self.queue.deliver(&self.without_grid, &[]);
        self.without_grid.clear();
    }

    /// Delivers `departing[first..]`. Their solutions are in the `lanes` of `grids`, which is by plane, in the same order.
    #[inline(never)]
    fn deliver_grids(&mut self, first: usize, lanes: V) {
        self.grids.transpose();
        let departing = self.departing.drain(first..);
        if self.solutions.len() < departing.len() {
            self.solutions.resize(departing.len(), Grid::EMPTY);
        }
        let mut unpacked = 0;
        each_lane!(lane in lanes => {
            unpack(self.grids.lane(lane), &mut self.solutions[unpacked]);
            unpacked += 1;
        });
        self.queue.deliver(departing.as_slice(), &self.solutions[..unpacked]);
    }

    /// A plane with its first `count` lanes set.
    #[inline(always)]
    fn first_lanes(simd: V::Simd, count: usize) -> V {
        let mut lanes = V::repeat(simd, 0);
        for (part, bits) in lanes.parts_mut().iter_mut().enumerate() {
            *bits = u64::MAX.unbounded_shr((64 * part + 64).saturating_sub(count) as u32);
        }
        lanes
    }
}
