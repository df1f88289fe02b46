//! Logs of `script -B`, in which each key stands just before its echo.
//!
//! Typed by hand, `go.` is logged as `ggoo..`. Pasted, the whole line and its Enter come first: `go.\rgo.`

use std::borrow::Cow;

/// What typing follows: Prolog's prompts, and the ends of a shell's.
const PROMPTS: [&str; 7] = ["?- ", "|    ", "|: ", "$ ", "% ", "# ", "> "];
/// A key that answers the question for more, with its echo, and then the echo alone.
const REPLIES: [(&str, &str); 4] =
    [(" ;\x1b[1m;", " \x1b[1m;"), (" ;;", " ;"), (" \r\x1b[1m.", " \x1b[1m."), (" ? aa", " ? a")];

/// What the terminal was sent. Any other recording is left as it is.
pub(super) fn without_keys(text: &str) -> Cow<'_, str> {
    let is_logged_query = |line: &str| {
        let typed = line.split_once("?- ").map_or("", |(_, typed)| typed);
        pasted(typed).is_some_and(|(keys, _)| keys.ends_with('.')) || (typed.contains("..\r") && is_doubled(typed))
    };
    if !text.lines().any(is_logged_query) {
        return text.into();
    }
    let echo = |line: &str| {
        let ends = PROMPTS.iter().filter_map(|prompt| Some(line.find(prompt)? + prompt.len()));
        match ends.min().map(|end| line.split_at(end)) {
            Some((prompt, typed)) if let Some((_, echo)) = pasted(typed) => format!("{prompt}{echo}"),
            Some((prompt, typed)) if is_doubled(typed) => format!("{prompt}{}", undoubled(typed)),
            _ => REPLIES.iter().fold(line.to_owned(), |line, (both, echo)| line.replace(both, echo)),
        }
    };
    text.split_inclusive('\n').map(echo).collect::<String>().into()
}

/// The keys and their echo, where a line was entered at once.
fn pasted(typed: &str) -> Option<(&str, &str)> {
    let (keys, echo) = typed.split_once('\r')?;
    let is_plain = !keys.is_empty() && !keys.contains(char::is_control);
    (is_plain && echo.chars().next() == keys.chars().next()).then_some((keys, echo))
}

fn is_doubled(typed: &str) -> bool {
    let first: Vec<char> = typed.chars().take(4).collect();
    matches!(first[..], [a, b, c, d] if a == b && c == d && !a.is_whitespace())
}

fn undoubled(typed: &str) -> String {
    let (mut characters, mut echo, mut in_code) = (typed.chars().peekable(), String::new(), false);
    while let Some(character) = characters.next() {
        echo.push(character);
        if !in_code {
            characters.next_if(|&next| next == character && !next.is_control());
        }
        // The digits of a cursor movement come only once.
        in_code = character == '\x1b' || (in_code && !character.is_ascii_alphabetic());
    }
    echo
}
