//! What a terminal showed, from the characters that were sent to it.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// No cursor is sent further right than this, whatever a damaged file says.
const WIDEST: usize = 1000;
/// Stands in the second cell of a wide character.
const FILLER: char = '\0';

/// A line as it was left on the screen, with the rows that it wrapped over joined again.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Line {
    /// In the file, from 1.
    pub(super) number: usize,
    pub(super) text: String,
}

/// Plays backspaces and cursor movements, and drops colours, titles and full-screen programs.
pub(super) fn lines(text: &str) -> Vec<Line> {
    let text = with_controls_restored(text);
    let mut screen = Screen { rows: vec![Row::default()], width: width(&text), ..Screen::default() };
    for line in text.split_inclusive('\n') {
        // A parser to a line, so that a code that was cut short swallows no more than that.
        let mut parser = Parser::<DefaultCharAccumulator>::new();
        line.trim_end_matches('\n').bytes().for_each(|byte| parser.advance(&mut screen, byte));
        screen.newlines += 1;
        screen.execute(b'\n');
    }
    let mut lines = Vec::<Line>::new();
    let mut continues = false;
    for row in screen.rows {
        let text = row.cells.into_iter().filter(|&cell| cell != FILLER);
        match lines.last_mut().filter(|_| continues) {
            Some(line) => line.text.extend(text),
            None => lines.push(Line { number: row.newlines_before + 1, text: text.collect() }),
        }
        continues = row.wraps;
    }
    lines.iter_mut().for_each(|line| line.text.truncate(line.text.trim_end().len()));
    lines
}

/// Undoes what an editor or `cat -v` did to the control characters.
fn with_controls_restored(text: &str) -> String {
    if ["^M\n", "^M\r", "^H^H", "^H ^H", "^[["].iter().any(|carets| text.contains(carets)) {
        let carets = [("^M", "\r"), ("^H", "\x08"), ("^[", "\x1b"), ("^G", "\x07")];
        carets.iter().fold(text.to_owned(), |text, (caret, control)| text.replace(caret, control))
    } else if !text.contains('\n') {
        text.replace('\r', "\n")
    } else {
        text.to_owned()
    }
}

/// The terminal's width matters only where a line editor moved up through a line that had wrapped.
fn width(text: &str) -> usize {
    let number_after = |marker| {
        let (_, rest) = text.split_once(marker)?;
        rest.split(|digit: char| !digit.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    // GNU Prolog goes back over a wrap by moving up, and then right to the last column.
    let last_column = number_after("\x08\x1b[A\x1b[").filter(|_| text.contains("| ?-"));
    // Our own editor draws a row again when it is full, and then moves on to the next.
    let full_row = || Some(text.split_once("\r\n\r\x1b[?2026l")?.0.rsplit_once("\x1b[K")?.1.width());
    match last_column.map(|last| last.saturating_add(1)).or_else(|| number_after("COLUMNS=\"")).or_else(full_row) {
        Some(width @ 20..=WIDEST) => width,
        _ if text.contains("\x1b[A") || text.contains("\x1b[1A") => 80,
        _ => usize::MAX,
    }
}

#[derive(Default)]
struct Row {
    cells: Vec<char>,
    wraps: bool,
    newlines_before: usize,
}

#[derive(Default)]
struct Screen {
    rows: Vec<Row>,
    row: usize,
    /// Equal to the width once a row is full: the wrap waits for the next character.
    column: usize,
    width: usize,
    newlines: usize,
    /// An editor or a pager has the screen.
    hidden: bool,
    /// A line editor is at work, and ends a full row itself.
    editing: bool,
}

impl Screen {
    fn next_row(&mut self) {
        self.row += 1;
        if self.row == self.rows.len() {
            self.rows.push(Row { newlines_before: self.newlines, ..Row::default() });
        }
    }

    fn put(&mut self, character: char) {
        let cells = &mut self.rows[self.row].cells;
        if cells.len() <= self.column {
            cells.resize(self.column + 1, ' ');
        }
        cells[self.column] = character;
        self.column += 1;
    }

    fn move_to(&mut self, column: usize) {
        self.column = column.min(self.width - 1).min(self.rows[self.row].cells.len() + WIDEST);
    }

    fn erase_to_end_of_row(&mut self) {
        let row = &mut self.rows[self.row];
        row.cells.truncate(self.column);
        row.wraps = false;
    }

    fn edit(&mut self, action: u8, parameter: usize) {
        let (count, column) = (parameter.max(1), self.column);
        let cells = &mut self.rows[self.row].cells;
        let here = column.min(cells.len());
        match (action, parameter) {
            // An editor that has just filled a row takes its cursor to be on the next.
            (b'A', _) if column == self.width => (self.row, self.column) = (self.row.saturating_sub(count - 1), 0),
            (b'A', _) => self.row = self.row.saturating_sub(count),
            (b'B', _) => self.row = (self.row + count).min(self.rows.len() - 1),
            (b'C', _) => self.move_to(column + count),
            (b'D', _) => self.move_to(column.saturating_sub(count)),
            (b'G', _) => self.move_to(count - 1),
            (b'P', _) => drop(cells.drain(here..cells.len().min(here + count))),
            (b'@', _) => drop(cells.splice(here..here, std::iter::repeat_n(' ', count.min(WIDEST)))),
            (b'X', _) => cells.iter_mut().skip(here).take(count).for_each(|cell| *cell = ' '),
            (b'K', 0) => self.erase_to_end_of_row(),
            (b'K', 2) => cells.clear(),
            (b'J', 0) => {
                self.erase_to_end_of_row();
                self.rows.truncate(self.row + 1);
            }
            // What `clear` takes from the screen stays in the transcript.
            (b'H', _) => {
                (self.row, self.column) = (self.rows.len() - 1, 0);
                self.next_row();
            }
            _ => {}
        }
    }
}

impl Perform for Screen {
    fn print(&mut self, character: char) {
        if self.hidden || character == '\x7f' {
            return;
        }
        if self.column >= self.width {
            (self.rows[self.row].wraps, self.column) = (true, 0);
            self.next_row();
        }
        self.put(character);
        if character.width() == Some(2) {
            self.put(FILLER);
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            _ if self.hidden => {}
            b'\n' => {
                let row = &mut self.rows[self.row];
                row.wraps |= self.editing && row.cells.len() == self.width;
                self.column = 0;
                self.next_row();
            }
            b'\r' => self.column = 0,
            // The terminal was wider than it seemed.
            b'\x08' if self.column == 0 && self.row > 0 && self.rows[self.row - 1].wraps => {
                (self.row, self.column) = (self.row - 1, self.width - 1);
            }
            b'\x08' => self.column = self.column.saturating_sub(1),
            b'\t' => self.print('\t'),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, intermediates: &[u8], _ignored: bool, action: u8) {
        let parameter = parameters.iter().flatten().next().map_or(0, |&first| usize::from(first));
        match (intermediates, parameter, action) {
            (b"?", 47 | 1047 | 1049, b'h' | b'l') => self.hidden = action == b'h',
            (b"?", 2004, b'h' | b'l') => self.editing = action == b'h',
            ([], ..) if !self.hidden => self.edit(action, parameter),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> Vec<String> {
        lines(text).into_iter().map(|line| line.text).filter(|text| !text.is_empty()).collect()
    }

    #[test]
    fn edits_are_played() {
        assert_eq!(shown("shwo\x08 \x08\x08 \x08ow(b)\x08\x08\x08(b).\r\n"), ["show(b)."]);
        assert_eq!(shown("?- shwo\r\x1b[6G\x1b[Kow(東\r\x1b[11G).\r\n"), ["?- show(東)."]);
        assert_eq!(shown("acxd\x1b[3D\x1b[1@b\x1b[C\x1b[P\r\n"), ["abcd"]);
        assert_eq!(shown("a^H^[[1mb^M\nc^M\n"), ["b", "c"]);
        assert_eq!(shown("a\rb\r"), ["a", "b"]);
    }

    #[test]
    fn titles_and_full_screen_programs_leave_nothing() {
        assert_eq!(
            shown("\x1b]0;title\x07$ vi\r\n\x1b[?1049h?- a.\r\n\x1b[H\x1b[?1049l$ \x1b]cut\nb"),
            ["$ vi", "$", "b"]
        );
        assert_eq!(shown("a\r\n\x1b[H\x1b[2Jb"), ["a", "b"]);
    }

    #[test]
    fn a_wrapped_line_is_edited_as_one() {
        let row = "x".repeat(25);
        let text = format!("| ?- {row}yy\x08\x08\x1b[A\x1b[29Czab\r\nnext");
        let [edited, next, ..] = &lines(&text)[..] else { panic!() };
        assert_eq!((&edited.text, next.number), (&format!("| ?- {}zab", &row[1..]), 2));
    }
}
