//! Tables for a terminal, for Markdown and for a page.

use comfy_table::{CellAlignment, presets};

use bitdoku::util::escape;

pub struct TextTable {
    /// The header, and then the body.
    rows: Vec<Vec<String>>,
    /// How many columns at the left hold words rather than numbers.
    labels: usize,
}

impl TextTable {
    pub fn new<T: ToString>(labels: usize, header: impl IntoIterator<Item = T>) -> TextTable {
        TextTable { rows: vec![header.into_iter().map(|name| name.to_string()).collect()], labels }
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
        let class = |column: usize| if column < self.labels { " class=\"label\"" } else { "" };
        let mut html = "<table>\n<thead><tr>".to_owned();
        for (column, heading) in self.rows[0].iter().enumerate() {
            html += &format!("<th{}>{}</th>", class(column), escape(heading));
        }
        html += "</tr></thead>\n";
        for row in &self.rows[1..] {
            html += "<tr>";
            for (column, (heading, text)) in self.rows[0].iter().zip(row).enumerate() {
                html += &format!("<td{} data-heading=\"{}\">{}</td>", class(column), escape(heading), escape(text));
            }
            html += "</tr>\n";
        }
        html + "</table>\n"
    }
}

/// Text that Markdown shows as it is.
pub fn literal(text: &str) -> String {
    let escaped = |character| "\\`*_[]<>|&".contains(character).then_some('\\').into_iter().chain([character]);
    text.replace('\n', " ").chars().flat_map(escaped).collect()
}
