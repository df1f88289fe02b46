//! A search that takes a table of data otherwise than was probably meant.

use indexmap::IndexSet;

use super::calls::{Predicate, data_column, own_clauses, own_rules, passed_to};
use crate::problem::Task;
use crate::problem::conventions::STATE;
use crate::syntax::Diagnostic;
use crate::term::{Atom, Term};

pub(super) fn warnings(task: &Task) -> Vec<Diagnostic> {
    let mut tables = task.machine.program().data().filter(|(_, table)| table.grid_size().is_none()).peekable();
    if tables.peek().is_none() {
        return Vec::new();
    }
    let columns = tables.filter_map(|(name, table)| misread_columns(task, (name, table.arity()), table.end_columns()?));
    let ends = [Some(&task.start), task.conventions.goal_state.as_ref()].into_iter().flatten();
    columns.chain(ends.filter_map(|end| misspelt(task, end))).collect()
}

/// Moves that look the state up in the first column of `table`, where the header says that edges start in another.
fn misread_columns(task: &Task, table: Predicate, [from, to]: [usize; 2]) -> Option<Diagnostic> {
    let program = task.machine.program();
    if from == 0 {
        return None;
    }
    let mut places: IndexSet<_> = passed_to(&task.conventions.moves, &Term::Variable(STATE)).collect();
    let mut done = 0;
    while let Some(&(predicate, position)) = places.get_index(done) {
        done += 1;
        for clause in own_rules(program, predicate) {
            places.extend(passed_to(&clause.body, &clause.head.as_callable()?.1[position]));
        }
    }
    let is_misread = places.contains(&(table, 0)) && !places.contains(&(table, from));
    // Otherwise the states are the rows themselves, as flights may be.
    let is_start_a_node = || data_column(program, table, from).any(|node| node == task.start);
    if !is_misread || !is_start_a_node() {
        return None;
    }

    let (name, mut arguments) = (task.write(&Term::Atom(table.0)), vec!["_"; table.1]);
    (arguments[from], arguments[to]) = ("From", "To");
    let goal = format!("{name}({})", arguments.join(","));
    let message =
        format!("the moves start from column 1 of {name}, but by its header they start from column {}", from + 1);
    let hint =
        format!("columns are read by their place: give --move '{goal}', with Cost in place of a `_` that is one");
    Some(Diagnostic::warning(message).with_hint(hint))
}

/// A start or goal that is neither in the data nor in the rules, but is a slip away from a name in the data.
fn misspelt(task: &Task, end: &Term) -> Option<Diagnostic> {
    let &Term::Atom(typed) = end else { return None };
    let program = task.machine.program();
    let meant = program.misspelt_data_atom(typed.name())?;
    let is_of_moves = |&(name, _): &(Atom, usize)| !matches!(name.name(), "start" | "goal");
    let mut clauses =
        program.user_predicates().into_iter().filter(is_of_moves).flat_map(|own| own_clauses(program, own));
    if clauses.any(|clause| clause.head.subterms().chain(clause.body.subterms()).any(|term| term == end)) {
        return None;
    }
    let warning = Diagnostic::warning(format!("{} is not in the data", task.abridge(end)));
    Some(warning.with_hint(format!("did you mean {}?", task.abridge(&Term::Atom(meant)))))
}
