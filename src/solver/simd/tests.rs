use fearless_simd::{Level, Simd, dispatch, u64x2, u64x8};

use super::lanes;
use super::plane::Plane;
use super::transpose::BitMatrix;
use crate::solver::queue::{Queue, SharedSlice};
use crate::solver::report::Slots;
use crate::util::Random;
use crate::{Generator, Grid, Isa, Outcome, Solver};

fn check_transpose<V: Plane>(simd: V::Simd) {
    let mut random = Random::new(1, 0);
    let lanes: Vec<[u64; 6]> = (0..V::LANES).map(|_| [(); 6].map(|()| random.next())).collect();
    let mut matrix = BitMatrix::<V>::new(simd);
    lanes.iter().enumerate().for_each(|(lane, words)| matrix.set_lane(lane, words));
    matrix.transpose();
    for (lane, words) in lanes.iter().enumerate() {
        for (word, bit) in (0..6 * 64).map(|index| (index / 64, index % 64)) {
            assert_eq!(matrix.0[word][bit].has(lane), words[word] >> bit & 1 == 1);
        }
    }
    matrix.transpose();
    assert!(lanes.iter().enumerate().all(|(lane, words)| matrix.lane(lane) == *words));
}

#[test]
fn the_transpose_moves_every_bit_and_is_its_own_inverse() {
    fn at_each_width<S: Simd>(simd: S) {
        check_transpose::<u64x2<S>>(simd);
        check_transpose::<S::u64s>(simd);
        check_transpose::<u64x8<S>>(simd);
    }
    for level in Isa::available().filter_map(Isa::level) {
        dispatch!(level, simd => at_each_width(simd));
    }
}

/// The width of AVX-512, on vectors that any CPU has.
#[test]
fn five_hundred_and_twelve_lanes_give_the_same_outcomes() {
    #[cfg(target_arch = "x86_64")]
    let simd = Level::baseline().as_sse2().unwrap();
    #[cfg(target_arch = "aarch64")]
    let simd = Level::baseline().as_neon().unwrap();
    let mut puzzles = Generator::new(8).generate(0..1100);
    puzzles.iter_mut().step_by(3).for_each(|puzzle| puzzle.0[..20].fill(0));
    puzzles.iter_mut().step_by(7).for_each(|puzzle| puzzle.0[40] = 1);
    puzzles[600] = Grid::EMPTY;
    let expected = Solver::new().solve_all(&puzzles);
    let goal = Solver::new().solving();
    for size in [1, 511, 512, 513, 1100] {
        let mut outcomes = vec![Outcome::GaveUp; size];
        let shared = SharedSlice::new(&puzzles[..size], Slots::Outcomes(&mut outcomes), usize::MAX);
        let mut queue = Queue::new(&shared, goal);
        lanes::search::<u64x8<_>>(simd, goal, &mut queue);
        queue.answer_unfinished(&|puzzle, progress| Solver::new().setup.search_unfinished(puzzle, goal, progress));
        assert_eq!(queue.effort.lane_rounds, 512 * queue.effort.rounds);
        assert_eq!(outcomes, expected[..size]);
    }
}
