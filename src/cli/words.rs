//! The words that the shell passed, before they are parsed.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::path::Path;

use clap::Command;

use super::Failure;
use super::arguments::NEED_RULES;
use crate::api::bundled;

/// Puts the words in the form that `grammar` expects, and explains mistakes that it would only reject.
pub(super) fn prepare(words: impl Iterator<Item = OsString>, grammar: &Command) -> Result<Vec<OsString>, Failure> {
    let words: Vec<OsString> = words.collect();
    let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    if let Some(parts) = split_term(&texts) {
        let whole = parts.join(" ");
        let quote = if whole.contains('\'') { '"' } else { '\'' };
        return Err(Failure::bad_input(format!("the shell split `{whole}` into {} words", parts.len()))
            .hint(format!("put it in quotes: {quote}{whole}{quote}")));
    }
    options_last(words.into_iter().map(shield_negative).collect(), grammar)
}

/// Moves any options that come before the command to just after it, where they belong.
fn options_last(mut words: Vec<OsString>, grammar: &Command) -> Result<Vec<OsString>, Failure> {
    let whole = LazyCell::new(|| {
        let mut whole = grammar.clone();
        whole.build();
        whole
    });
    let takes_value = |name: &str| {
        let mut options = whole.get_arguments().chain(whole.get_subcommands().flat_map(Command::get_arguments));
        options.any(|option| option.get_long() == Some(name) && option.get_action().takes_values())
    };
    let (mut place, mut rules) = (1, None);
    let command = loop {
        let Some(word) = words.get(place).map(|word| word.to_string_lossy()) else { return Ok(words) };
        match (word.strip_prefix("--"), grammar.find_subcommand(&*word)) {
            (Some("" | "version"), _) => return Ok(words),
            (Some(option), _) => place += usize::from(takes_value(option)),
            (None, Some(command)) => break command,
            (None, None) if rules.is_none() && !word.starts_with('-') => rules = Some(place),
            (None, None) => return Ok(words),
        }
        place += 1;
    };
    let (name, next) = (command.get_name(), words.get(place + 1).map(|word| word.to_string_lossy()));
    let is_rules = |word: &str| bundled(word).is_some() || Path::new(word).is_file();
    if let Some(late) = next.filter(|next| rules.is_none() && NEED_RULES.contains(&name) && is_rules(next)) {
        return Err(Failure::bad_input("the rules come before the command").hint(format!("kdsearch {late} {name} ...")));
    }
    let first = 1 + usize::from(rules.is_some());
    if let Some(rules) = rules {
        words[1..=rules].rotate_right(1);
    }
    words[first..=place].rotate_right(1);
    Ok(words)
}

/// No option starts with a digit or a bracket. A leading space, which every reader of values skips, tells clap so.
fn shield_negative(word: OsString) -> OsString {
    match word.as_encoded_bytes() {
        [b'-', b'0'..=b'9' | b'(', ..] => [OsString::from(" "), word].into_iter().collect(),
        _ => word,
    }
}

/// The first run of several words whose brackets close only at its end.
fn split_term<Word: AsRef<str>>(words: &[Word]) -> Option<&[Word]> {
    let first = words.iter().position(|word| open_brackets(word.as_ref()) > 0)?;
    let mut depth = 0;
    let length = words[first..].iter().position(|word| {
        depth += open_brackets(word.as_ref());
        depth == 0
    })?;
    Some(&words[first..=first + length])
}

/// Opening less closing brackets, outside quotes.
fn open_brackets(word: &str) -> isize {
    let (mut depth, mut quote) = (0, None);
    for character in word.chars() {
        match (quote, character) {
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    depth
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_list_is_found_and_whole_terms_are_not() {
        assert_eq!(split_term(&["path", "[[1,", "2],", "[]]", "[3,", "4]"]), Some(&["[[1,", "2],", "[]]"][..]));
        assert_eq!(split_term(&["path", "[1,2]", "f(a, b)"]), None);
        assert_eq!(split_term(&["path", "'('", "')'"]), None);
        assert_eq!(split_term(&["path", "[1,2", "[3,4]"]), None);
    }
}
