//! What the first release promised. The files in `tests/data/version1` are that release's, and never change;
//! `recorded.jsonl` holds what its command printed for them, less times, tiers and the wording of messages.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use kdsearch::knight::{Board, Leaper, Shape, Table, Transform};
use kdsearch::{Cost, Error, ErrorKind, Limit, Limits, Outcome, Path, Problem, Rules, Search, Strategy, Term, Tier};
use serde_json::Value;

use crate::support::{ROOT, Run, command, finish};

fn folder() -> PathBuf {
    PathBuf::from(ROOT).join("tests/data/version1")
}

fn run(arguments: &[&str]) -> Run {
    finish(command(arguments).current_dir(folder()), "")
}

/// Later releases may add fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| keeps(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn rules_and_batch_files_give_the_recorded_results() {
    for line in std::fs::read_to_string(folder().join("recorded.jsonl")).unwrap().lines() {
        let recorded: Value = serde_json::from_str(line).unwrap();
        let words: Vec<&str> = recorded["arguments"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let now = run(&words).exits(recorded["exit"].as_i64().unwrap() as i32);
        if let Some(text) = recorded["stdout"].as_str() {
            assert_eq!(now.stdout, text, "{words:?}");
        } else {
            let objects: Value = now.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
            assert!(keeps(&objects, &recorded["json"]), "{words:?} printed {objects}");
        }
    }
}

#[test]
fn transcripts_replay() {
    for (name, queries) in [("1_depth_first", 6), ("2_best_first", 5), ("3_heuristic", 6)] {
        let summary = format!("Queries: {queries} as recorded, 0 different.");
        run(&["replay", &format!("course/{name}.txt"), "--check"]).exits(0).prints(&summary);
    }
}

fn is_shared<T: Clone + Debug + Send + Sync + 'static>(_: &T) {}
fn is_plain<T: Copy + Debug + Eq + Send + Sync>(_: T) {}
fn is_key<T: Eq + Hash>(_: &T) {}
fn is_error<T: std::error::Error + Display + Clone + Send + Sync>(_: &T) {}

/// Each public item is named with its types, so this stops compiling if one changes.
#[test]
fn the_items_for_rules_keep_their_types() -> Result<(), Error> {
    let rules: Rules = Rules::load(folder().join("rules/knight8x8.rules"))?.with("knight_heuristic")?;
    assert_eq!(Rules::parse("move(Lone, 1).")?.warnings().collect::<Vec<&str>>().len(), 1);
    let limits = Limits::new().max_expanded(1_000_u64).max_memory(1_usize << 28).max_inferences(100_000_u64);
    let limits: Limits = limits.timeout(Duration::from_secs(600)).interrupt(Arc::default());
    let search: Search<'_> = rules.search().from(2_u8).to(rules.term("15")?).moves("move(From, To)");
    let search = search.heuristic_named("zero").heuristic(|_: &Term| 0.0).strategy(Strategy::default());
    let outcome: Outcome<Term, Term, Term> = search.tier(Tier::default()).limits(limits.clone()).run()?;
    let path: &Path = outcome.path().unwrap();
    let (states, actions): (&[Term], &[Term]) = (path.states(), path.actions());
    assert_eq!((states.len(), actions.len(), path.moves(), path.cost()), (5, 0, 4_usize, &Term::from(4_i64)));
    assert!(matches!(outcome, Outcome::Found { path: _, expanded, .. } if expanded == outcome.expanded()));
    assert!(outcome.clone().into_path().as_ref() == Some(path));
    is_shared(&(rules.clone(), limits, Limits::default(), outcome));

    let term = Term::compound("at", [Term::atom("gate"), Term::list([1_u16, 2]), Term::from(0.5), Term::from(-1_i8)]);
    let parts: (Option<&str>, usize, Option<Term>) = (term.name(), term.arity(), term.argument(1));
    assert_eq!((parts.0, parts.1), (Some("at"), 4));
    assert_eq!(parts.2.and_then(|list| list.to_list()), Some(vec![Term::from(1_u32), Term::from(2_i16)]));
    assert_eq!((Term::from(3_i32).as_integer(), Term::from(0.5).as_float()), (Some(3_i64), Some(0.5_f64)));
    assert_eq!(term.to_string().parse::<Term>()?.cmp(&Term::from(&term)), std::cmp::Ordering::Equal);
    is_key(&(term, Strategy::Ida, Tier::Engine));

    let error: Error = Rules::parse("move(").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadInput);
    is_error(&error);
    is_plain((ErrorKind::Limit, Tier::Auto, Tier::Native, Strategy::BestFirst, Strategy::Greedy, Strategy::DepthFirst));
    is_plain((Limit::Expanded, Limit::Time, Limit::Memory, Limit::Inferences, Limit::Interrupt, Limit::CostOverflow));
    assert!(Strategy::Ida.is_shortest());
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Toll(u8);

impl Cost for Toll {
    const ZERO: Self = Self(0);

    fn plus(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    fn rank(self) -> i128 {
        self.0.into()
    }
}

struct Count;

impl Problem for Count {
    type State = u8;
    type Action = ();
    type Cost = Toll;
    type Error = ();

    fn moves(&mut self, state: &u8, mut add: impl FnMut(u8, (), Toll)) -> Result<(), ()> {
        add((state + 1) % 9, (), Toll(2));
        Ok(())
    }

    fn is_goal(&mut self, _: &u8) -> Result<bool, ()> {
        Ok(false)
    }

    fn heuristic(&mut self, _: &u8) -> Result<Toll, ()> {
        Ok(Toll::ZERO)
    }
}

#[test]
fn the_traits_keep_their_items() {
    let search = |limits: Limits| Count.search(0, Strategy::BestFirst, &limits).unwrap();
    assert!(matches!(search(Limits::new()), Outcome::Unreachable { expanded: 9, .. }));
    let stopped: Outcome<u8, (), Toll> = search(Limits::new().max_expanded(3));
    assert!(matches!(
        stopped,
        Outcome::Stopped { limit: Limit::Expanded, lower_bound: Some(Toll(6)), expanded: 3, .. }
    ));
}

#[test]
fn the_knights_items_keep_their_types() -> Result<(), Error> {
    const BOARD: Board = Leaper::KNIGHT.max_memory(1 << 20).board(8, 8);
    let (knight, corner, far): (Leaper, (i64, i64), (i64, i64)) = (Leaper::new(1_u32, 2_u32)?, (0, 0), (7, 7));
    let open_path: Vec<(i128, i128)> = knight.path(corner, far).unwrap().collect();
    let board_path: Vec<(i64, i64)> = BOARD.path(corner, far)?.unwrap().collect();
    assert_eq!((knight.distance(corner, far), open_path.len()), (Some(6_u128), 7));
    assert_eq!((BOARD.distance(corner, far)?, board_path.len()), (Some(6_u64), 7));
    is_plain((knight, BOARD));

    let table: Table = BOARD.table(corner)?;
    assert_eq!(
        (table.rows(), table.columns(), table.farthest(), table.distance(far)),
        (8_u64, 8_u64, 6_u64, Some(6_u64))
    );
    assert_eq!(table.path(far).unwrap().last(), Some(far));

    let (circle, disk): (Shape, Shape) = (knight.circle(1_u64)?, knight.disk(1_u64)?);
    assert_eq!((circle.cells(), disk.extent(), disk.contains(corner)), (Some(8_u128), 2_u128, true));
    let _: u128 = disk.holes()?;

    let dark: Vec<bool> = (0..16).map(|pixel| pixel == 0).collect();
    let [open, inside]: [Transform; 2] = [knight.transform(4, 4, &dark)?, knight.transform_inside(4, 4, &dark)?];
    assert_eq!((open.rows(), open.columns(), open.distance(1, 1)), (4_usize, 4_usize, Some(2_u32)));
    assert_eq!((inside.distance(1, 1), inside.farthest()), (Some(4_u32), Some(5_u32)));
    Ok(())
}
