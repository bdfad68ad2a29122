//! The search: each lane walks a tree depth first, and all lanes propagate together.
//!
//! ```text
//! until no lane is busy:
//!     give each idle lane a new puzzle, or else the oldest untried branch of a busy lane
//!     transpose; run a round of sweeps; score the guesses if a lane needs that; transpose back
//!     for each busy lane:
//!         still placing digits:  wait for the next round
//!         stalled:               split the node, keep one half, and push the other on the lane's stack
//!                                (at its first stall, an open puzzle leaves the lane and is held back instead)
//!         solved:                record the solution, and go idle if the lane can no longer change the answer
//!         dead or solved:        pop the newest branch from the stack, or go idle if there is none
//!     when the last lane of a puzzle goes idle, report the puzzle
//! ```

use super::allowed::ANYWHERE;
use super::branch::{is_open, marked, tightest};
use super::job::{Job, Span};
use super::node::Node;
use super::plane::{Plane, each_lane, members};
use super::score::Scorer;
use super::staging::{Arrival, Stage, Staging};
use super::sweep::{Round, Verdict};
use super::transpose::BitMatrix;
use crate::solver::Effort;
use crate::solver::queue::Queue;
use crate::solver::report::{Goal, NO_GUESS_LIMIT};

/// Searches every puzzle of `queue`, and returns how full the lanes were.
#[inline(always)]
pub(super) fn search<V: Plane>(simd: V::Simd, goal: Goal, queue: &mut dyn Queue) -> Effort {
    let mut lanes = Lanes::<V>::new(simd, goal, queue);
    loop {
        lanes.start_puzzles();
        if lanes.busy.count() < V::LANES {
            lanes.share_branches();
        }
        if lanes.busy.count() == 0 {
            lanes.staging.unload();
            return lanes.staging.effort;
        }
        lanes.staging.count_round(lanes.busy.count());
        lanes.nodes.transpose();
        let verdict = lanes.staging.sweeper.propagate(&mut lanes.nodes, ANYWHERE, lanes.round);
        let stalled = lanes.busy & !verdict.dead & verdict.has_blanks & !verdict.moving;
        let scored = if lanes.round == Round::Short { stalled.cleared() } else { stalled & lanes.open };
        if scored.count() > 0 {
            lanes.scorer.mark_best(&mut lanes.nodes, ANYWHERE);
        }
        lanes.nodes.transpose();
        if lanes.staging.queue.has_enough((lanes.busy & !verdict.dead & !verdict.has_blanks).count()) {
            return lanes.staging.effort;
        }
        lanes.serve(&verdict, stalled, scored);
    }
}

#[derive(Clone, Copy)]
struct Lane {
    job: usize,
    /// The lane's untried branches lie at the depths `oldest..depth`.
    oldest: usize,
    depth: usize,
    span: Span,
}

struct Lanes<'a, V> {
    goal: Goal,
    round: Round,
    staging: Staging<'a, V>,
    /// Each lane's current node. The matrix is by lane, except during a round.
    nodes: BitMatrix<V>,
    busy: V,
    /// The lanes that have an untried branch.
    branched: V,
    /// The lanes whose guesses are scored.
    open: V,
    scorer: Scorer<V>,
    /// The lanes whose puzzle has not stalled yet, and may still prove open.
    unguessed: V,
    lanes: Vec<Lane>,
    /// Untried branches, at `depth * LANES + lane`, so that memory grows only with the deepest stack.
    branches: Vec<Node>,
    /// A slot for each puzzle that may be under way at once.
    jobs: Vec<Job>,
    vacant_jobs: Vec<usize>,
    /// Whether this round has given a job with helpers all the solutions that it wants.
    settled_shared_job: bool,
}

impl<'a, V: Plane> Lanes<'a, V> {
    #[inline(always)]
    fn new(simd: V::Simd, goal: Goal, queue: &'a mut dyn Queue) -> Lanes<'a, V> {
        let staging = Staging::new(simd, goal, queue);
        let capacity = staging.capacity;
        Lanes {
            goal,
            round: Round::Usual,
            staging,
            nodes: BitMatrix::new(simd),
            busy: V::repeat(simd, 0),
            branched: V::repeat(simd, 0),
            open: V::repeat(simd, 0),
            unguessed: V::repeat(simd, 0),
            scorer: Scorer::new(simd),
            lanes: vec![Lane { job: 0, oldest: 0, depth: 0, span: Span::WHOLE }; V::LANES],
            branches: Vec::new(),
            jobs: (0..capacity).map(|_| Job::new(goal)).collect(),
            vacant_jobs: (0..capacity).rev().collect(),
            settled_shared_job: false,
        }
    }

    /// Acts on each busy lane's verdict. One loop for each kind of verdict keeps the branches predictable.
    #[inline(always)]
    fn serve(&mut self, verdict: &Verdict<V>, stalled: V, scored: V) {
        let dead = self.busy & verdict.dead;
        let solved = self.busy & !verdict.dead & !verdict.has_blanks;
        // The length of a round changes the search trees. So it may adapt to what most lanes are doing only if no
        // answer depends on the trees, which is in a count without a guess limit.
        let may_adapt = !self.goal.wants_solution && self.goal.max_guesses == NO_GUESS_LIMIT;
        self.round = if may_adapt && solved.count() > 2 * dead.count() && solved.count() > V::LANES / 8 {
            Round::Short
        } else {
            Round::Usual
        };
        let branched = self.branched;
        each_lane!(lane in scored => self.guess::<true>(lane));
        let unguessed = self.unguessed;
        each_lane!(lane in stalled & !scored & !unguessed => self.guess::<false>(lane));
        each_lane!(lane in stalled & unguessed => self.guess_or_hold(lane));
        each_lane!(lane in dead & branched => self.backtrack(lane));
        each_lane!(lane in solved => self.record_solution(lane));
        each_lane!(lane in solved & branched => {
            if self.is_needed(lane) { self.backtrack(lane) } else { self.release(lane) }
        });
        each_lane!(lane in (dead | solved) & !branched => self.release(lane));
        if std::mem::take(&mut self.settled_shared_job) {
            each_lane!(lane in self.busy => if !self.is_needed(lane) { self.release(lane) });
        }
    }

    /// Handles a puzzle's first stall. If the goal allows scoring, an open puzzle is held back in staging, which frees
    /// its lane. Any other puzzle guesses by the cheap rule.
    #[inline(always)]
    fn guess_or_hold(&mut self, lane: usize) {
        let root = self.nodes.lane(lane);
        self.unguessed.set(lane, false);
        if !(self.goal.may_score && is_open(&root)) {
            return self.guess::<false>(lane);
        }
        let job = self.lanes[lane].job;
        self.staging.hold(self.jobs[job].ticket, root);
        self.vacant_jobs.push(job);
        self.busy.set(lane, false);
    }

    /// Splits the node of a stalled lane: one half stays, and the other goes on the lane's stack. If the job may make
    /// no more guesses, the lane is freed instead. `IS_SCORED` requires that the node was marked in this round.
    #[inline(always)]
    fn guess<const IS_SCORED: bool>(&mut self, lane: usize) {
        let Lane { job, depth, .. } = &mut self.lanes[lane];
        let job = &mut self.jobs[*job];
        if !job.may_guess(self.goal) {
            return self.release(lane);
        }
        let slot = *depth * V::LANES + lane;
        if slot >= self.branches.len() {
            self.branches.resize(self.branches.len() + V::LANES, [0; 6]);
        }
        let branch = &mut self.branches[slot];
        *branch = self.nodes.lane(lane);
        let best = if IS_SCORED { marked(branch) } else { None };
        let Some((band, choice)) = (if best.is_some() { best } else { tightest(branch) }) else { return };
        let word = self.nodes.word_mut(lane, band);
        [*word, branch[band]] = choice.split(*word);
        *depth += 1;
        self.branched.set(lane, true);
    }

    #[inline(always)]
    fn record_solution(&mut self, lane: usize) {
        let Lane { job, span, .. } = self.lanes[lane];
        let job = &mut self.jobs[job];
        job.found(self.nodes.lane(lane), span, self.goal);
        self.settled_shared_job |= job.lanes > 1 && job.has_enough(self.goal);
    }

    #[inline(always)]
    fn is_needed(&self, lane: usize) -> bool {
        self.jobs[self.lanes[lane].job].needs(self.lanes[lane].span, self.goal)
    }

    /// Moves a lane on to its newest untried branch.
    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let Lane { oldest, depth, .. } = &mut self.lanes[lane];
        *depth -= 1;
        self.branched.set(lane, depth > oldest);
        self.nodes.set_lane(lane, &self.branches[*depth * V::LANES + lane]);
    }

    #[inline(always)]
    fn occupy(&mut self, lane: usize, job: usize, span: Span, node: &Node, is_open: bool) {
        self.open.set(lane, is_open);
        self.unguessed.set(lane, false);
        self.lanes[lane] = Lane { job, oldest: 0, depth: 0, span };
        self.nodes.set_lane(lane, node);
        self.busy.set(lane, true);
        self.branched.set(lane, false);
    }

    /// Frees a lane. If it was the last lane of its job, the puzzle is reported, or handed back if it is unfinished.
    #[inline(always)]
    fn release(&mut self, lane: usize) {
        self.busy.set(lane, false);
        let index = self.lanes[lane].job;
        let job = &mut self.jobs[index];
        job.lanes -= 1;
        if job.lanes > 0 {
            return;
        }
        if job.is_abandoned {
            self.staging.queue.leave_unfinished(job.ticket);
        } else {
            self.staging.deliver(job.ticket, job.report, &job.first);
        }
        self.vacant_jobs.push(index);
    }

    /// Gives each idle lane a new puzzle, while there are any.
    #[inline(always)]
    fn start_puzzles(&mut self) {
        each_lane!(lane in !self.busy => while !self.busy.has(lane) {
            let Some(&index) = self.vacant_jobs.last() else { return };
            let Some(Arrival { ticket, root, stage }) = self.staging.next_puzzle() else { return };
            self.vacant_jobs.pop();
            self.jobs[index].start(ticket, self.goal);
            self.occupy(lane, index, Span::WHOLE, &root, stage == Stage::Open);
            match stage {
                Stage::Moving => self.unguessed.set(lane, true),
                Stage::Stalled => self.guess_or_hold(lane),
                Stage::Open => {}
            }
        });
    }

    /// Each busy lane gives its oldest untried branch, which is likely its largest, to an idle lane.
    #[inline(always)]
    fn share_branches(&mut self) {
        let idle = !self.busy;
        let mut helpers = (0..V::PARTS).flat_map(|part| members(idle, part)).peekable();
        each_lane!(lane in self.busy & self.branched => {
            let Some(&helper) = helpers.peek() else { return };
            let donor = &mut self.lanes[lane];
            if let Some(span) = self.jobs[donor.job].share(&mut donor.span, self.goal) {
                let job = donor.job;
                let node = self.branches[donor.oldest * V::LANES + lane];
                donor.oldest += 1;
                self.branched.set(lane, donor.depth > donor.oldest);
                self.occupy(helper, job, span, &node, self.open.has(lane));
                helpers.next();
            }
        });
    }
}
