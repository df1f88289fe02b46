//! The files of `rules/`, inside the binary.

use crate::engine::{Program, Resolved, Scope};
use crate::syntax::Diagnostic;
use crate::term::{Atom, Term};

macro_rules! bundle {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../rules/", $name, ".rules")))),*] };
}

/// Each name with its text, whose first line says what it is.
pub(crate) const BUNDLED: &[(&str, &str)] = bundle! {
    "knight8x8"
    "knight8x8_from0"
    "knight4x4"
    "knight4x4_facts"
    "knight_any"
    "knight_heuristic"
    "knight_exact"
    "puzzle8"
    "puzzle15"
    "pancakes"
    "topspin"
    "cube2"
    "cube3"
    "hanoi"
    "jugs"
    "river"
    "roads"
    "maze"
    "octile"
    "graph"
    "sokoban"
};

/// The text of `name` or `name.rules`.
pub(crate) fn bundled(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix(".rules").unwrap_or(name);
    BUNDLED.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// The bundled name that `name` may be a slip for.
pub(crate) fn nearest_bundled(name: &str) -> Option<&'static str> {
    crate::spelling::nearest(name, BUNDLED.iter().map(|entry| entry.0))
}

/// Says what to pass, where the bundled rules of this name need data that `program` lacks. Data that may not suit them
/// gets a warning.
pub(super) fn require_data(name: &str, program: &Program) -> Result<Option<Diagnostic>, Diagnostic> {
    let has_facts = |predicate: &str, arity| matches!(program.resolve(Scope::User, Atom::new(predicate), arity), Resolved::Predicate(facts) if facts.clause_count() > 0);
    let name = name.strip_suffix(".rules").unwrap_or(name);
    let (needed, example) = match name {
        "maze" if !has_facts("cell", 3) => ("a grid", "--grid maze.txt path"),
        "octile" if !has_facts("cell", 3) => ("a grid", "--grid arena.map path 1-7 47-46"),
        "sokoban" if !has_facts("cell", 3) => ("a grid", "--grid level.txt path"),
        "graph" if !has_facts("edge", 2) && !has_facts("edge", 3) => {
            ("facts called `edge`, with the columns From, To and perhaps Cost", "--facts edge=roads.csv path FROM TO")
        }
        "maze" => return Ok(other_walls(program)),
        _ => return Ok(None),
    };
    Err(Diagnostic::error(format!("the rules `{name}` need {needed}")).with_hint(format!("kdsearch {name} {example}")))
}

/// A maze that has no `#`, but a sign that may be meant as a wall.
fn other_walls(program: &Program) -> Option<Diagnostic> {
    let (_, grid) = program.data().find(|(_, table)| table.grid_size().is_some())?;
    let signs = || (0..grid.len()).map(|cell| Term::from(grid.get(cell, 2)));
    let (wall, floors) = (Term::atom("#"), ["S", "E", ".", " ", ""].map(Term::atom));
    if signs().any(|sign| sign == wall) || signs().all(|sign| floors.contains(&sign)) {
        return None;
    }
    let warning = Diagnostic::warning(format!("{} has no `#`, so the maze has no walls", grid.origin()));
    Some(
        warning
            .with_hint("every other sign is floor; `kdsearch bundled maze` prints the rules, to change that in a copy"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_the_folder_is_bundled() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap() {
            let name = entry.unwrap().file_name();
            assert!(bundled(name.to_str().unwrap()).is_some(), "{name:?} is not in the list");
        }
    }
}
