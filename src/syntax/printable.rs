//! Text from outside, made safe to show: a file's name, a line of a batch, a message that quotes either.

use std::borrow::Cow;

/// On one line, with each character that a terminal would act on written as Prolog escapes it.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escaping(text, is_active)
}

/// The same, but with its lines and tabs.
pub(crate) fn printable_lines(text: &str) -> Cow<'_, str> {
    escaping(text, |character| is_active(character) && !matches!(character, '\n' | '\t'))
}

/// Controls, the marks that turn or break a line, and the two that XML cannot hold.
fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn escaping(text: &str, is_escaped: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_escaped) {
        return text.into();
    }
    let shown =
        |character| if is_escaped(character) { format!("\\x{:X}\\", u32::from(character)) } else { character.into() };
    text.chars().map(shown).collect::<String>().into()
}
