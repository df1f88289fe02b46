//! What every picture has: a white page, a title, and text.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

pub(super) const INK: &str = "#1f2937";
pub(super) const FAINT_INK: &str = "#6b7280";
pub(super) const FIRST: &str = "#15803d";
pub(super) const BETWEEN: &str = "#1d4f91";
pub(super) const LAST: &str = "#b91c1c";
pub(in crate::render) const WALL: &str = "#384152";

const MARGIN: f64 = 36.0;
const TITLE_SIZE: f64 = 22.0;
const TITLE_HEIGHT: f64 = 48.0;

/// Writes a page whose content, drawn from 0,0, is `width` by `height`.
pub(super) fn page(
    writer: &mut dyn Write,
    (width, height): (f64, f64),
    title: &str,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // A long title shrinks before it widens the page.
    let title_size = (TITLE_SIZE * width / text_width(title, TITLE_SIZE).max(1.0)).clamp(16.0, TITLE_SIZE);
    let page_width = (width.max(text_width(title, title_size)) + 2.0 * MARGIN).ceil();
    let page_height = (height + TITLE_HEIGHT + 2.0 * MARGIN).ceil();
    writeln!(
        writer,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{page_width}\" height=\"{page_height}\" \
         viewBox=\"0 0 {page_width} {page_height}\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\">"
    )?;
    writeln!(writer, "<title>{}</title>", escaped(title))?;
    writeln!(writer, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    text(writer, (page_width / 2.0, MARGIN), title_size, INK, title)?;
    writeln!(writer, r#"<g transform="translate({:.0} {})">"#, (page_width - width) / 2.0, MARGIN + TITLE_HEIGHT)?;
    content(writer)?;
    writeln!(writer, "</g>\n</svg>")
}

/// Text with its middle at `x`, `y`. Not every viewer knows `dominant-baseline`, so the baseline is worked out here.
pub(super) fn text(writer: &mut dyn Write, (x, y): (f64, f64), size: f64, fill: &str, text: &str) -> io::Result<()> {
    let baseline = y + 0.35 * size;
    writeln!(
        writer,
        r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="{fill}">{}</text>"#,
        escaped(text)
    )
}

/// Exact for the usual monospace fonts, and on the wide side for others.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    text.width() as f64 * size * 0.61
}

pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// As the text of an element.
pub(in crate::render) fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // XML has no way to write these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
