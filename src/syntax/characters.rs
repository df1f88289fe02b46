//! The classes of characters, on which the reader and the writer must agree.

/// White space, with the invisible marks that come along when text is pasted from a page.
#[inline]
pub(super) fn is_layout(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// Continues a name or a variable.
#[inline]
pub(super) fn is_word(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || character == '_'
    } else {
        unicode_ident::is_xid_continue(character)
    }
}

#[inline]
pub(super) fn starts_variable(character: char) -> bool {
    character == '_' || (character.is_uppercase() && is_word(character))
}

/// Letters that have no case, as in 東京, start a name.
#[inline]
pub(super) fn starts_name(character: char) -> bool {
    unicode_ident::is_xid_start(character) && !character.is_uppercase()
}

/// Makes up names such as `=..` and `→`.
#[inline]
pub(super) fn is_symbol(character: char) -> bool {
    match character {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' | ':' | '.' | '?' | '@' | '#' | '&' | '$' => true,
        '\0'..='\x7f' => false,
        _ => !(is_word(character) || is_invisible(character) || is_curly_quote(character)),
    }
}

/// What a word processor makes of `'` and `"`.
pub(super) fn is_curly_quote(character: char) -> bool {
    matches!(character, '\u{2018}'..='\u{201f}')
}

/// Cannot be seen, or changes how a terminal shows the text around it.
pub(super) fn is_invisible(character: char) -> bool {
    character.is_control()
        || is_layout(character)
        || matches!(character, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}
