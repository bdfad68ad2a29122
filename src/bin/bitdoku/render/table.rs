//! Tables for a terminal, for Markdown and for a page.

use comfy_table::{CellAlignment, presets};

use super::page::escape;

pub struct Table {
    /// The header, and then the body.
    rows: Vec<Vec<String>>,
    /// How many columns at the left hold words rather than numbers.
    labels: usize,
}

impl Table {
    pub fn new<T: ToString>(labels: usize, header: impl IntoIterator<Item = T>) -> Table {
        Table { rows: vec![header.into_iter().map(|name| name.to_string()).collect()], labels }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    /// Takes out the column that has this heading.
    pub fn remove(&mut self, heading: &str) {
        if let Some(column) = self.rows[0].iter().position(|name| name == heading) {
            self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            self.labels -= usize::from(column < self.labels);
        }
    }

    pub fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).add_rows(&self.rows);
        table.column_iter_mut().skip(self.labels).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        table.trim_fmt() + "\n"
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut lines: Vec<String> =
            self.rows.iter().map(|row| line(row.iter().map(|cell| literal(cell)).collect())).collect();
        let alignment = |column| if column < self.labels { "---" } else { "---:" }.to_owned();
        lines.insert(1, line((0..self.rows[0].len()).map(alignment).collect()));
        lines.concat()
    }

    pub fn html(&self) -> String {
        let row = |(index, cells): (usize, &Vec<String>)| {
            let tag = if index == 0 { "th" } else { "td" };
            let cell = |(column, text): (usize, &String)| {
                format!("<{tag}{}>{}</{tag}>", if column < self.labels { " class=\"label\"" } else { "" }, escape(text))
            };
            format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
        };
        format!(
            "<div class=\"scroll\"><table>\n{}</table></div>\n",
            self.rows.iter().enumerate().map(row).collect::<String>()
        )
    }
}

/// Text that Markdown shows as it is.
pub fn literal(text: &str) -> String {
    let escaped = |character| "\\`*_[]<>|&".contains(character).then_some('\\').into_iter().chain([character]);
    text.replace('\n', " ").chars().flat_map(escaped).collect()
}
