//! A step's chains as a numbered list, in which a reader can check one link at a time.

use super::deduction::{Argument, Deduction, Justification, Link};
use super::words::{all, statement, why_forced};

/// One link of a step, with its place among the others.
#[derive(Debug)]
pub struct ChainLine<'a> {
    /// How many inner chains it lies within.
    pub depth: usize,
    /// Such as `4`, or `4.2` for the second link of the inner chain that proves link 4.
    pub label: String,
    /// The index of the line that its inner chain proves, if it lies in one.
    pub proves: Option<usize>,
    /// Which case of its step it belongs to, from 0. Each case starts afresh, from a supposition of its own.
    pub case: usize,
    /// The link itself.
    pub link: &'a Link,
    /// The indexes of the earlier lines that it follows from.
    pub sources: Vec<usize>,
    /// What it says, and why.
    pub words: String,
}

/// The links of a step, in an order in which each follows from earlier ones. A link that two chains share is given
/// once, and so is an inner chain. The lines of an inner chain come right after the link that they prove.
pub fn walk(step: &Deduction) -> Vec<ChainLine<'_>> {
    let mut walk = ChainWalk::default();
    walk.add_step(step, None);
    walk.lines
}

#[derive(Default)]
struct ChainWalk<'a> {
    lines: Vec<ChainLine<'a>>,
    /// The inner steps that have been given, and the index of the line that each proves.
    given: Vec<(&'a Deduction, usize)>,
}

impl<'a> ChainWalk<'a> {
    /// Adds a line for each link of `step`, which `proves` an earlier line if it is an inner one. The two chains of a
    /// contradiction start from the same assumption, so the second reuses the lines of the first.
    fn add_step(&mut self, step: &'a Deduction, proves: Option<usize>) {
        let shares_links = matches!(step.pattern, Justification::Chains { argument: Argument::Contradiction, .. });
        let prefix = proves.map_or(String::new(), |line| format!("{}.", self.lines[line].label));
        let depth = proves.map_or(0, |line| self.lines[line].depth + 1);
        let mut own_lines: Vec<usize> = Vec::new();
        for (number, chain) in step.chains().iter().enumerate() {
            let shared = if shares_links { own_lines.clone() } else { Vec::new() };
            let case = if shares_links { 0 } else { number };
            let mut line_of_link: Vec<usize> = Vec::new();
            for link in chain {
                let says_the_same = |line: &&usize| statement(self.lines[**line].link) == statement(link);
                if let Some(&line) = shared.iter().find(says_the_same) {
                    line_of_link.push(line);
                    continue;
                }
                let mut sources: Vec<usize> = link.because.iter().map(|&earlier| line_of_link[earlier]).collect();
                sources.sort_unstable();
                let index = self.lines.len();
                line_of_link.push(index);
                own_lines.push(index);
                let label = format!("{prefix}{}", own_lines.len());
                let words = self.words(link, &sources);
                self.lines.push(ChainLine { depth, label, proves, case, link, sources, words });
                if let Some(inner) = link.inner.as_deref().filter(|inner| self.line_proved_by(inner).is_none()) {
                    self.add_step(inner, Some(index));
                    self.given.push((inner, index));
                }
            }
        }
    }

    fn line_proved_by(&self, inner: &Deduction) -> Option<&ChainLine<'a>> {
        self.given.iter().find(|(given, _)| *given == inner).map(|&(_, line)| &self.lines[line])
    }

    /// What a link says, and how it follows from the lines in `sources`.
    fn words(&self, link: &Link, sources: &[usize]) -> String {
        let claim = statement(link);
        let labels = all(sources.iter().map(|&source| format!("({})", self.lines[source].label)));
        if let Some((technique, pattern)) = link.by.zip(link.pattern.as_deref()) {
            return format!("{claim}, by {technique} after {labels}. {}.", pattern.reason());
        }
        if let Some((technique, inner)) = link.by.zip(link.inner.as_deref()) {
            return match (self.line_proved_by(inner), inner.place) {
                (Some(earlier), Some((cell, digit))) if statement(earlier.link) != claim => {
                    format!("{claim}, since after {labels} the chain under ({}) makes {cell} a {digit}.", earlier.label)
                }
                (Some(earlier), _) => format!("{claim}, after {labels}, by the same chain as ({}).", earlier.label),
                (None, _) => format!("{claim}, by {technique} after {labels}. {}:", inner.reason()),
            };
        }
        if sources.is_empty() {
            format!("Suppose that {claim}.")
        } else if link.holds {
            let cells = sources.iter().map(|&source| self.lines[source].link.cell).chain([link.cell]).collect();
            format!("{claim}: {}, after {labels}.", why_forced(link, cells))
        } else {
            format!("{claim}, by {labels}.")
        }
    }
}
