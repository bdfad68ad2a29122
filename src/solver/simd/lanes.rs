//! The search: each lane walks a tree depth first, and all lanes propagate together.

use super::branch::tightest;
use super::dock::Dock;
use super::job::{Job, Span};
use super::node::Node;
use super::plane::{Plane, members};
use super::sweep::Verdict;
use super::transpose::Sheet;
use crate::grid::ones;
use crate::solver::Effort;
use crate::solver::feed::Feed;
use crate::solver::report::Goal;

/// Searches every puzzle of `feed`, and returns how full the lanes were.
#[inline(always)]
pub(super) fn search<V: Plane>(simd: V::Simd, goal: Goal, feed: &mut dyn Feed) -> Effort {
    let mut lanes = Lanes::<V>::new(simd, goal, feed);
    loop {
        lanes.start_puzzles();
        if lanes.busy_count() < V::LANES {
            lanes.share_branches();
        }
        if lanes.busy_count() == 0 {
            lanes.dock.unload();
            return lanes.dock.effort;
        }
        lanes.dock.count_round(lanes.busy_count());
        lanes.nodes.transpose();
        let verdict = lanes.dock.sweeper.propagate(&mut lanes.nodes);
        lanes.nodes.transpose();
        lanes.serve(&verdict);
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
    dock: Dock<'a, V>,
    /// Each lane's current node, by lane.
    nodes: Sheet<V>,
    busy: V,
    lanes: Vec<Lane>,
    /// Untried branches, at `depth * LANES + lane`, so that memory grows only with the deepest stack.
    branches: Vec<Node>,
    jobs: Vec<Job>,
    vacant_jobs: Vec<usize>,
    /// How many puzzles may be under way at once.
    capacity: usize,
    /// Whether any job has lanes helping it, or weighs conflicts. Until then the hot loops need not ask.
    sharing: bool,
    weighing: bool,
}

impl<'a, V: Plane> Lanes<'a, V> {
    #[inline(always)]
    fn new(simd: V::Simd, goal: Goal, feed: &'a mut dyn Feed) -> Lanes<'a, V> {
        let capacity = feed.fair_share().min(V::LANES);
        Lanes {
            goal,
            dock: Dock::new(simd, goal, feed),
            nodes: Sheet::new(simd),
            busy: V::repeat(simd, 0),
            lanes: vec![Lane { job: 0, oldest: 0, depth: 0, span: Span::WHOLE }; V::LANES],
            branches: Vec::new(),
            jobs: Vec::with_capacity(capacity),
            vacant_jobs: Vec::with_capacity(capacity),
            capacity,
            sharing: false,
            weighing: false,
        }
    }

    #[inline(always)]
    fn busy_count(&self) -> usize {
        self.busy.count()
    }

    /// Acts on each busy lane's verdict. One loop for each kind of verdict keeps the branches predictable.
    #[inline(always)]
    fn serve(&mut self, verdict: &Verdict<V>) {
        let dead = self.busy & verdict.dead;
        let solved = self.busy & !verdict.dead & !verdict.open;
        let stalled = self.busy & !verdict.dead & verdict.open & !verdict.moving;
        for part in 0..V::PARTS {
            for lane in members(stalled, part) {
                self.guess(lane);
            }
            for lane in members(solved, part) {
                self.record_solution(lane);
            }
            for lane in members(dead, part) {
                if self.weighing {
                    self.blame(lane);
                }
                self.backtrack(lane);
            }
        }
        if self.sharing {
            self.dismiss_needless_helpers();
        }
    }

    /// Splits a lane's node: one half stays, and the other goes on the lane's stack.
    #[inline(always)]
    fn guess(&mut self, lane: usize) {
        let mut node = self.nodes.lane(lane);
        let job = &mut self.jobs[self.lanes[lane].job];
        let choice = match &job.conflicts {
            None => tightest(&node),
            Some(conflicts) => conflicts.most_troubled(&node),
        };
        let Some(choice) = choice else { return };
        if !job.may_guess(self.goal) {
            return self.release(lane);
        }
        if job.conflicts.is_some() {
            self.weighing = true;
            node[0] = choice.mark(node[0]);
            *self.nodes.word_mut(lane, 0) = node[0];
        }
        let slot = self.lanes[lane].depth * V::LANES + lane;
        if slot >= self.branches.len() {
            self.branches.resize(self.branches.len() + V::LANES, [0; 6]);
        }
        self.lanes[lane].depth += 1;
        let word = self.nodes.word_mut(lane, choice.band);
        let [now, later] = choice.split(*word);
        *word = now;
        self.branches[slot] = node;
        self.branches[slot][choice.band] = later;
    }

    #[inline(always)]
    fn record_solution(&mut self, lane: usize) {
        let Lane { job, span, .. } = self.lanes[lane];
        self.jobs[job].found(self.nodes.lane(lane), span);
        if self.jobs[job].needs(span, self.goal) { self.backtrack(lane) } else { self.release(lane) }
    }

    #[inline(always)]
    fn blame(&mut self, lane: usize) {
        if let Some(conflicts) = &mut self.jobs[self.lanes[lane].job].conflicts {
            conflicts.blame(&self.nodes.lane(lane));
        }
    }

    /// Moves a lane on to its newest untried branch.
    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let Lane { oldest, depth, .. } = &mut self.lanes[lane];
        if depth == oldest {
            return self.release(lane);
        }
        *depth -= 1;
        self.nodes.set_lane(lane, &self.branches[*depth * V::LANES + lane]);
    }

    #[inline(always)]
    fn occupy(&mut self, lane: usize, job: usize, span: Span, node: &Node) {
        self.lanes[lane] = Lane { job, oldest: 0, depth: 0, span };
        self.nodes.set_lane(lane, node);
        self.busy.parts_mut()[lane / 64] |= 1 << (lane % 64);
    }

    /// Frees a lane. The last lane of a job reports it.
    #[inline(always)]
    fn release(&mut self, lane: usize) {
        self.busy.parts_mut()[lane / 64] &= !(1 << (lane % 64));
        let index = self.lanes[lane].job;
        let job = &mut self.jobs[index];
        job.lanes -= 1;
        if job.lanes > 0 {
            return;
        }
        if job.must_repeat(self.goal) {
            let root = job.root;
            return self.occupy(lane, index, Span::WHOLE, &root);
        }
        self.dock.deliver(job.ticket, job.report, &job.first);
        self.vacant_jobs.push(index);
    }

    /// Gives each idle lane a new puzzle, while there are any.
    #[inline(always)]
    fn start_puzzles(&mut self) {
        for part in 0..V::PARTS {
            for lane in members(!self.busy, part) {
                if self.vacant_jobs.is_empty() && self.jobs.len() == self.capacity {
                    return;
                }
                let Some((ticket, root)) = self.dock.next_puzzle() else { return };
                let index = self.vacant_jobs.pop().unwrap_or(self.jobs.len());
                match self.jobs.get_mut(index) {
                    Some(job) => *job = Job::new(ticket, root, self.goal),
                    None => self.jobs.push(Job::new(ticket, root, self.goal)),
                }
                self.occupy(lane, index, Span::WHOLE, &root);
            }
        }
    }

    /// Each busy lane gives its oldest untried branch, which is likely its largest, to an idle lane.
    #[inline(always)]
    fn share_branches(&mut self) {
        let donors = self.busy;
        let mut idle = (0..V::PARTS).flat_map(|part| ones(!donors.parts()[part]).map(move |bit| part * 64 + bit));
        let mut helper = idle.next();
        for part in 0..V::PARTS {
            for lane in members(donors, part) {
                let Some(idle_lane) = helper else { return };
                let donor = &mut self.lanes[lane];
                if donor.oldest == donor.depth {
                    continue;
                }
                if let Some(span) = self.jobs[donor.job].share(&mut donor.span, self.goal) {
                    let (job, node) = (donor.job, self.branches[donor.oldest * V::LANES + lane]);
                    donor.oldest += 1;
                    self.occupy(idle_lane, job, span, &node);
                    self.sharing = true;
                    helper = idle.next();
                }
            }
        }
    }

    /// Stops the lanes whose job was settled by another lane.
    #[inline(always)]
    fn dismiss_needless_helpers(&mut self) {
        for part in 0..V::PARTS {
            for lane in members(self.busy, part) {
                let Lane { job, span, .. } = self.lanes[lane];
                if !self.jobs[job].needs(span, self.goal) {
                    self.release(lane);
                }
            }
        }
    }
}
