//! The values of a document that no row has taken. They are found by a walk of their own, so that the count does not
//! rely on the code that cut the document into rows.

use super::member::holds_grid;
use super::shape::Shape;
use super::walk::{for_each_child, is_container, is_object, key_text};
use crate::dataset::columns::{Skipped, Skips};

/// Lists the values that no row has taken. `objects` are the top-level values of `text` in which there may be some.
pub fn leftovers(text: &str, objects: &[&str], shape: &Shape) -> Skips {
    let parts = if objects.is_empty() { &[] } else { &shape.parts[..] };
    let mut starts: Vec<u32> = parts.iter().map(|part| part.start).chain(shape.structure.iter().copied()).collect();
    starts.sort_unstable();
    let mut search = Leftovers { text, starts, counted: (0, 1), skips: Skips::default() };
    objects.iter().for_each(|object| search.visit_children(object, &mut Vec::new()));
    search.skips
}

struct Leftovers<'a> {
    text: &'a str,
    /// Where each value that was taken starts, in order.
    starts: Vec<u32>,

    /// An offset in the text, and its line.
    counted: (usize, u64),
    skips: Skips,
}

impl<'a> Leftovers<'a> {
    /// `path` has the keys that lead to `container`.
    fn visit_children(&mut self, container: &'a str, path: &mut Vec<&'a str>) {
        for_each_child(container, |key, child| {
            path.push(key);
            self.visit(child, path);
            path.pop();
        });
    }

    /// Notes `value` as skipped if no row has taken any of it. If rows have taken only parts, it visits the children.
    fn visit(&mut self, value: &'a str, path: &mut Vec<&'a str>) {
        let start = value.as_ptr().addr() - self.text.as_ptr().addr();
        let next_taken = self.starts.get(self.starts.partition_point(|&taken| (taken as usize) < start));
        let is_empty_list = is_container(value) && !is_object(value) && value[1..].trim_start() == "]";
        match next_taken.map(|&taken| taken as usize - start) {
            Some(0) => {}
            Some(offset) if offset < value.len() => self.visit_children(value, path),
            _ if is_empty_list => {}
            _ => {
                let (counted, line) = self.counted;
                let breaks = memchr::memchr_iter(b'\n', &self.text.as_bytes()[counted..start]).count();
                self.counted = (start, line + breaks as u64);
                let keys = path.iter().filter(|key| !key.is_empty()).map(|key| format!("{:.64}", key_text(key)));
                let name = keys.collect::<Vec<_>>().join(".");
                self.skips.add(Skipped::value(self.counted.1, &name, holds_grid(value)));
            }
        }
    }
}
