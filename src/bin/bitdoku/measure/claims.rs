//! What a program's line says about the number of solutions. Where a line could mean something else, it claims nothing.

/// A line of output, with or without a solution on it.
pub struct Line {
    pub solution: Option<bitdoku::Grid>,
    /// In lower case, without the grids and the word "solution".
    words: Vec<String>,
}

const SEVERAL: [&str; 4] = ["multiple", "several", "many", "ambiguous"];

impl Line {
    pub fn new(text: &str) -> Line {
        let solution = bitdoku::dataset::prediction_in(text).filter(|grid| grid.clue_count() == 81);
        Line { solution, words: words(text) }
    }

    /// Whether it gives a count above one anywhere, in digits or in words.
    pub fn says_several(&self) -> bool {
        self.words.iter().any(|word| word.parse::<u64>().is_ok_and(|count| count > 1) || SEVERAL.contains(&&**word))
    }

    /// The number of solutions, up to two, if it ends in a word such as `multiple`.
    fn verdict(&self) -> Option<u8> {
        let (last, others) = self.words.split_last()?;
        let is_denied = others.last().is_some_and(|word| ["no", "not", "non"].contains(&&**word));
        match last.as_str() {
            _ if is_denied => None,
            "unique" => Some(1),
            "unsolvable" => Some(0),
            word => SEVERAL.contains(&word).then_some(2),
        }
    }

    fn lone_number(&self) -> Option<u64> {
        if let [word] = &self.words[..] { word.parse().ok() } else { None }
    }
}

pub fn names_several(text: &str) -> bool {
    words(text).iter().any(|word| SEVERAL.contains(&&**word))
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|mark: char| !mark.is_alphanumeric() && !matches!(mark, '.' | '-'));
    let words = words.filter(|word| word.len() < 20).map(|word| word.trim_end_matches(['.', '-']).to_lowercase());
    words.filter(|word| !["", "solution", "solutions"].contains(&&**word)).collect()
}

/// For each line, whether it claims a number of solutions that is not the `truth`.
pub fn false_claims(lines: &[Line], truth: &[u8], first: bool) -> Vec<bool> {
    // A lone number may be a time, a line number or a number of guesses. It is a count only if every unique puzzle has
    // 1.
    let unique: Vec<&Line> = lines.iter().zip(truth).filter(|(_, truth)| **truth == 1).map(|(line, _)| line).collect();
    let has_counts = unique.len() >= 3 && unique.iter().all(|line| line.lone_number().is_none_or(|count| count == 1));
    let is_false = |(line, &truth): (&Line, &u8)| {
        let most = if first { 1 } else { 2 };
        let count = if has_counts { line.lone_number() } else { None };
        line.verdict().is_some_and(|claim| claim != truth)
            || count.is_some_and(|count| count.min(most) != u64::from(truth).min(most))
    };
    lines.iter().zip(truth).map(is_false).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_claim_can_be_false() {
        let is_false = |texts: [&str; 4], last| false_claims(&texts.map(Line::new), &[1, 1, 1, last], false)[3];
        for (text, truth) in [("Multiple solutions.", 1), ("\"status\":\"unique\"}", 2), (":1", 0), ("1 solution", 2)] {
            assert!(is_false(["", "", "", text], truth), "{text}");
        }
        for (text, truth) in [("multiple=0", 1), ("not unique", 2), ("non-unique", 2), ("-1", 0), ("4: none", 0)] {
            assert!(!is_false(["", "", "", text], truth), "{text}");
        }
        assert!(!is_false(["1", "2", "3", "4"], 0));
    }
}
