//! The bundled rules, with one slip each of the kinds that students make.
//!
//! A plain Prolog query says which mutants change the moves. `mark` must catch exactly those. `check` has no reference,
//! so it can catch only a share, which `cargo test mutants -- --nocapture` prints.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{ROOT, Scratch};

/// Each with the predicates that make its moves.
const RULES: [(&str, &[&str]); 10] = [
    ("knight4x4", &["move(", "square("]),
    ("knight4x4_facts", &["move(1", "move(6"]),
    ("knight8x8", &["move(", "square("]),
    ("knight_any", &["move(", "jump(", "square("]),
    ("jugs", &["move(", "pour("]),
    ("hanoi", &["move(", "fits("]),
    ("river", &["move(", "opposite(", "unsafe("]),
    ("roads", &["move(", "road("]),
    ("pancakes", &["move("]),
    ("puzzle8", &["move(", "beside(", "swap("]),
];

/// Each kind, with the texts that it replaces.
const SLIPS: [(&str, &[(&str, &str)]); 4] = [
    ("a guard", &[(" < ", " =< "), (" > ", " >= "), (" >= ", " > "), (" < ", " > "), (" > ", " < ")]),
    ("an offset", &[(" + ", " - "), (" - ", " + ")]),
    ("= for is", &[(" is ", " = ")]),
    ("a comma for a semicolon", &[(" ; ", ", ")]),
];
/// A space with more states than this is compared near its start.
const MOST_STATES: &str = "250";
const LIMITS: [&str; 2] = ["--max-inferences", "1000000"];

fn clauses(name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{ROOT}/rules/{name}.rules")).unwrap();
    let words = text.lines().filter(|line| !line.trim_start().starts_with('%')).flat_map(str::split_whitespace);
    words.collect::<Vec<_>>().join(" ").split_inclusive(". ").map(|clause| clause.trim().to_owned()).collect()
}

/// Each way in which one clause can go wrong, with its kind.
fn slips(clause: &str) -> Vec<(&'static str, String)> {
    let replaced = |at: usize, old: &str, new: &str| format!("{}{new}{}", &clause[..at], &clause[at + old.len()..]);
    let mut slips = vec![("a lost clause", String::new())];
    for (kind, replacements) in SLIPS {
        for (old, new) in replacements {
            slips.extend(clause.match_indices(old).map(|(at, _)| (kind, replaced(at, old, new))));
        }
    }
    for (at, sign) in clause.match_indices(" + ").chain(clause.match_indices(" - ")) {
        let digits: String = clause[at + sign.len()..].chars().take_while(char::is_ascii_digit).collect();
        let one_more = digits.parse::<u32>().map(|offset| (offset + 1).to_string());
        slips.extend(one_more.map(|new| ("an offset", replaced(at + sign.len(), &digits, &new))));
    }
    let is_guard = |goal: &&str| [" < ", " > ", " >= "].iter().any(|test| goal.contains(test));
    let guards = clause.split_once(":- ").into_iter().flat_map(|(_, body)| body.trim_end_matches('.').split(", "));
    slips.extend(guards.filter(is_guard).map(|guard| ("a guard", clause.replacen(guard, "true", 1))));
    let cut = if clause.contains(":- ") { ", !." } else { " :- !." };
    slips.push(("a cut", format!("{}{cut}", clause.trim_end_matches('.'))));
    if clause.contains(":- !.") {
        slips.push(("a cut", clause.replace(" :- !", "")));
    }
    slips
}

/// The states that are compared, which are whole layers from the start.
fn states(scratch: &Scratch) -> (Vec<String>, bool) {
    let listed = scratch.run(&["ref.pl", "distances", "--list", "--json", "--max-expanded", MOST_STATES]).json();
    let (all, is_whole) = (listed["distances"].as_array().unwrap(), listed["outcome"] == "complete");
    let kept = all.iter().filter(|entry| is_whole || entry["distance"] != all[all.len() - 1]["distance"]);
    (kept.map(|entry| entry["state"].as_str().unwrap().to_owned()).collect(), is_whole)
}

/// The safe successors of each state with their least costs, or as much as is printed before an error.
fn moves(scratch: &Scratch, file: &str, states: &[String]) -> String {
    let step = "( current_predicate(move/2) -> move(S, N), C = 1 ; move(S, N, _, C) ), \
                \\+ ( current_predicate(unsafe/1), unsafe(N) )";
    let goal = format!(
        "forall(member(S, [{}]), ( findall(N-C, ({step}), All), msort(All, Sorted), sort(1, @<, Sorted, Least), print(Least) ))",
        states.join(",")
    );
    scratch.run(&[&[file, "query", &goal, "--quiet"], &LIMITS[..]].concat()).stdout
}

/// Whether `check` reports anything, and whether it fails.
fn check(scratch: &Scratch, file: &str) -> (bool, bool) {
    let run = scratch
        .run(&[&[file, "check", "--json", "--heuristic", "zero", "--max-expanded", "600"], &LIMITS[..]].concat());
    (run.code != 0 || run.json()["findings"] != Value::Array(Vec::new()), run.code != 0)
}

#[test]
fn mark_catches_every_mutant_that_changes_the_moves() {
    // For each kind: the mutants that change the moves, those that `check` reports, and those that it fails.
    let mut tallies = BTreeMap::<&str, [usize; 3]>::new();
    for (name, heads) in RULES {
        let mut clauses = clauses(name);
        clauses.retain(|clause| !clause.starts_with("heuristic("));
        let mut scratch = Scratch::new().with("ref.pl", clauses.join("\n"));
        assert_eq!(check(&scratch, "ref.pl"), (false, false), "{name}");
        let mut mutants = Vec::new();
        for (place, clause) in clauses.iter().enumerate() {
            for (kind, slip) in slips(clause).into_iter().filter(|_| heads.iter().any(|head| clause.starts_with(head)))
            {
                let file = format!("{}.pl", mutants.len());
                scratch = scratch.with(
                    &file,
                    [&clauses[..place], std::slice::from_ref(&slip), &clauses[place + 1..]].concat().join("\n"),
                );
                mutants.push((file, kind, slip));
            }
        }
        let (states, is_whole) = states(&scratch);
        let (expected, count) = (moves(&scratch, "ref.pl", &states), states.len().to_string());
        let most = if is_whole { MOST_STATES } else { &count };
        let files = mutants.iter().map(|(file, ..)| file.as_str());
        let arguments: Vec<_> =
            ["ref.pl", "mark", "--json", "--max-expanded", most].into_iter().chain(LIMITS).chain(files).collect();
        let marks = scratch.run(&arguments).exits(1).stdout;
        assert_eq!(marks.lines().count(), mutants.len());
        for ((file, kind, slip), row) in mutants.iter().zip(marks.lines()) {
            let row: Value = serde_json::from_str(row).unwrap();
            let changes_moves = moves(&scratch, file, &states) != expected;
            assert_eq!(row["missing"] != 0 || row["extra"] != 0, changes_moves, "{name}: {slip}: {row}");
            assert_eq!(row["verdict"] == "same", is_whole && !changes_moves, "{name}: {slip}: {row}");
            if changes_moves {
                let ((is_reported, fails), tally) = (check(&scratch, file), tallies.entry(kind).or_default());
                *tally = [tally[0] + 1, tally[1] + usize::from(is_reported), tally[2] + usize::from(fails)];
                if !is_reported {
                    println!("check misses {kind} in {name}: {slip}  ({})", row["counterexample"]);
                }
            }
        }
    }
    let [all, reported, failed] = [0, 1, 2].map(|column| tallies.values().map(|tally| tally[column]).sum::<usize>());
    for (kind, [changed, reported, failed]) in tallies.iter().chain([(&"all", &[all, reported, failed])]) {
        println!("{kind}: {changed} mutants change the moves; check reports {reported}, and fails {failed}");
    }
    assert_eq!(tallies.len(), 6);
    assert!(4 * reported >= 3 * all, "check reports only {reported} of {all}");
}
