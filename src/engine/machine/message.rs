//! Error terms, put in words.

use crate::engine::database::Program;
use crate::engine::library::{self, Kind};
use crate::engine::load::OUT_OF_BOUNDS;
use crate::engine::unsupported;
use crate::syntax::{self, WriteOptions};
use crate::term::arithmetic::Binary;
use crate::term::{Atom, Term};

const MAX_TERM_CHARACTERS: usize = 120;

/// The first argument of `error(Formal, Context)`.
pub(super) fn formal(ball: &Term) -> Option<&Term> {
    match ball.as_callable()? {
        (name, [formal, _]) if name.name() == "error" => Some(formal),
        _ => None,
    }
}

fn parts(ball: &Term) -> Option<(&'static str, &[Term])> {
    formal(ball)?.as_callable().map(|(kind, arguments)| (kind.name(), arguments))
}

fn word(term: &Term) -> &str {
    match term {
        Term::Atom(name) => name.name(),
        Term::Text(text) => text,
        _ => "",
    }
}

/// The text in `error(Formal, context(Predicate, Text))`.
fn remark(ball: &Term) -> &str {
    match ball.as_callable().and_then(|(_, parts)| parts.last()?.as_callable()) {
        Some((_, [_, text])) => word(text),
        _ => "",
    }
}

fn as_indicator(term: &Term) -> Option<(Atom, usize)> {
    match term.as_callable()? {
        (Atom::COLON, [_, inner]) => as_indicator(inner),
        (Atom::SLASH, &[Term::Atom(name), Term::Integer(arity)]) => Some((name, usize::try_from(arity).ok()?)),
        _ => None,
    }
}

pub(super) fn is_about_unknown(ball: &Term) -> bool {
    matches!(parts(ball), Some(("existence_error", [kind, _])) if word(kind) == "procedure")
}

/// What went wrong and, where there is one, a hint.
pub(super) fn describe(program: &Program, ball: &Term) -> (String, Option<String>) {
    let show = |term| syntax::write_abridged(term, &program.operators, WriteOptions::QUOTED, MAX_TERM_CHARACTERS);
    let spaced = |term| word(term).replace('_', " ");
    let hinted = |text: &str, hint: &str| (text.to_owned(), Some(hint.to_owned()));
    let text = match parts(ball).unwrap_or_default() {
        ("instantiation_error", []) => {
            let hint = "a variable gets its value from the call or from a goal before it; \
                        check its spelling and the order of the goals";
            return hinted("instantiation error: an argument is unbound", hint);
        }
        ("type_error", [kind, culprit]) if word(kind) == "evaluable" => return not_evaluable(culprit, &show(culprit)),
        ("type_error", [kind, _]) if word(kind) == "free_of_attvar" => {
            let text = "a tabled call or its answer holds a variable on which a goal or a constraint waits";
            return hinted(text, "bind the variable first, or state the constraint after the call");
        }
        ("permission_error", [_, kind, predicate]) if word(kind) == "incomplete_table" => {
            let text =
                format!("the answers of {} are collected while they still depend on the result", show(predicate));
            return hinted(&text, "to keep the best answer of a recursion, use a mode, as in `:- table cost(_, min).`");
        }
        ("existence_error", [kind, _]) if word(kind) == "labeling" => {
            let text = "an answer leaves constraints open on a variable that has no bounds";
            return hinted(text, "bound it with in/2, so that label/1 can tell whether they have a solution");
        }
        ("existence_error", [kind, goal]) if word(kind) == "matching_rule" => {
            format!("no rule matches {}", show(goal))
        }
        ("type_error", [kind, culprit]) if word(kind) == "[]" => {
            format!("type error: {} is not a number", show(culprit))
        }
        ("type_error", [kind, culprit]) if matches!(word(kind), "integer" | "number") && is_expression(culprit) => {
            let text = format!("type error: expected {}, found {}", spaced(kind), show(culprit));
            return hinted(
                &text,
                "only `is` and the comparisons work out arithmetic; `=` and other goals leave it as it is",
            );
        }
        ("type_error", [kind, culprit]) => format!("type error: expected {}, found {}", spaced(kind), show(culprit)),
        ("domain_error", [kind, found])
            if let Some((name, [expected])) = kind.as_callable()
                && name.name() == "row_arity" =>
        {
            format!("{}: this row has {} fields, not {}", remark(ball), show(found), show(expected))
        }
        ("domain_error", [kind, option]) if word(kind) == "supported_table_option" => {
            let text = format!("tables cannot be {}", show(option));
            return hinted(&text, "declare a plain table, and call abolish_all_tables/0 when its facts have changed");
        }
        ("domain_error", [kind, culprit]) => {
            format!("domain error: expected {}, found {}", spaced(kind), show(culprit))
        }
        ("existence_error", [kind, culprit]) => match (word(kind), as_indicator(culprit)) {
            ("procedure", Some((name, arity))) => return unknown(program, name, arity),
            ("source_sink", _) => return missing_file(program, culprit, &show(culprit)),
            _ => format!("there is no {} {}", spaced(kind), show(culprit)),
        },
        ("permission_error", [_, kind, file]) if word(kind) == OUT_OF_BOUNDS => {
            let folders = match program.confinement {
                Some(_) => "its own folder",
                None => "the folder of the rules or the current folder",
            };
            let text = format!("no permission to open {}: a program reads only files beneath {folders}", show(file));
            return hinted(&text, "copy the file there under a name that is not hidden, or pass it on standard input");
        }
        ("permission_error", [action, _, file]) if word(action) == "write" => {
            let text = format!("no permission to open {}: a program cannot write files", show(file));
            return hinted(&text, "write to standard output, and redirect that");
        }
        ("permission_error", [action, kind, culprit]) => {
            let text = format!("no permission to {} {} {}", spaced(action), spaced(kind), show(culprit));
            let is_own = as_indicator(culprit).is_some_and(|(name, arity)| program.defines(name, arity));
            return (
                text,
                is_own.then(|| {
                    format!("to change it while running, declare `:- dynamic {}.` before its clauses", show(culprit))
                }),
            );
        }
        ("evaluation_error", [what]) => match word(what) {
            "zero_divisor" => "division by zero".to_owned(),
            "int_overflow" => {
                return hinted("integer overflow", "integers have 64 bits; use floats, or `mod`, for larger values");
            }
            "undefined" => "the arithmetic result is undefined".to_owned(),
            _ => spaced(what),
        },
        ("representation_error", [what]) if word(what) == "acyclic_term" => {
            return hinted(
                "a term is cyclic",
                "a variable was unified with a term that holds it, as in `X = f(X)` or `N = N + 1`",
            );
        }
        ("representation_error", [what]) => format!("beyond what can be represented: {}", spaced(what)),
        ("resource_error", [what]) => format!("resource error: too much {}", spaced(what)),
        ("syntax_error", [what]) => format!("syntax error: {}", spaced(what)),
        ("format", [what]) => format!("format: {}", word(what)),
        ("format_argument_type", [directive, culprit]) => {
            format!("format: ~{} cannot take {}", word(directive), show(culprit))
        }
        ("system_error", [what]) => word(what).to_owned(),
        _ if word(ball) == "$aborted" => "the program called abort/0".to_owned(),
        _ => format!("unhandled exception: {}", show(ball)),
    };
    (text, None)
}

fn is_expression(term: &Term) -> bool {
    matches!(term.as_callable(), Some((name, [_, _])) if Binary::named(name).is_some())
}

fn not_evaluable(culprit: &Term, shown: &str) -> (String, Option<String>) {
    let Some((name, 0)) = as_indicator(culprit) else {
        return (format!("type error: {shown} is not an arithmetic function"), None);
    };
    let name = name.name();
    if syntax::parse_number(name).is_some() {
        let hint = "quotes make an atom: leave them out, or convert it with atom_number/2";
        return (format!("type error: the atom '{name}' is not a number"), Some(hint.to_owned()));
    }
    let mut hint =
        "arithmetic takes numbers; compare other terms with ==, \\== or @<, and unify them with =".to_owned();
    let mut letters = name.chars();
    if let Some(first) = letters.next().filter(|first| first.is_lowercase()) {
        hint += &format!("; a variable starts with a capital, as in {}{}", first.to_uppercase(), letters.as_str());
    }
    (format!("type error: the atom {name} is not a number"), Some(hint))
}

fn unknown(program: &Program, name: Atom, arity: usize) -> (String, Option<String>) {
    let indicator = program.indicator(name, arity);
    if let Some(module) = program.module_of(name, arity).map(Atom::name) {
        let hint =
            format!("it is in the module {module}: export and import it, or call it as {module}:{}", name.name());
        return (format!("unknown procedure {indicator}"), Some(hint));
    }
    if let Some(omission) = unsupported::predicate(name.name(), arity) {
        return (format!("{indicator} is not available: {}", omission.reason), Some(omission.way_round.to_owned()));
    }
    if let Some(Kind::Optional(library)) = library::find(name, arity).map(|predicate| predicate.kind) {
        let hint = format!("define it or, for the library's, add `:- use_module(library({library})).`");
        return (format!("unknown procedure {indicator}"), Some(hint));
    }
    if matches!((name.name(), arity), (":-" | "-->" | "=>", 2)) {
        let hint = "put it in a file and load that with `consult('file.pl').`, or type `[user].` and then the rule";
        return ("a rule stands where a goal is expected".to_owned(), Some(hint.to_owned()));
    }
    if let Some(hint) = shell_habit(name.name(), arity) {
        return (format!("unknown procedure {indicator}"), Some(hint.to_owned()));
    }
    let hint = match program.nearest(name, arity) {
        _ if matches!((name.name(), arity), ("cell", 3) | ("grid_size", 2)) => "`--grid FILE` defines it".into(),
        Some(nearest) => format!("did you mean {nearest}?"),
        None => format!("if its clauses are to be asserted later, declare `:- dynamic {indicator}.`"),
    };
    (format!("unknown procedure {indicator}"), Some(hint))
}

/// What to do in place of a command that a shell or another prompt would know.
fn shell_habit(name: &str, arity: usize) -> Option<&'static str> {
    Some(match (name, arity) {
        ("exit" | "quit" | "bye" | "q" | "logout", 0) => "`halt.` or Ctrl-D leaves the prompt",
        ("ls" | "dir" | "pwd" | "cd" | "clear" | "cls", 0) | ("ls" | "cd" | "cat", 1) => {
            "this prompt runs no commands of the shell; `listing.` shows the clauses that are loaded"
        }
        ("edit", 0 | 1) => "edit the file in another window, and then `make.` loads it again",
        ("load" | "import", 1) => "`consult('file.pl').` loads a file",
        _ => return None,
    })
}

fn missing_file(program: &Program, file: &Term, shown: &str) -> (String, Option<String>) {
    if let Some((_, [library])) = file.as_callable() {
        let omission = unsupported::library(library);
        return (format!("{shown} is not available: {}", omission.reason), Some(omission.way_round.to_owned()));
    }
    let similar = crate::engine::load::similar_file(program, word(file));
    (
        format!("there is no file {shown}"),
        similar.map(|name| format!("did you mean '{name}'? Upper and lower case differ")),
    )
}
