//! A step's chains as a numbered list, in which a reader can check one link at a time.

use super::deduction::{Argument, Deduction, Link, Pattern};
use super::words::{all, statement, why_forced};

/// One link of a step, with its place among the others.
#[derive(Debug)]
pub struct Line<'a> {
    /// How many inner chains it lies within.
    pub depth: usize,
    /// Such as `4`, or `4.2` for the second link of the inner chain that proves link 4.
    pub label: String,
    /// The link itself.
    pub link: &'a Link,
    /// The indexes of the earlier lines that it follows from.
    pub sources: Vec<usize>,
    /// What it says, and why.
    pub words: String,
}

/// The links of a step, in an order in which each follows from earlier ones. A link that two chains share is given
/// once, and so is an inner chain. The lines of an inner chain come right after the link that they prove.
pub fn walk(step: &Deduction) -> Vec<Line<'_>> {
    let mut walk = Walk::default();
    walk.add_step(step, "", 0);
    walk.lines
}

#[derive(Default)]
struct Walk<'a> {
    lines: Vec<Line<'a>>,
    /// The inner steps that have been given, and the label of the link that each proves.
    given: Vec<(&'a Deduction, String)>,
}

impl<'a> Walk<'a> {
    /// Adds a line for each link of `step`, labelled with `prefix` and a number from 1. The two chains of a
    /// contradiction start from the same assumption, so the second reuses the lines of the first.
    fn add_step(&mut self, step: &'a Deduction, prefix: &str, depth: usize) {
        let shares_links = matches!(step.pattern, Pattern::Chains { argument: Argument::Contradiction, .. });
        let mut own_lines: Vec<usize> = Vec::new();
        for chain in step.chains() {
            let shared = if shares_links { own_lines.clone() } else { Vec::new() };
            let mut line_of_link: Vec<usize> = Vec::new();
            for link in chain {
                let says_the_same = |line: &&usize| statement(self.lines[**line].link) == statement(link);
                if let Some(&line) = shared.iter().find(says_the_same) {
                    line_of_link.push(line);
                    continue;
                }
                let sources = link.because.iter().map(|&earlier| line_of_link[earlier]).collect();
                line_of_link.push(self.lines.len());
                own_lines.push(self.lines.len());
                self.add_link(link, sources, format!("{prefix}{}", own_lines.len()), depth);
            }
        }
    }

    /// Adds the line of `link`, which follows from the lines in `sources`. Then adds the lines of its inner step, if it
    /// has one that has not been given before.
    fn add_link(&mut self, link: &'a Link, mut sources: Vec<usize>, label: String, depth: usize) {
        sources.sort_unstable();
        let claim = statement(link);
        let labels = all(sources.iter().map(|&source| format!("({})", self.lines[source].label)));
        let inner = link.inner.as_deref();
        let earlier = inner.and_then(|inner| self.given.iter().find(|(given, _)| *given == inner));
        let words = match (link.by, inner, earlier) {
            (_, _, Some((_, label))) => format!("{claim}, by the same chain as ({label})."),
            (Some(technique), Some(inner), _) => format!("{claim}, by {technique} after {labels}. {}:", inner.reason()),
            (Some(technique), None, _) => format!("{claim}, by {technique} after {labels}."),
            _ if sources.is_empty() => format!("Suppose that {claim}."),
            _ if link.holds => {
                let cells = sources.iter().map(|&source| self.lines[source].link.cell).chain([link.cell]).collect();
                format!("{claim}: {}, after {labels}.", why_forced(link, cells))
            }
            _ => format!("{claim}, by {labels}."),
        };
        let new_inner = inner.filter(|_| earlier.is_none());
        self.lines.push(Line { depth, label: label.clone(), link, sources, words });
        if let Some(inner) = new_inner {
            self.add_step(inner, &format!("{label}."), depth + 1);
            self.given.push((inner, label));
        }
    }
}
