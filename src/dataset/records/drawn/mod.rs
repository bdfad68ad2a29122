//! Inputs in which a record takes several lines: a grid drawn as nine rows, or a group of lines that repeats.

mod boards;
pub(crate) mod classroom;
mod game_log;
mod group;
mod run;
mod scan;

use boards::{BoardDrawing, BoardScanner};
use group::{Grouper, Grouping};
use scan::{Drawing, Item, Scan, Scanner};

use crate::dataset::bytes::Input;
use crate::dataset::error::Refusal;
use crate::dataset::options::{ReadOptions, Scoring};
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source, ready_job};
use crate::dataset::records::text::cells::without_fractions;
use crate::dataset::records::text::lines::lines;
use crate::dataset::records::text::row::is_comment;
use crate::sized::{Board, Symbols};

/// How many lines of the head the layout is decided from. They hold some twenty ruled grids.
const SAMPLE_LINES: usize = 300;
/// A block this size, however short its lines, makes a batch of some megabytes at most.
const MOST_BLOCK_BYTES: usize = 256 << 10;

/// How the lines of one input make records.
#[derive(Clone, Debug)]
pub(crate) struct Drawn {
    kind: Kind,
    grouping: Grouping,
    symbols: Symbols,
}

#[derive(Clone, Debug)]
enum Kind {
    /// 9x9 grids, which lie on one line each if there is no drawing.
    Grids(Option<Drawing>),
    Boards(BoardDrawing),
}

impl Kind {
    fn is_drawn(&self) -> bool {
        matches!(self, Kind::Grids(Some(_)) | Kind::Boards(BoardDrawing { has_rows: true, .. }))
    }

    fn scanner(&self) -> Box<dyn Scan> {
        match self {
            Kind::Grids(drawing) => Box::new(Scanner::new(drawing.clone())),
            Kind::Boards(drawing) => Box::new(BoardScanner::new(*drawing)),
        }
    }
}

/// The first lines of a head, however long the comments above them are.
fn sample(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(head).skip_while(|line| !line.iter().any(u8::is_ascii_graphic) || is_comment(line)).take(SAMPLE_LINES)
}

/// The first boards that a head draws, if it is read in `symbols`.
pub(crate) fn first_boards(head: &[u8], symbols: Symbols) -> Vec<Board> {
    let lines: Vec<&[u8]> = sample(head).take(4 * symbols.size().side()).collect();
    let mut scanner = BoardScanner::new(BoardDrawing::of(&lines, Some(symbols)));
    (1..).zip(lines).for_each(|(number, line)| scanner.scan(number, line));
    scanner.finish();
    let board = |(_, item): &(u64, Item)| {
        if let Item::Grid { found, is_drawn: true } = item { found.board().cloned() } else { None }
    };
    scanner.items().iter().filter_map(board).collect()
}

impl Drawn {
    /// The layout of a head that draws grids, or that `--layout` says does. `is_whole` says that nothing follows it.
    pub fn of_grids(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Option<Drawn>, Refusal> {
        if let Some(symbols) = options.notation().symbols {
            return Drawn::of_boards(Some(symbols), head, is_whole, options);
        }
        let sample: Vec<_> = sample(head).map(without_fractions).collect();
        let drawing = Drawing::of(&sample.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        let Drawing { rows, one_line_grids, .. } = drawing;
        let draws = rows >= 9 || (rows > 0 && one_line_grids == 0) || (options.layout.is_some() && one_line_grids > 0);
        draws.then(|| Drawn::scan(Kind::Grids(Some(drawing)), head, is_whole, options)).transpose()
    }

    /// The layout of a head that draws grids of candidates.
    pub fn of_candidates(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Option<Drawn>, Refusal> {
        Drawn::of_boards(None, head, is_whole, options)
    }

    fn of_boards(
        symbols: Option<Symbols>,
        head: &[u8],
        is_whole: bool,
        options: &ReadOptions,
    ) -> Result<Option<Drawn>, Refusal> {
        let drawing = BoardDrawing::of(&sample(head).collect::<Vec<_>>(), symbols);
        drawing.has_rows.then(|| Drawn::scan(Kind::Boards(drawing), head, is_whole, options)).transpose()
    }

    /// The layout of a head whose grids lie on one line each, if its lines repeat in groups.
    pub fn of_groups(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Option<Drawn>, Refusal> {
        let of_boards = |symbols| Kind::Boards(BoardDrawing::of(&[], Some(symbols)));
        let kind = options.notation().symbols.map_or(Kind::Grids(None), of_boards);
        Ok(Some(Drawn::scan(kind, head, is_whole, options)?).filter(|drawn| drawn.grouping != Grouping::default()))
    }

    /// Scans the first lines as `kind` to learn how they are grouped. A log or a saved game is refused.
    fn scan(kind: Kind, head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Drawn, Refusal> {
        let mut scanner = kind.scanner();
        (1..).zip(lines(head)).take(SAMPLE_LINES).for_each(|(number, line)| scanner.scan(number, line));
        scanner.finish();
        let is_whole = is_whole && lines(head).nth(SAMPLE_LINES).is_none();
        if options.layout.is_none() && !options.predictions {
            game_log::refuse_game_log(scanner.items(), if kind.is_drawn() { "grids" } else { "records" })?;
        }
        let grouping = Grouping::of(scanner.items(), is_whole, options.predictions);
        Ok(Drawn { kind, grouping, symbols: options.symbols.unwrap_or_default() })
    }

    pub fn decision(&self) -> Decision {
        let format = if self.kind.is_drawn() { Format::Grids } else { Format::Groups };
        Decision {
            symbols: self.symbols,
            label_place: self.grouping.label,
            note_lines: self.grouping.notes,
            ..Decision::of(format)
        }
    }

    pub fn read(self, input: Input, options: &ReadOptions) -> impl Source + use<> {
        let wants_labels = options.without_rows().labels && !matches!(options.scoring, Some(Scoring::Beside(_)));
        let grouper = Grouper::new(self.grouping, wants_labels, self.kind.is_drawn());
        let size = (options.records_per_batch() * 100).min(MOST_BLOCK_BYTES);
        Lines { input: Some(input), size, line: 1, scanner: self.kind.scanner(), grouper }
    }
}

struct Lines {
    /// Absent once it has ended.
    input: Option<Input>,
    size: usize,
    line: u64,
    scanner: Box<dyn Scan>,
    grouper: Grouper,
}

impl Source for Lines {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let Some(input) = &mut self.input else { return Ok(None) };
        let text = input.take_lines(self.size).map_err(|refusal| match refusal {
            Refusal::LongLine => refusal.at(self.line),
            other => other,
        })?;
        let mut batch = Batch::reaching(input.progress());
        for line in lines(text.as_deref().unwrap_or_default()) {
            self.scanner.scan(self.line, line);
            self.line += 1;
        }
        match text.as_deref() {
            None => self.scanner.finish(),
            Some([]) => self.scanner.settle(),
            Some(_) => {}
        }
        self.scanner.items().drain(..).for_each(|(line, item)| self.grouper.add(line, item, &mut batch));
        if text.is_none() {
            self.grouper.finish(&mut batch);
            self.input = None;
        }
        Ok(Some(ready_job(batch)))
    }
}
