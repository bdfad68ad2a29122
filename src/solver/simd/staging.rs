//! The way in and out of the lanes.
//!
//! Puzzles arrive a whole vector of lanes at a time, and get their first round right there. An easy one leaves again without ever
//! having a lane; the rest wait as nodes. Solutions from the lanes gather until they fill a vector too.
//!
//! Scoring guesses costs the same for one lane as for all. So the puzzles that are scored are held back until they can
//! fill the lanes, and a batch of easy puzzles does not pay for a few hard ones.

use super::convert::{clues_to_nodes, nodes_to_solutions, pack, unpack};
use super::node::Node;
use super::plane::{Plane, each_lane, kernel};
use super::sweep::{Round, Sweeper};
use super::transpose::BitMatrix;
use crate::grid::Grid;
use crate::solver::Effort;
use crate::solver::queue::Queue;
use crate::solver::report::{Goal, Report};

const UNGUESSED: Report = Report { solutions: 1, guesses: 0 };

pub(super) struct Staging<'a, V> {
    pub queue: &'a mut dyn Queue,
    goal: Goal,
    pub sweeper: Sweeper<V>,
    pub effort: Effort,
    /// Nodes by lane, of which the `waiting` lanes have not started. Lane 0 has the ticket `first_ticket`.
    arrivals: BitMatrix<V>,
    waiting: Vec<usize>,
    moving: V,
    first_ticket: usize,
    /// Open puzzles that are held back, and whether they are now being let through.
    held: Vec<Arrival>,
    is_releasing: bool,
    /// How many puzzles can be under way at once.
    pub capacity: usize,
    /// Solved nodes by lane, and the lane, ticket and report of each.
    departures: BitMatrix<V>,
    departing: Vec<Departure>,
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

struct Departure {
    lane: usize,
    ticket: usize,
    report: Report,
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

    /// The next puzzle that needs a lane.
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
            let (first_ticket, puzzles) = self.queue.take(V::LANES);
            if puzzles.is_empty() {
                return false;
            }
            let mut present = V::repeat(self.grids.simd(), 0);
            for (part, bits) in present.parts_mut().iter_mut().enumerate() {
                *bits = u64::MAX.unbounded_shr((64 * part + 64).saturating_sub(puzzles.len()) as u32);
            }
            for (lane, puzzle) in puzzles.iter().enumerate() {
                self.grids.set_lane(lane, &pack(puzzle));
            }
            self.first_ticket = first_ticket;
            self.grids.transpose();
            let clashing = present & clues_to_nodes(&mut self.grids, &mut self.arrivals);
            let verdict = self.sweeper.propagate(&mut self.arrivals, Round::Long);
            self.count_round(present.count());
            self.moving = verdict.moving;
            let alive = present & !verdict.dead;
            each_lane!(lane in clashing => self.queue.leave_unfinished(first_ticket + lane));
            each_lane!(lane in present & !(alive | clashing) => self.queue.deliver(first_ticket + lane, Report::default(), None));
            each_lane!(lane in alive & verdict.has_blanks => self.waiting.push(lane));
            self.dispatch_arrivals(alive & !verdict.has_blanks);
            true
        })
    }

    /// Sends off the arrivals that are `solved`, and turns the rest by lane.
    #[inline(always)]
    fn dispatch_arrivals(&mut self, solved: V) {
        // Converting costs the same for one lane as for all, so a few would rather join the departures.
        if self.goal.wants_solution && solved.count() >= V::LANES / 2 {
            let gathered = self.departing.len();
            each_lane!(lane in solved => {
                self.departing.push(Departure { lane, ticket: self.first_ticket + lane, report: UNGUESSED });
            });
            nodes_to_solutions(&mut self.arrivals, &mut self.grids);
            self.hand_in(gathered);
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
            return self.queue.deliver(ticket, report, None);
        }
        let lane = self.departing.len();
        self.departures.set_lane(lane, first);
        self.departing.push(Departure { lane, ticket, report });
        if self.departing.len() == V::LANES {
            self.unload();
        }
    }

    /// Sends off the departures.
    #[inline(never)]
    pub fn unload(&mut self) {
        if !self.departing.is_empty() {
            self.departures.transpose();
            nodes_to_solutions(&mut self.departures, &mut self.grids);
            self.hand_in(0);
        }
    }

    /// Delivers `departing[first..]`, whose solutions are the planes in `grids`.
    #[inline(never)]
    fn hand_in(&mut self, first: usize) {
        self.grids.transpose();
        let departing = self.departing.drain(first..);
        if self.solutions.len() < departing.len() {
            self.solutions.resize(departing.len(), Grid::EMPTY);
        }
        // Unpacking all before delivering any lets the narrow stores land before wide loads want them.
        for (departure, solution) in departing.as_slice().iter().zip(&mut self.solutions) {
            unpack(self.grids.lane(departure.lane), solution);
        }
        for (Departure { ticket, report, .. }, solution) in departing.zip(&self.solutions) {
            self.queue.deliver(ticket, report, Some(solution));
        }
    }
}
