//! Directives, operators, flags, clocks and the random seed.

use std::time::Duration;

use web_time::Instant;

use super::{Builtin, effect, pure};
use crate::engine::cell::Cell;
use crate::engine::database::OnUnknown;
use crate::engine::machine::{cpu_seconds, epoch_seconds, wall_seconds};
use crate::engine::signal::{self, Step};
use crate::engine::{Machine, library};
use crate::syntax::{DoubleQuotes, OperatorKind};
use crate::term::{Atom, Term};

pub(super) static BUILTINS: &[Builtin] = &[
    effect("use_library_", 1, use_library),
    effect("make", 0, Machine::reload_changed),
    effect("defer_", 1, defer),
    effect("check_style_", 2, check_style),
    effect("define_operator_", 3, define_operator),
    pure("operators_", 1, operators),
    effect("set_flag_", 2, set_flag),
    pure("flags_", 1, flags),
    effect("clocks_", 1, clocks),
    effect("sleep", 1, sleep),
    effect("seed_", 1, seed),
];

const DOUBLE_QUOTES: [(&str, DoubleQuotes); 4] = [
    ("codes", DoubleQuotes::Codes),
    ("chars", DoubleQuotes::Chars),
    ("atom", DoubleQuotes::Atom),
    ("string", DoubleQuotes::Text),
];

const ON_UNKNOWN: [(&str, OnUnknown); 3] =
    [("error", OnUnknown::Error), ("warning", OnUnknown::Warning), ("fail", OnUnknown::Fail)];

/// Fails unless the name is that of an optional library.
fn use_library(machine: &mut Machine) -> Step {
    let Some(name) = library::optional(&machine.atomic(machine.arguments::<1>()[0])?) else { return Ok(false) };
    if !machine.program.libraries.contains(&name) {
        machine.program.libraries.push(name);
        library::define_operators(name, &mut machine.program.operators);
    }
    Ok(true)
}

/// Keeps a goal for the end of the text being loaded, and fails if there is none.
fn defer(machine: &mut Machine) -> Step {
    let goal = machine.heap.record(&[machine.registers[0]])?;
    Ok(machine.loading.open.last_mut().map(|open| open.initializations.push((goal, open.directive.clone()))).is_some())
}

fn check_style(machine: &mut Machine) -> Step {
    let [style, warns] = machine.arguments();
    match (machine.atom(style)?.name(), machine.loading.open.last_mut()) {
        ("singleton", Some(open)) => open.warns_of_singletons = warns == Cell::TRUE,
        ("discontiguous", Some(open)) => open.warns_of_scattering = warns == Cell::TRUE,
        _ => {}
    }
    Ok(true)
}

fn define_operator(machine: &mut Machine) -> Step {
    let [priority, kind, name] = machine.arguments();
    let level = u16::try_from(machine.integer(priority)?).ok().filter(|&level| level <= 1200);
    let level = level.ok_or_else(|| machine.heap.out_of_domain("operator_priority", priority))?;
    let specifier = OperatorKind::from_name(machine.atom(kind)?.name());
    let specifier = specifier.ok_or_else(|| machine.heap.out_of_domain("operator_specifier", kind))?;
    match machine.atom(name)? {
        Atom::COMMA => Err(signal::forbidden("modify", "operator", Term::Atom(Atom::COMMA))),
        Atom::BAR if (1..=1000).contains(&level) => Err(signal::forbidden("create", "operator", Term::Atom(Atom::BAR))),
        name => {
            machine.program.operators.define(level, specifier, name);
            Ok(true)
        }
    }
}

fn operators(machine: &mut Machine) -> Step {
    let describe = |(priority, kind, name): (u16, OperatorKind, Atom)| {
        Term::compound(Atom::new("op"), [Term::Integer(priority.into()), Term::atom(kind.name()), Term::Atom(name)])
    };
    let list = Term::list(machine.program.operators.iter().map(describe).collect::<Vec<_>>());
    machine.unify_term(machine.registers[0], &list)
}

/// Flags that would change the answers are refused. The rest, which tune another system, are accepted.
fn set_flag(machine: &mut Machine) -> Step {
    let [flag, value] = machine.arguments();
    let word = value.as_atom().map_or("", Atom::name);
    let quotes = DOUBLE_QUOTES.iter().find(|(name, _)| *name == word);
    match (machine.atom(flag)?.name(), word, quotes) {
        ("double_quotes", _, Some(&(_, quotes))) => machine.program.operators.double_quotes = quotes,
        ("unknown", ..) if let Some(&(_, action)) = ON_UNKNOWN.iter().find(|(name, _)| *name == word) => {
            machine.program.on_unknown = action;
        }
        ("occurs_check" | "prefer_rationals", "false", _) => {}
        ("double_quotes" | "unknown" | "occurs_check" | "prefer_rationals", ..) => {
            return Err(machine.heap.blame(value, |value| signal::out_of_domain(flag.name().name(), value)));
        }
        _ => {}
    }
    Ok(true)
}

fn flags(machine: &mut Machine) -> Step {
    let program = &machine.program;
    let quotes = DOUBLE_QUOTES.iter().find(|(_, quotes)| *quotes == program.operators.double_quotes);
    let on_unknown = ON_UNKNOWN.iter().find(|(_, action)| *action == program.on_unknown);
    let flags = [
        ("bounded", Term::Atom(Atom::TRUE)),
        ("max_integer", Term::Integer(i64::MAX)),
        ("min_integer", Term::Integer(i64::MIN)),
        ("occurs_check", Term::Atom(Atom::FALSE)),
        ("double_quotes", Term::atom(quotes.map_or("string", |(name, _)| name))),
        ("unknown", Term::atom(on_unknown.map_or("error", |(name, _)| name))),
        ("integer_rounding_function", Term::atom("toward_zero")),
        ("max_arity", Term::atom("unbounded")),
        ("char_conversion", Term::Atom(Atom::FALSE)),
        ("debug", Term::Atom(if machine.debugger.is_on { Atom::TRUE } else { Atom::FALSE })),
        ("iso", Term::Atom(Atom::FALSE)),
        ("argv", Term::NIL),
    ];
    let list = Term::list(flags.map(|(name, value)| Term::compound(Atom::MINUS, [Term::atom(name), value])));
    machine.unify_term(machine.registers[0], &list)
}

/// `[CpuSeconds, WallSeconds, EpochSeconds, Inferences, Bytes]`.
fn clocks(machine: &mut Machine) -> Step {
    let seconds = [cpu_seconds(), wall_seconds(), epoch_seconds()].map(Term::Float);
    let counts = [machine.meter.inferences(), machine.bytes() as i64].map(Term::Integer);
    machine.unify_term(machine.registers[0], &Term::list(seconds.into_iter().chain(counts)))
}

fn sleep(machine: &mut Machine) -> Step {
    const NAP: Duration = Duration::from_millis(20);
    let [seconds] = machine.arguments();
    let seconds = machine.heap.as_number(seconds).ok_or_else(|| machine.heap.wrong_type("float", seconds))?;
    let (start, length) =
        (Instant::now(), Duration::try_from_secs_f64(seconds.to_float().max(0.0)).unwrap_or(Duration::MAX));
    machine.flush()?;
    while let Some(left) = length.checked_sub(start.elapsed()) {
        // A browser has no way to block a thread, so there the loop spins.
        if cfg!(not(target_family = "wasm")) {
            std::thread::sleep(left.min(NAP));
        }
        machine.check_clock()?;
    }
    Ok(true)
}

/// Anything but an integer asks for a fresh seed.
fn seed(machine: &mut Machine) -> Step {
    machine.program.seeded = machine.arguments::<1>()[0].as_small().map(|seed| fastrand::Rng::with_seed(seed as u64));
    Ok(true)
}
