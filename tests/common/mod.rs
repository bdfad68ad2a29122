//! Puzzles with known answers, after faults that other solvers have shipped.

/// Has one solution, `SA`.
pub const A: &str = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9";
pub const SA: &str = "321597864497816253865243197579182436642375981138964725986751342214639578753428619";
/// `A` transposed, with 1 and 2 swapped.
pub const A2: &str = "..856...7..6.4..2....9....3..1.........8...3.76.1..........7.......8.4..43....1.9";
/// Has exactly two solutions, `SA` and `SM`.
pub const M: &str = ".2159786..9781625.865243197579182436642375981138964725986751342214639578753428619";
pub const SM: &str = "421597863397816254865243197579182436642375981138964725986751342214639578753428619";

/// `start`, and then blanks.
pub fn padded(start: &str) -> String {
    format!("{start:.<81}")
}

/// No clash, and no solution.
pub fn unsolvable() -> String {
    padded("12345678.........9")
}

pub fn sample(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

/// Each sample of a folder that has an `.expected` file, and that file's text.
pub fn samples(folder: &str) -> Vec<(std::path::PathBuf, String)> {
    let mut paths: Vec<_> = std::fs::read_dir(sample(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.retain(|path| path.extension().is_some_and(|ending| ending != "expected" && ending != "md"));
    paths
        .into_iter()
        .map(|path| (path.clone(), std::fs::read_to_string(path.with_extension("expected")).unwrap()))
        .collect()
}
