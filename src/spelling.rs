//! Which name a mistyped one may stand for. Every "did you mean" is decided here.

/// No name is taken for another after more slips than this, however long it is.
const MOST_SLIPS: usize = 3;

/// The letters that must be added, dropped, changed or swapped to turn `typed` into `name`, where they are few enough
/// to be slips: one in four. Upper and lower case count as the same.
pub(crate) fn slips(typed: &str, name: &str) -> Option<usize> {
    let length = typed.chars().count();
    if length.abs_diff(name.chars().count()) > MOST_SLIPS {
        return None;
    }
    let slips = strsim::osa_distance(&typed.to_lowercase(), &name.to_lowercase());
    let is_plausible = slips <= length.div_ceil(4).min(MOST_SLIPS) && slips < length;
    (slips == 0 || is_plausible).then_some(slips)
}

/// The one of `names` that `typed` most likely stands for.
pub(crate) fn nearest<Name: AsRef<str> + Ord>(typed: &str, names: impl IntoIterator<Item = Name>) -> Option<Name> {
    let plausible = names.into_iter().filter_map(|name| Some((slips(typed, name.as_ref())?, name)));
    plausible.min().map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_found_and_another_word_is_not() {
        let names = ["hanoi", "jugs", "puzzle15", "puzzle8", "x"];
        for (typed, meant) in [("Hanoi", "hanoi"), ("hnaoi", "hanoi"), ("jug", "jugs"), ("puzle8", "puzzle8")] {
            assert_eq!(nearest(typed, names), Some(meant));
        }
        for typed in ["", "y", "maze", "pancakes"] {
            assert_eq!(nearest(typed, names), None, "{typed}");
        }
    }
}
