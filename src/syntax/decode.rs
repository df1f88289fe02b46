//! Bytes, as editors save them, to text with `\n` at the ends of lines.

use std::fmt;

/// Why a file is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecodeError {
    Binary,
    Document(&'static str),
    BrokenUtf16,
    Utf32,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => write!(formatter, "it is not text: it holds zero bytes"),
            Self::Document(kind) => write!(formatter, "it is {kind}; save it as plain text"),
            Self::BrokenUtf16 => write!(formatter, "it is UTF-16, but damaged or cut short; save it as UTF-8"),
            Self::Utf32 => write!(formatter, "it is UTF-32; save it as UTF-8"),
        }
    }
}

impl std::error::Error for DecodeError {}

/// Reads UTF-8, UTF-16 and Windows-1252, with or without a byte-order mark, and with any of the three line ends.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let text = decode_characters(bytes)?;
    if text.contains('\0') {
        return Err(DecodeError::Binary);
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// As [`decode`], but control characters stay as they are.
pub(crate) fn decode_characters(bytes: &[u8]) -> Result<String, DecodeError> {
    Ok(match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(DecodeError::Utf32),
        [b'P', b'K', 3, 4, ..] => return Err(DecodeError::Document("a Word document or a zip archive")),
        [b'{', b'\\', b'r', b't', b'f', ..] => return Err(DecodeError::Document("rich text (RTF)")),
        [b'%', b'P', b'D', b'F', b'-', b'1' | b'2', b'.', ..] => return Err(DecodeError::Document("a PDF")),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        // Without a mark, UTF-16 gives itself away by the zero halves of its first characters.
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => utf8_or_windows(rest),
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, []) = bytes.as_chunks() else { return Err(DecodeError::BrokenUtf16) };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| DecodeError::BrokenUtf16)
}

/// Decides line by line, since a file that has been through two editors may hold both.
fn utf8_or_windows(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        match str::from_utf8(line) {
            Ok(line) => text.push_str(line),
            Err(_) => text.extend(line.iter().copied().map(windows_1252)),
        }
    }
    text
}

/// Windows-1252 is Latin-1 but for these 32 bytes.
fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "% café ‘€’\nmove(1, 2).\n";

    fn wide(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        for line_end in ["\n", "\r\n", "\r"] {
            for mark in ["", "\u{feff}"] {
                let text = format!("{mark}{}", CLEAN.replace('\n', line_end));
                for bytes in [wide(&text, u16::to_le_bytes), wide(&text, u16::to_be_bytes), text.into_bytes()] {
                    assert_eq!(decode(&bytes).as_deref(), Ok(CLEAN));
                }
            }
        }
        assert_eq!(decode(b"% caf\xe9 \x91\x80\x92\r\nmove(1, 2).\r\n").as_deref(), Ok(CLEAN));
    }

    #[test]
    fn a_windows_line_leaves_the_utf8_lines_whole() {
        assert_eq!(decode(b"% caf\xe9 \x9f\nk\xc3\xb6ln.").as_deref(), Ok("% café Ÿ\nköln."));
    }

    #[test]
    fn what_is_not_text_is_named() {
        assert_eq!(decode(b"\x7fELF\x02\x01\x01\0\0"), Err(DecodeError::Binary));
        assert_eq!(decode(b"\xff\xfea\0b"), Err(DecodeError::BrokenUtf16));
        assert_eq!(decode(b"\xff\xfe\0\0a\0\0\0"), Err(DecodeError::Utf32));
        assert_eq!(decode(br"{\rtf1\ansi move(1, 2).}"), Err(DecodeError::Document("rich text (RTF)")));
    }
}
