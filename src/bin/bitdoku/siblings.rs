//! Noticing that the shell has expanded the pattern after `--against`, so that training files have become inputs.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};

use crate::console::shown;

/// Names that share so many characters at their start, or before their ending, may have matched one pattern.
const FEWEST_SHARED: usize = 3;

/// `arguments` is the command line, on which the files of an expanded pattern follow each other.
pub fn refuse_expanded_pattern(inputs: &[&Path], arguments: &[OsString]) -> Result<()> {
    for (at, pair) in arguments.windows(2).enumerate().filter(|(_, pair)| pair[0] == "--against") {
        let train = Path::new(&pair[1]);
        let Some(next) = arguments.get(at + 2).map(Path::new).filter(|next| inputs.contains(next)) else { continue };
        // A second training file leaves some other input to be the test set, unless that comes from a pipe.
        let rest: Vec<_> = inputs.iter().filter(|&&input| input != next).collect();
        let is_apart = rest.iter().any(|other| other.parent() != next.parent());
        let is_neighbour = next.parent() == train.parent() && next.extension() == train.extension();
        let is_sibling = is_neighbour && !rest.is_empty() && (is_apart || share_a_part(train, next));
        if is_sibling || differ_only_in_numbers(train, next) {
            bail!(
                "{} follows --against {}, but would be read as an input, as happens when the shell expands a pattern; \
                 quote the pattern, as in --against 'train-*.txt', or repeat --against. If it is an input, put it first",
                shown(next),
                shown(train)
            );
        }
    }
    Ok(())
}

fn differ_only_in_numbers(left: &Path, right: &Path) -> bool {
    let masked = |path: &Path| path.to_string_lossy().replace(|mark: char| mark.is_ascii_digit(), "");
    left != right && masked(left) == masked(right)
}

fn share_a_part(left: &Path, right: &Path) -> bool {
    let [left, right] = [left, right].map(|path| path.file_stem().unwrap_or_default().as_encoded_bytes());
    let start = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    let end = left.iter().rev().zip(right.iter().rev()).take_while(|(left, right)| left == right).count();
    start.max(end) >= FEWEST_SHARED
}
