//! Counts and sizes, as people read them.

/// `1,234,567`.
pub(crate) fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 move`, `2,000 moves`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// In the units that `--max-memory` takes.
pub(crate) fn bytes(bytes: usize) -> String {
    let power = (bytes.max(1).ilog(1024) as usize).clamp(1, 4);
    let size = bytes as f64 / 1024_f64.powi(power as i32);
    format!("{size:.*} {}", usize::from(size < 10.0), ["KB", "MB", "GB", "TB"][power - 1])
}
