//! How atoms, strings and floats are written so that they read back.

use super::characters::{is_invisible, is_symbol, is_word, starts_name};

pub(super) fn needs_quotes(name: &str) -> bool {
    match name.chars().next() {
        None => true,
        Some(first) if starts_name(first) => !name.chars().all(is_word),
        Some(first) if is_symbol(first) => name == "." || name.starts_with("/*") || !name.chars().all(is_symbol),
        Some(_) => !matches!(name, "[]" | "{}" | "!" | ";"),
    }
}

pub(super) fn in_quotes(text: &str, quote: char) -> String {
    let mut written = String::from(quote);
    for character in text.chars() {
        match character {
            '\x07' => written.push_str(r"\a"),
            '\x08' => written.push_str(r"\b"),
            '\t' => written.push_str(r"\t"),
            '\n' => written.push_str(r"\n"),
            '\x0b' => written.push_str(r"\v"),
            '\x0c' => written.push_str(r"\f"),
            '\r' => written.push_str(r"\r"),
            ' ' => written.push(' '),
            _ if character == quote || character == '\\' => written.extend(['\\', character]),
            _ if is_invisible(character) => written.push_str(&format!(r"\x{:X}\", u32::from(character))),
            _ => written.push(character),
        }
    }
    written.push(quote);
    written
}

/// The shortest digits that read back as the same float, laid out as SWI-Prolog does.
pub(crate) fn format_float(value: f64) -> String {
    let scientific = format!("{value:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return if value.is_nan() { "1.5NaN".into() } else { format!("{:.1}Inf", value.signum()) };
    };
    let with_point = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.0") };
    if value != 0.0 && value.abs() < 1e-4 {
        format!("{}e{exponent}", with_point(digits))
    } else if value.abs() >= 1e15 && value.fract() == 0.0 {
        format!("{}e+{exponent}", with_point(digits))
    } else {
        with_point(&value.to_string())
    }
}

/// `A` to `Z`, then `A1` and so on.
pub(crate) fn variable_letter(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}
