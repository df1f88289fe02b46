//! Tells what a program printed from what the Prolog system said meanwhile.

/// Lines of GNU Prolog, SWI-Prolog and kdsearch that start with one of these are the system's own.
const STARTS: &[&str] = &[
    "%",
    "warning: ",
    "error: ",
    "Warning:",
    "ERROR:",
    "compilation failed",
    "Correct to: ",
    "Please answer 'y' or 'n'",
    "{trace}",
    "{debug}",
    "Script done",
];

/// Cleans the lines of one response, which must be given in order.
#[derive(Default)]
pub(super) struct Filter {
    in_message: bool,
}

impl Filter {
    /// The program's part of a line, unless that is blank.
    pub(super) fn keep(&mut self, line: &str) -> Option<String> {
        // The prompt for input, and the echo of its end.
        let line = line.replace("|:", "").replace("^D", "");
        let trimmed = line.trim();
        let starts_message = ["warning: ", "error: "].iter().any(|start| line.starts_with(start));
        self.in_message = starts_message || (self.in_message && continues_message(trimmed));
        let is_message = self.in_message
            || STARTS.iter().any(|start| trimmed.starts_with(start))
            || trimmed.contains("(h for help) ?")
            || is_from_debugger(trimmed)
            || is_from_compiler(trimmed);
        // GNU Prolog starts compiling wherever the program left the line.
        let kept =
            line.rfind("compiling ").filter(|_| line.ends_with(" for byte code...")).map_or(&*line, |at| &line[..at]);
        (!is_message && !kept.trim().is_empty()).then(|| kept.trim_end().to_owned())
    }
}

/// What a program printed, in the form in which it is compared.
pub(super) fn printed_lines(text: &str) -> Vec<String> {
    let mut filter = Filter::default();
    super::screen::lines(&format!("{text}\n")).iter().filter_map(|line| filter.keep(&line.text)).collect()
}

/// The source line, place and hint under one of our own messages.
fn continues_message(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|digit: char| digit.is_ascii_digit()).trim_start();
    unnumbered.starts_with('|') || ["--> ", "= help: ", "help: ", "note: "].iter().any(|start| line.starts_with(start))
}

/// `1    1  Call: edge(b,_23) ?` and `Exit: (10) edge(b, d) ? creep`
fn is_from_debugger(line: &str) -> bool {
    let Some((before, after)) = line.split_once(": ") else { return false };
    let mut words = before.split_whitespace().rev();
    let is_port = matches!(words.next(), Some("Call" | "Exit" | "Redo" | "Fail" | "Exception"));
    let numbers = words.filter(|word| word.parse::<u64>().is_ok()).count();
    is_port
        && (numbers == 2
            || after.strip_prefix('(').is_some_and(|depth| depth.starts_with(char::is_numeric) && depth.contains(") ")))
}

/// GNU Prolog's reports on a file.
fn is_from_compiler(line: &str) -> bool {
    let is_placed = line.split_once(':').is_some_and(|(_, place)| place.starts_with(char::is_numeric));
    let complains = [": warning: ", " error: ", ": previous definition"].iter().any(|words| line.contains(words));
    (is_placed && complains)
        || (line.contains(" compiled, ") && line.contains(" lines read"))
        || line.strip_suffix(" error(s)").is_some_and(|count| count.parse::<u64>().is_ok())
}
