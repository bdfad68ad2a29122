//! What every page has around its body.

/// Text that a page shows as it is.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A whole page. `title` is text, `style` is added to the colours and fonts of all pages, and `body` is markup.
pub fn page(title: &str, style: &str, body: &str) -> String {
    let style = [include_str!("page.css"), style].concat();
    format!(include_str!("page.html"), title = escape(title), style = style, body = body)
}
