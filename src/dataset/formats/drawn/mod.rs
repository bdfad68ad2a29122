//! Inputs in which a record takes several lines: a grid drawn as rows, or a group of lines that repeats.
//!
//! ```text
//! style   says what each line is: a row, a gap or a title
//! scan    gathers rows into runs
//! run     cuts a run into grids
//! group   makes records of the grids and the notes between them
//! ```

pub(crate) mod classroom;
mod frame;
mod game_log;
mod group;
mod run;
mod scan;
mod style;

use group::{Grouper, Grouping};
use scan::{Drawing, Item, Scanner};

use super::opened::{BatchJob, Opened, Source, ready_job};
use crate::answer::lines::lines;
use crate::answer::strict::{is_comment, without_fractions};
use crate::dataset::error::ReadError;
use crate::dataset::options::{Layout, ReadOptions};
use crate::dataset::plan::{InputFormat, Plan};
use crate::dataset::source::Input;

/// A block this size, however short its lines, makes a batch of some megabytes at most.
const MOST_BLOCK_BYTES: usize = 256 << 10;

/// How the lines of one input make records.
pub struct Drawn {
    /// Absent if every grid lies on one line.
    drawing: Option<Drawing>,
    grouping: Grouping,
}

/// How many lines of the head the layout is decided from. They hold some twenty ruled grids.
fn sample_lines(options: &ReadOptions) -> usize {
    33 * options.notation().side.max(9)
}

impl Drawn {
    /// The layout of a head that draws grids, or that is said to. With `of_candidates`, only grids of candidates count.
    pub fn probe_grids(
        head: &[u8],
        is_whole: bool,
        of_candidates: bool,
        options: &ReadOptions,
    ) -> Result<Option<Drawn>, ReadError> {
        let notation = &options.notation();
        let first = lines(head).skip_while(|line| !line.iter().any(u8::is_ascii_graphic) || is_comment(line, notation));
        let sample: Vec<_> = first.take(sample_lines(options)).map(|line| without_fractions(line, notation)).collect();
        let Some(drawing) = Drawing::of(&Vec::from_iter(sample.iter().map(AsRef::as_ref)), of_candidates, notation)
        else {
            return Ok(None);
        };
        let Drawing { rows, one_line_grids, .. } = drawing;
        let drawing = Some(drawing);
        let items = Drawn::first_items(&drawing, head, options)?;
        // Among puzzles on one line, some lines of a smaller size could pass for the rows of a grid.
        let is_plausible = |(_, item): &(u64, Item)| match item {
            Item::Grid { found, is_drawn: true } => found.board().is_none_or(|board| board.violations() == 0),
            _ => false,
        };
        let draws = match one_line_grids {
            0 => rows > 0,
            _ => options.layout.is_some() || (rows >= notation.side && items.iter().any(is_plausible)),
        };
        if draws { Drawn::new(drawing, &items, head, is_whole, options).map(Some) } else { Ok(None) }
    }

    /// The layout of a head whose grids lie on one line each, if its lines repeat in groups.
    pub fn probe_groups(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Option<Drawn>, ReadError> {
        let drawn = Drawn::new(None, &Drawn::first_items(&None, head, options)?, head, is_whole, options)?;
        Ok(Some(drawn).filter(|drawn| drawn.grouping != Grouping::default()))
    }

    fn first_items(
        drawing: &Option<Drawing>,
        head: &[u8],
        options: &ReadOptions,
    ) -> Result<Vec<(u64, Item)>, ReadError> {
        let mut scanner = Scanner::new(drawing.clone(), options.notation());
        for (number, line) in (1..).zip(lines(head)).take(sample_lines(options)) {
            scanner.scan(number, line)?;
        }
        scanner.finish()?;
        Ok(scanner.items)
    }

    /// Learns from the first `items` how they are grouped. A log or a saved game is refused.
    fn new(
        drawing: Option<Drawing>,
        items: &[(u64, Item)],
        head: &[u8],
        is_whole: bool,
        options: &ReadOptions,
    ) -> Result<Drawn, ReadError> {
        if options.layout.is_none() && !options.has_predictions() {
            game_log::refuse_game_log(items, if drawing.is_some() { Layout::Grids } else { Layout::Records })?;
        }
        let is_whole = is_whole && lines(head).nth(sample_lines(options)).is_none();
        Ok(Drawn { grouping: Grouping::of(items, is_whole, options.has_predictions(), drawing.is_some()), drawing })
    }

    pub fn open(self, input: Input, options: &ReadOptions) -> Opened {
        let is_drawn = self.drawing.is_some();
        let mut plan =
            Plan::new(if is_drawn { InputFormat::Grids } else { InputFormat::Groups }, options.notation().symbols);
        plan.label_position = self.grouping.label;
        plan.note_lines = self.grouping.notes;
        let source = DrawnLines {
            input: Some(input),
            size: (options.records_per_batch() * 100).min(MOST_BLOCK_BYTES),
            line: 1,
            scanner: Scanner::new(self.drawing, options.notation()),
            grouper: Grouper::new(self.grouping, is_drawn, options),
        };
        Opened::new(plan, source)
    }
}

struct DrawnLines {
    /// Absent once it has ended.
    input: Option<Input>,
    size: usize,
    line: u64,
    scanner: Scanner,
    grouper: Grouper,
}

impl Source for DrawnLines {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        let Some(input) = &mut self.input else { return Ok(None) };
        let text = input.take_lines(self.size).map_err(|error| error.at(self.line))?;
        let mut batch = self.grouper.roles.new_batch(0);
        batch.progress = input.progress();
        for line in lines(text.as_deref().unwrap_or_default()) {
            self.scanner.scan(self.line, line)?;
            self.line += 1;
        }
        if text.is_none() {
            self.scanner.finish()?;
        }
        for (line, item) in self.scanner.items.drain(..) {
            self.grouper.add(line, item, &mut batch)?;
        }
        if text.is_none() {
            self.grouper.finish(&mut batch)?;
            self.input = None;
        }
        Ok(Some(ready_job(batch)))
    }
}
