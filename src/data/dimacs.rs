//! Graphs in the format of the DIMACS challenges.
//!
//! ```text
//! c a comment
//! p sp 3 2        three nodes and two arcs
//! a 1 2 40        an arc from 1 to 2, of weight 40
//! ```
//!
//! The nodes of a file of coordinates, `v Node X Y`, and the edges `e From To` are read in the same way.

use super::relation::Fields;
use super::table::no_rows;
use super::text::{Text, quoted};
use super::{Relation, Scalar};
use crate::syntax::Diagnostic;

/// Whether the first line that is no comment states a problem or, in a `.gr` file, an arc.
pub(super) fn is_dimacs(text: &Text) -> bool {
    let mut lines = text.lines().map(|(_, line)| line.split_whitespace());
    let first = lines.find(|words| !matches!(words.clone().next(), None | Some("c")));
    match first.into_iter().flatten().take(6).collect::<Vec<_>>()[..] {
        ["p", "sp" | "edge" | "aux", .., count] => count.parse::<u64>().is_ok(),
        ["p" | "a", ..] => text.has_extension(&["gr"]),
        _ => false,
    }
}

pub(super) fn read(text: &Text, warnings: &mut Vec<Diagnostic>) -> Result<Relation, Diagnostic> {
    let (mut fields, mut arity, mut promised) = (Fields::new(text.name), None, None);
    for (offset, line) in text.lines() {
        let mut words = line.split_ascii_whitespace();
        let (wanted, form) = match words.next() {
            None | Some("c") => continue,
            Some("p") => {
                promised = words.last().and_then(|count| count.parse::<usize>().ok()).map(|count| (offset, count));
                continue;
            }
            Some("a") => (3, "a FROM TO WEIGHT"),
            Some("v") => (3, "v NODE X Y"),
            Some("e") => (2, "e FROM TO"),
            Some(other) => {
                return Err(text.error(offset, format!("a DIMACS line starts with c, p or a, not {}", quoted(other))));
            }
        };
        let start = fields.len();
        for word in words {
            fields
                .push(number(word).ok_or_else(|| text.error(offset, format!("{} is not a number", quoted(word))))?)?;
        }
        if fields.len() - start != wanted {
            return Err(text.error(offset, format!("expected `{form}`")));
        }
        if *arity.get_or_insert(wanted) != wanted {
            return Err(text.error(offset, "this line is of another kind than those above"));
        }
    }
    let relation = Relation::table(fields, arity.ok_or_else(|| no_rows(text.name))?);
    if let Some((offset, count)) = promised.filter(|&(_, count)| count != relation.len()) {
        let warning = text.warning(offset, format!("this line counts {count}, but the file has {}", relation.len()));
        warnings.push(if count > relation.len() { warning.with_hint("was the file cut short?") } else { warning });
    }
    Ok(relation)
}

fn number(word: &str) -> Option<Scalar> {
    let float = || word.parse::<f64>().ok().filter(|value| value.is_finite());
    word.parse().ok().map(Scalar::Integer).or_else(|| Some(Scalar::Float(float()?.to_bits())))
}
