//! The name of an output picks its format.

use std::io;
use std::path::Path;

use strum::{Display, EnumString};

use super::compress::Codec;
use super::refuse;
use crate::dataset::plan::{Compression, InputFormat};
use crate::dataset::reader::Reader;

/// Endings that promise a format which nothing here writes.
const FOREIGN_ENDINGS: &str = "7z arrow avro bmp br bz2 db doc docx feather gif h5 hdf5 jpeg jpg lz4 lzma mat msgpack ods odt orc pdf \
pickle pkl png pt pth rar rds safetensors sqlite tar tfrecord tgz tif tiff toml webp xls xlsm xlsx xml xz yaml yml zip";

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// `line`: the main result alone.
    Line,
    /// `grid`: a drawn grid, or a sentence.
    Grid,
    /// `csv`: every column, under a header.
    Csv,
    /// `tsv`: the same with tabs.
    Tsv,
    /// `jsonl`: every column, as JSON Lines.
    #[strum(to_string = "jsonl", serialize = "ndjson")]
    Jsonl,
    /// `parquet`: every column, with its type.
    #[strum(to_string = "parquet", serialize = "pq")]
    Parquet,
    /// `npy`: the one column of grids.
    Npy,
    /// `npz`: an array for each column of grids or numbers.
    Npz,
}

impl Format {
    /// Whether it is text, which any output can take.
    pub fn is_text(self) -> bool {
        !matches!(self, Format::Parquet | Format::Npy | Format::Npz)
    }

    /// Whether it has more of a table than the main result.
    pub fn has_columns(self) -> bool {
        !matches!(self, Format::Line | Format::Grid | Format::Npy)
    }
}

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ReportFormat {
    #[strum(to_string = "txt")]
    Text,
    Json,
    #[strum(to_string = "md", serialize = "markdown")]
    Markdown,
    #[strum(to_string = "html", serialize = "htm")]
    Html,
    Svg,
    Csv,
}

/// What the name of an output asks for.
#[derive(Clone, Debug)]
pub struct OutputName {
    /// In small letters, and without any `.gz` or `.zst`.
    pub(super) ending: String,
    pub(super) codec: Option<Codec>,
    pub(super) table: Option<Format>,
    report: Option<ReportFormat>,
}

impl OutputName {
    /// Reads the ending of a path, in either case.
    ///
    /// # Errors
    /// If it promises a format that is never written.
    pub fn of(path: &Path) -> io::Result<OutputName> {
        let ending_of = |name: &Path| name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let codec = match &*ending_of(path) {
            "gz" | "gzip" => Some(Codec::Gzip),
            "zst" | "zstd" => Some(Codec::Zstd),
            _ => None,
        };
        let ending = ending_of(if codec.is_some() { Path::new(path.file_stem().unwrap_or_default()) } else { path });
        let table = ending.parse().ok().filter(|format| ![Format::Line, Format::Grid].contains(format));
        let report = ending.parse().ok().filter(|&format| format != ReportFormat::Text);
        if FOREIGN_ENDINGS.split(' ').any(|foreign| foreign == ending) {
            return refuse(format_args!(
                "bitdoku writes no .{ending} files; name it .txt, .csv, .tsv, .jsonl, .parquet, .npy or .npz, and add .gz or .zst to text"
            ));
        }
        if codec.is_some() && table.is_some_and(|format: Format| !format.is_text()) {
            return refuse(format_args!("a .{ending} file is not compressed again"));
        }
        #[cfg(not(feature = "parquet"))]
        if table == Some(Format::Parquet) {
            return refuse(crate::dataset::formats::NO_PARQUET);
        }
        Ok(OutputName { ending, codec, table, report })
    }

    /// The ending of a file that is to have some of the records of `input`, in its own format where that can be
    /// written.
    pub fn ending_like(input: &Reader) -> String {
        let plan = input.plan();
        let ending = match plan.format {
            InputFormat::Parquet => return "parquet".to_owned(),
            InputFormat::Npy if !input.has_labels() => return "npy".to_owned(),
            InputFormat::Npy | InputFormat::Npz => return "npz".to_owned(),

            InputFormat::Lines if !input.has_labels() => "txt",
            InputFormat::Table if plan.delimiter == Some('\t') => "tsv",
            InputFormat::Table if matches!(plan.delimiter, Some(' ' | ':')) => "txt",
            InputFormat::Table => "csv",
            // In CSV, pandas would take a solution for a number.
            _ => "jsonl",
        };
        match plan.compression {
            Some(Compression::Gzip) => format!("{ending}.gz"),
            Some(Compression::Zstd) => format!("{ending}.zst"),
            _ => ending.to_owned(),
        }
    }

    /// The format of a table here. One that is `given` overrides the name, if both are text.
    ///
    /// # Errors
    /// If the two conflict, or the name asks for a report.
    pub fn table_format(&self, given: Option<Format>) -> io::Result<Option<Format>> {
        let ending = &self.ending;
        match (self.table.filter(|named| !named.is_text()), given) {
            (Some(Format::Parquet), Some(Format::Csv | Format::Line)) | (Some(Format::Npy), Some(Format::Line)) => {
                Ok(self.table)
            }
            (named, Some(given)) if named != Some(given) && (named.is_some() || !given.is_text()) => {
                refuse(format_args!("the format {given} does not go with the ending .{ending}"))
            }
            (_, None) if self.table.is_none() && self.report.is_some() => refuse(format_args!(
                "these results are a table, and no .{ending} report; name it .csv, .jsonl or .parquet"
            )),
            _ => Ok(given.or(self.table)),
        }
    }

    /// The format of a report here, which is plain text or one of those that are `offered`. One that is `given`
    /// overrides the name.
    ///
    /// # Errors
    /// If the name asks for another.
    pub fn report_format(&self, given: Option<ReportFormat>, offered: &[ReportFormat]) -> io::Result<ReportFormat> {
        let is_text = self.table.is_none_or(Format::is_text);
        let is_unnamed = self.table.is_none() && self.report.is_none();
        match given.or(self.report.filter(|named| offered.contains(named))) {
            Some(format) if is_text => Ok(format),
            None if is_unnamed => Ok(ReportFormat::Text),
            _ => {
                let endings: String = offered.iter().map(|format| format!(" or .{format}")).collect();
                refuse(format_args!("this report is text, and no .{} file; name it .txt{endings}", self.ending))
            }
        }
    }
}
