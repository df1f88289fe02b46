//! Messages that once misled, and results that were once not what their format promises.

use crate::support::{Run, Scratch, kdsearch};

fn run(rules: &str, arguments: &[&str]) -> Run {
    Scratch::new().with("t.pl", rules).run(&[&["t.pl"], arguments].concat())
}

#[test]
fn only_what_could_be_a_move_is_suggested() {
    let rules = "near(a, b).\nnear(b, c).\nage(a, 7).\njoin([], L, L).\njoin([H|T], L, [H|R]) :- join(T, L, R).";
    let refused = run(rules, &["path", "a", "c"]).exits(2).complains("--move 'near(From,To)'");
    assert!(!refused.stderr.contains("join") && !refused.stderr.contains("age"), "{}", refused.stderr);
    assert!(!run(rules, &["path", "x", "y"]).exits(2).stderr.contains("try --move"));
}

#[test]
fn a_board_that_is_kept_as_facts_is_told_to_be_a_term() {
    let board = ":- dynamic on/2.\non(a, table).\n";
    let shift = "retract(on(a, _)), assertz(on(a, To))";
    run(&format!("{board}move(a, _, To) :- {shift}."), &["path", "x", "y"]).exits(2).complains("position one term");
    run(&format!("{board}move(_, To) :- To = b, {shift}."), &["path", "a", "b"])
        .complains("position must be that term");
}

#[test]
fn a_heuristic_is_not_lost_behind_another_predicate_of_its_name() {
    let line = "move(N, M) :- member(D, [1, -1]), M is N + D.\nh(N, H) :- H is abs(9 - N).\n";
    let expanded = |rules: &str, choice| run(rules, &["path", "0", "9", "--json", "--heuristic", choice]).exits(0);
    assert_eq!(expanded(&format!("{line}h(wall, north, high)."), "h").json()["expanded"], 9);
    let both = format!("{line}h(_, _, H) :- H = 0.");
    expanded(&both, "h").complains("--heuristic h/2");
    assert_eq!(expanded(&both, "h/2").json()["expanded"], 9);
}

#[test]
fn a_halt_while_loading_says_that_the_goal_was_not_run() {
    run(":- initialization(halt(4)).", &["query", "true"]).exits(4).complains("halted");
}

#[test]
fn a_search_that_runs_on_says_so_without_a_terminal() {
    let slow = "move(N, M) :- sleep(0.02), M = N + 1.";
    let stopped = run(slow, &["path", "0", "-1", "--timeout", "6"]).exits(3);
    let line = stopped.stderr.lines().next().unwrap();
    assert!(
        line.starts_with("still searching after ") && line.contains("a recent state: ") && line.contains("`is`"),
        "{line}"
    );
}

#[test]
fn a_search_that_stops_says_what_its_states_give_away() {
    let limit = ["--max-expanded", "2000", "--tier", "engine"];
    run("move(L, [x|L]).", &[&["path", "[]", "a"], &limit[..]].concat()).complains("the states keep growing");
    run("move(N, M) :- M is N + 1.", &[&["path", "0", "a"], &limit[..]].concat()).complains("a bound is missing");
}

#[test]
fn an_asserted_recursion_stops_as_one_from_a_file_does() {
    let goal = "assert((p(X) :- p(Y), X is Y + 1)), p(1)";
    kdsearch(&["query", goal, "--max-memory", "50M"]).exits(3).complains("out of memory in p/1");
}

#[test]
fn an_infinite_bound_is_still_a_number() {
    let rules = "move(N, M) :- M is N + 1.\nheuristic(_, H) :- H is inf.";
    let stopped = run(rules, &["path", "0", "a", "--max-expanded", "5", "--json"]).exits(3).json();
    assert_eq!(stopped["lower_bound"], f64::MAX);
}

#[test]
fn a_graph_holds_nothing_that_xml_cannot() {
    let graph = run("move(a, '\u{ffff}').", &["path", "a", "_X-_", "--dot", "-"]).prints("digraph").stdout;
    assert!(graph.contains("n1") && !graph.contains('\u{ffff}'), "{graph}");
}

#[test]
fn pictures_are_read_as_numpy_and_spreadsheets_print_them() {
    let transform = |text: &str| Scratch::new().with("p.txt", text).run(&["knight", "transform", "p.txt"]);
    let expected = transform("..#\n...\n").exits(0).stdout;
    for text in [
        "0. 0. 1.\n0. 0. 0.\n",
        "[[0. 0. 1.]\n [0. 0.\n  0.]]\n",
        "array([[False, False,  True],\n       [False, False, False]])\n",
        "0,0;0,0;1,0\n0,0;0,0;0,0\n",
        "0,00\t0,00\t1,00\n0,00\t0,00\t0,00\n",
        "0, 0, 1\n0, 0, 0\n",
    ] {
        assert_eq!(transform(text).exits(0).stdout, expected, "{text}");
    }
    transform("[[0. ... 1.]\n [0. ... 0.]]").exits(2).complains("savetxt");
}

/// Where fish is installed, it is asked. The scripts are patched by their text, so that the patches took is checked too.
#[test]
fn completions_know_that_rules_may_come_before_the_command() {
    kdsearch(&["completions", "zsh"]).prints("words=($words[1] RULES");
    let script = kdsearch(&["completions", "fish"]).prints("and not contains -- $argv[1] path").stdout;
    for (typed, offered) in [("a.pl pa", "path"), ("a.pl path --str", "--strategy"), ("knight tab", "table")] {
        let asked = format!("{script}\ncomplete -C 'kdsearch {typed}'");
        let scratch = Scratch::new().with("ask.fish", asked);
        if let Ok(fish) = std::process::Command::new("fish").arg("--no-config").arg(scratch.path("ask.fish")).output() {
            assert!(String::from_utf8_lossy(&fish.stdout).contains(offered), "{typed}: {fish:?}");
        }
    }
}

#[test]
fn moves_without_end_are_not_sent_to_solve() {
    let rules = "move(a, b).\nmove(c, b).\nmove(A, B) :- move(B, A).";
    let path = |text: &str| run(text, &["path", "a", "c", "--max-memory", "8M"]);
    let endless = path(rules).exits(3).complains("`:- table move/2.`");
    assert!(!endless.stderr.contains("solve"), "{}", endless.stderr);
    path(&format!(":- table move/2.\n{rules}")).exits(0).prints("2 moves");
}
