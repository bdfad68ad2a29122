//! The search: each lane walks a tree depth first, and all lanes propagate together.
//!
//! ```text
//! until no lane is busy:
//!     give each idle lane a new puzzle, or else the oldest untried branch of a busy lane
//!     transpose; run a round of sweeps; transpose back
//!     for each busy lane:
//!         still placing digits:  wait for the next round
//!         stalled:               split the node, keep one half, and push the other on the lane's stack
//!         solved:                record the solution, and go idle if the lane can no longer change the answer
//!         dead or solved:        pop the newest branch from the stack, or go idle if there is none
//!     when the last lane of a puzzle goes idle, report the puzzle
//! ```
//!
//! What a lane is to do is worked out in planes, and each kind of work has a loop of its own, whose branches are then
//! predictable. Guessing and backtracking touch only the node, the stack and eight bytes.

use std::sync::atomic::Ordering;

use super::allowed::ANYWHERE;
use super::job::{LaneJob, Span};
use super::node::{Node, band_to_split, split};
use super::plane::{LaneList, MOST_LANES, Plane};
use super::staging::Staging;
use super::sweep::{Round, Verdict};
use super::transpose::BitMatrix;
use crate::solver::queue::Queue;
use crate::solver::report::Goal;

/// The guesses are added to the goal's meter this many at a time, since all threads share it.
const GUESSES_PER_REPORT: usize = 1 << 14;

/// Few stacks grow deeper than this.
const USUAL_DEPTH: usize = 16;

/// Searches every puzzle of `queue`.
#[inline(always)]
pub(super) fn search<V: Plane>(simd: V::Simd, goal: Goal, queue: &mut Queue) {
    let mut lanes = Lanes::<V>::new(simd, goal, queue);
    let mut round = Round::Usual;
    let mut unreported = 0;
    loop {
        lanes.fill();
        if lanes.busy.count() == 0 || goal.stop.load(Ordering::Relaxed) {
            break;
        }
        lanes.staging.count_round(lanes.busy.count());
        lanes.nodes.transpose();
        let mut verdict = lanes.staging.sweeper.round(&mut lanes.nodes, ANYWHERE, round);
        lanes.nodes.transpose();
        verdict.alive &= lanes.busy;
        verdict.stalled &= lanes.busy;
        let solved = (verdict.alive & !verdict.has_blanks).count();
        if lanes.staging.queue.has_enough(solved) {
            break;
        }
        // The length of a round changes the search trees. So it may adapt to what most lanes are doing only if no
        // answer depends on the trees.
        let is_among_solutions = solved > 2 * (lanes.busy & !verdict.alive).count() && solved > V::LANES / 8;
        round = if goal.is_free_count() && is_among_solutions { Round::Short } else { Round::Usual };
        unreported += verdict.stalled.count();
        if let Some(meter) = goal.meter.filter(|_| unreported >= GUESSES_PER_REPORT) {
            meter.fetch_add(std::mem::take(&mut unreported) as u64, Ordering::Relaxed);
        }
        lanes.serve(&verdict);
    }
    lanes.staging.unload();
}

#[derive(Clone, Copy, Default)]
struct Lane {
    /// The lane's untried branches lie at the depths `oldest..depth`. Each depth settles one of the 54 routes.
    oldest: u8,
    depth: u8,
    job: u16,
    /// The guesses that it has not handed in to its job, and how many of those it may make.
    guesses: u16,
    allowance: u16,
}

/// A node in a cache line of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneBranch(Node);

/// How many untried branches each lane has, in binary, lowest bit first.
struct BranchCounts<V>([V; 6]);

impl<V: Plane> BranchCounts<V> {
    /// Adds one in the lanes `up`, and takes one off in the lanes `down`.
    #[inline(always)]
    fn change(&mut self, up: V, down: V) {
        let mut carry = up | down;
        for bit in &mut self.0 {
            let before = *bit;
            *bit = before ^ carry;
            carry &= before ^ down;
        }
    }

    #[inline(always)]
    fn clear(&mut self, lanes: V) {
        for bit in &mut self.0 {
            *bit &= !lanes;
        }
    }

    #[inline(always)]
    fn not_zero(&self) -> V {
        let [a, b, c, d, e, f] = self.0;
        a | b | c | d | e | f
    }
}

struct Lanes<'q, 'a, 'p, V> {
    goal: Goal,
    staging: Staging<'q, 'a, 'p, V>,
    /// Each lane's current node. The matrix is by lane, except during a round.
    nodes: BitMatrix<V>,
    busy: V,
    lanes: [Lane; MOST_LANES],
    spans: [Span; MOST_LANES],
    /// Untried branches, at `depth * LANES + lane`, so that memory grows only with the deepest stack.
    branches: Vec<LaneBranch>,
    branch_counts: BranchCounts<V>,
    /// A slot for each puzzle that may be under way at once.
    jobs: Vec<LaneJob>,
    vacant_jobs: Vec<u16>,
    /// Whether a job with several lanes has just ended, or no longer needs all of them.
    has_surplus_helpers: bool,
}

impl<'q, 'a, 'p, V: Plane> Lanes<'q, 'a, 'p, V> {
    #[inline(always)]
    fn new(simd: V::Simd, goal: Goal, queue: &'q mut Queue<'a, 'p>) -> Self {
        let capacity = queue.fair_share().min(V::LANES);
        let none = V::repeat(simd, 0);
        Lanes {
            goal,
            staging: Staging::new(simd, goal, queue),
            nodes: BitMatrix::new(simd),
            busy: none,
            lanes: [Lane::default(); MOST_LANES],
            spans: [Span::WHOLE; MOST_LANES],
            branches: Vec::with_capacity(USUAL_DEPTH * V::LANES),
            branch_counts: BranchCounts([none; 6]),
            jobs: vec![LaneJob::default(); capacity],
            vacant_jobs: (0..capacity as u16).collect(),
            has_surplus_helpers: false,
        }
    }

    /// Acts on the verdict of each busy lane.
    #[inline(always)]
    fn serve(&mut self, verdict: &Verdict<V>) {
        let mut unneeded = self.busy.cleared();
        for lane in LaneList::of(verdict.stalled).iter() {
            if !self.guess(lane) {
                unneeded.insert(lane);
            }
        }
        for lane in LaneList::of(verdict.alive & !verdict.has_blanks).iter() {
            if !self.record_solution(lane) {
                unneeded.insert(lane);
            }
        }
        if std::mem::take(&mut self.has_surplus_helpers) {
            for lane in LaneList::of(self.busy).iter() {
                if !self.jobs[usize::from(self.lanes[lane].job)].needs(self.spans[lane], &self.goal) {
                    unneeded.insert(lane);
                }
            }
        }
        let at_leaf = self.busy & !(verdict.alive & verdict.has_blanks);
        let returning = at_leaf & self.branch_counts.not_zero() & !unneeded;
        for lane in LaneList::of(returning).iter() {
            self.backtrack(lane);
        }
        let leaving = (at_leaf & !returning) | unneeded;
        for lane in LaneList::of(leaving).iter() {
            self.release(lane);
        }
        self.branch_counts.change(verdict.stalled, returning);
        self.branch_counts.clear(leaving);
        self.busy &= !leaving;
    }

    /// Splits the node of a stalled lane: one half stays, and the other goes on the lane's stack. Returns false, and
    /// cuts the job short, if the lane may make no more guesses.
    #[inline(always)]
    fn guess(&mut self, lane: usize) -> bool {
        let state = &mut self.lanes[lane];
        if state.guesses == state.allowance {
            let job = &mut self.jobs[usize::from(state.job)];
            if !job.renew(std::mem::take(&mut state.guesses), &self.goal) {
                self.has_surplus_helpers = true;
                return false;
            }
        }
        let slot = usize::from(state.depth) * V::LANES + lane;
        state.guesses += 1;
        state.depth += 1;
        if slot >= self.branches.len() {
            self.branches.resize(self.branches.len() + V::LANES, LaneBranch([0; 6]));
        }
        let node = self.nodes.lane(lane);
        let band = band_to_split(node[0]);
        let word = self.nodes.word_mut(lane, band);
        let halves = split(*word, node[0]);
        let LaneBranch(branch) = &mut self.branches[slot];
        *branch = node;
        [*word, branch[band]] = halves;
        true
    }

    /// Moves a lane on to its newest untried branch.
    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let depth = &mut self.lanes[lane].depth;
        *depth -= 1;
        self.nodes.set_lane(lane, &self.branches[usize::from(*depth) * V::LANES + lane].0);
    }

    /// Counts a lane's solution, and renews its allowance. Returns whether the lane is still needed.
    #[inline(always)]
    fn record_solution(&mut self, lane: usize) -> bool {
        let state = &mut self.lanes[lane];
        let job = &mut self.jobs[usize::from(state.job)];
        job.add_guesses(std::mem::take(&mut state.guesses), &self.goal);
        state.allowance = job.allowance(&self.goal);
        if job.found(self.spans[lane], &self.goal) {
            job.first = self.nodes.lane(lane);
        }
        let is_needed = job.needs(self.spans[lane], &self.goal);
        self.has_surplus_helpers |= !is_needed && job.lanes > 1;
        is_needed
    }

    /// Takes a lane off its job. If it was the last, the puzzle is reported, or handed back if it is unfinished.
    #[inline(always)]
    fn release(&mut self, lane: usize) {
        let state = self.lanes[lane];
        let job = &mut self.jobs[usize::from(state.job)];
        job.add_guesses(state.guesses, &self.goal);
        job.lanes -= 1;
        if job.lanes > 0 {
            self.has_surplus_helpers |= !job.needs(Span::WHOLE, &self.goal);
            return;
        }
        if job.is_answered(&self.goal) {
            self.staging.deliver(job.ticket, job.report, &job.first);
        } else {
            self.staging.queue.leave_unfinished(job.ticket, job.report.guesses);
        }
        self.vacant_jobs.push(state.job);
    }

    /// Gives each idle lane a new puzzle while there are any, and then a branch of a busy lane.
    #[inline(always)]
    fn fill(&mut self) {
        let idle = LaneList::of(!self.busy);
        let mut idle = idle.iter().peekable();
        while let Some(&lane) = idle.peek()
            && self.start_puzzle(lane)
        {
            idle.next();
        }
        if idle.len() > 0 {
            let mut donors = self.busy.cleared();
            for donor in LaneList::of(self.branch_counts.not_zero()).iter() {
                let Some(&helper) = idle.peek() else { break };
                if self.share_branch(donor, helper) {
                    donors.insert(donor);
                    idle.next();
                }
            }
            self.branch_counts.change(donors.cleared(), donors);
        }
        let mut still_idle = self.busy.cleared();
        for lane in idle {
            still_idle.insert(lane);
        }
        self.busy = !still_idle;
    }

    /// Gives a lane the next puzzle, if there is one, and room for it.
    #[inline(always)]
    fn start_puzzle(&mut self, lane: usize) -> bool {
        let Some(&job) = self.vacant_jobs.last() else { return false };
        let Some((ticket, root)) = self.staging.next_puzzle() else { return false };
        self.vacant_jobs.pop();
        self.jobs[usize::from(job)].start(ticket);
        self.occupy(lane, job, Span::WHOLE, &root);
        true
    }

    /// Gives `helper` the oldest untried branch of `donor`, which is likely its largest, if their job may be shared.
    #[inline(always)]
    fn share_branch(&mut self, donor: usize, helper: usize) -> bool {
        let Lane { job, oldest, .. } = self.lanes[donor];
        let Some(span) = self.jobs[usize::from(job)].share(&mut self.spans[donor], &self.goal) else { return false };
        let LaneBranch(node) = self.branches[usize::from(oldest) * V::LANES + donor];
        self.lanes[donor].oldest += 1;
        self.occupy(helper, job, span, &node);
        true
    }

    #[inline(always)]
    fn occupy(&mut self, lane: usize, job: u16, span: Span, node: &Node) {
        let allowance = self.jobs[usize::from(job)].allowance(&self.goal);
        self.lanes[lane] = Lane { job, allowance, ..Lane::default() };
        self.spans[lane] = span;
        self.nodes.set_lane(lane, node);
    }
}
