//! Throughput of the engines, the kernels, the other jobs, the reader and the thread pool, on the bundled datasets.

use std::hint::black_box;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use bitdoku::dataset::{ReadOptions, Reader};
use bitdoku::kernels::{Kernel, lanes, repeat};
use bitdoku::logic::{Rater, Technique};
use bitdoku::{Engine, Grid, Isa, Outcome, Solver, enumerate, minimize_all};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_main};
use rayon::{ThreadPool, ThreadPoolBuilder};

const DATASETS: [&str; 5] = ["easy.txt", "medium.txt", "hard.txt", "extreme.txt", "minimal.csv"];

fn path(dataset: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("datasets").join(dataset)
}

fn puzzles(dataset: &str) -> Vec<Grid> {
    let reader = Reader::open(path(dataset), &ReadOptions::default()).unwrap();
    reader.flat_map(|batch| batch.unwrap().records.puzzles.grids().to_vec()).collect()
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn engines(criterion: &mut Criterion) {
    let pool = pool(1);
    for &engine in Engine::ALL {
        let mut group = criterion.benchmark_group(engine.name());
        let solver = Solver::new().engine(engine);
        for dataset in DATASETS {
            let mut puzzles = puzzles(dataset);
            if engine == Engine::Slow {
                puzzles.truncate(5);
            }
            group.sample_size(20).throughput(Throughput::Elements(puzzles.len() as u64)).bench_function(
                dataset,
                |bencher| {
                    let is_right = |(puzzle, outcome)| matches!(outcome, Outcome::Unique(grid) if grid.solves(puzzle));
                    assert!(puzzles.iter().zip(solver.solve_all(&puzzles)).all(is_right));
                    bencher.iter(|| pool.install(|| solver.solve_all(black_box(&puzzles))));
                },
            );
        }
    }
}

/// An element is one lane: swept three times, or transposed once.
fn kernels(criterion: &mut Criterion) {
    const TIMES: u64 = 100;
    for (name, kernel) in [("sweep", Kernel::Sweeps), ("transpose", Kernel::Transpose)] {
        let mut group = criterion.benchmark_group(name);
        for isa in Isa::available() {
            group.throughput(Throughput::Elements(TIMES * lanes(isa) as u64));
            group.bench_function(isa.name(), |bencher| bencher.iter(|| repeat(kernel, isa, TIMES)));
        }
    }
}

/// An element is a puzzle, or for `enumerate` a solution. Each job counts its results that are as they should be.
fn jobs(criterion: &mut Criterion) {
    const COUNT: usize = 2000;
    let pool = pool(1);
    let minimal = &puzzles("minimal.csv")[..COUNT];
    let full: Vec<Grid> = Solver::new().solve_all(minimal).iter().filter_map(Outcome::solution).copied().collect();
    let rate = |rater: Rater| rater.rate_all(minimal).iter().filter_map(|rated| rated.rating()).count();
    let jobs: [(&str, &(dyn Fn() -> usize + Sync)); 6] = [
        ("rate", &|| rate(Rater::new())),
        ("rate to 6.2", &|| rate(Rater::new().max_rating(Technique::AlignedPair.rating()))),
        ("canon of puzzles", &|| minimal.iter().flat_map(Grid::canonical).map(black_box).count()),
        ("canon of solutions", &|| full.iter().flat_map(Grid::canonical).map(black_box).count()),
        ("minimize", &|| minimize_all(&full, 0).iter().flatten().count()),
        ("enumerate", &|| enumerate(&[Grid::EMPTY], COUNT as u64).flatten().map(|list| list.solutions.len()).sum()),
    ];
    let mut group = criterion.benchmark_group("jobs");
    group.sample_size(10).throughput(Throughput::Elements(COUNT as u64));
    for (name, job) in jobs {
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(pool.install(job), COUNT)));
    }
}

fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parse");
    for dataset in ["hard.txt", "minimal.csv"] {
        let text: &[u8] = std::fs::read(path(dataset)).unwrap().repeat(20).leak();
        let expected = 20 * puzzles(dataset).len();
        group.throughput(Throughput::Bytes(text.len() as u64)).bench_function(dataset, |bencher| {
            bencher.iter(|| {
                let reader = Reader::new(dataset, Cursor::new(text), &ReadOptions::default()).unwrap();
                assert_eq!(reader.map(|batch| batch.unwrap().len()).sum::<usize>(), expected);
            });
        });
    }
}

fn scaling(criterion: &mut Criterion) {
    let puzzles = puzzles("hard.txt").repeat(20);
    let mut group = criterion.benchmark_group("threads");
    group.throughput(Throughput::Elements(puzzles.len() as u64));
    for threads in (0..).map(|power| 1 << power).take_while(|&threads| threads <= rayon::current_num_threads()) {
        let pool = pool(threads);
        group.bench_function(BenchmarkId::from_parameter(threads), |bencher| {
            bencher.iter(|| pool.install(|| Solver::new().solve_all(black_box(&puzzles))));
        });
    }
}

fn all() {
    let mut criterion = Criterion::default().configure_from_args();
    [engines, kernels, jobs, parsing, scaling].iter().for_each(|group| group(&mut criterion));
}

criterion_main!(all);
