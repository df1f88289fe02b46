//! The words that the shell passed, before they are parsed.

use std::ffi::OsString;

use super::Failure;

/// Keeps values such as `-3,4` from being taken for options, and refuses a term that the shell split.
pub(super) fn prepare(words: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, Failure> {
    let words: Vec<OsString> = words.collect();
    let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    if let Some(parts) = split_term(&texts) {
        let whole = parts.join(" ");
        let quote = if whole.contains('\'') { '"' } else { '\'' };
        return Err(Failure::bad_input(format!("the shell split `{whole}` into {} words", parts.len()))
            .hint(format!("put it in quotes: {quote}{whole}{quote}")));
    }
    Ok(words.into_iter().map(shield_negative).collect())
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
