//! Colour, `--svg` and `--dot`.

use crate::support::{Scratch, command, finish, kdsearch};

#[test]
fn colour_comes_only_when_it_is_wanted() {
    for arguments in [&["knight8x8", "path", "2", "15"][..], &["knight8x8", "distances"], &["hanoi", "distances"]] {
        assert!(!kdsearch(arguments).stdout.contains('\x1b'));
        kdsearch(&[arguments, &["--color", "always"]].concat()).prints("\x1b[");
        let unwanted = finish(command(arguments).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"), "");
        assert!(!unwanted.stdout.contains('\x1b'));
    }
}

#[test]
fn markup_in_states_and_actions_stays_text() {
    let scratch =
        Scratch::new().with("t.pl", r#"start('<b>&lt;"\\N'). goal(z). move(S, z, '</text>', 2) :- start(S)."#);
    scratch.run(&["t.pl", "path", "--svg", "p.svg", "--dot", "p.dot"]).exits(0);
    let (svg, dot) = (scratch.read("p.svg"), scratch.read("p.dot"));
    assert!(svg.contains("&lt;b&gt;&amp;lt;") && svg.contains("'&lt;/text&gt;' (2)") && !svg.contains("<b>"), "{svg}");
    assert!(dot.contains(r#"'<b>&amp;lt;\"\\\\N'"#), "{dot}");
}

#[test]
fn a_route_is_drawn_through_its_squares() {
    let scratch = Scratch::new();
    scratch.run(&["knight4x4", "path", "1", "14", "--svg", "p.svg"]).exits(0);
    let svg = scratch.read("p.svg");
    assert!(svg.contains(r#"points="0,0 2,1 ""#) && svg.contains(r#"points="2,1 1,3 ""#), "{svg}");
}

#[test]
fn pictures_stay_small_however_large_the_search() {
    let rules = "move(N, M) :- N < 20000, ( M is N + 1 ; M is -N - 1 ), N >= 0.";
    let board = "board(1000000000, 1000000000). square(N, N, N). move(N, M) :- N < 500, M is N + 1.";
    let scratch = Scratch::new().with("t.pl", rules).with("b.pl", board);
    scratch.run(&["t.pl", "path", "0", "20000", "--svg", "a.svg", "--dot", "a.dot", "--dot-states", "50"]).exits(0);
    scratch.run(&["t.pl", "distances", "0", "--svg", "b.svg"]).exits(0);
    scratch.run(&["b.pl", "path", "0", "500", "--svg", "c.svg"]).exits(0);
    scratch.run(&["b.pl", "distances", "0", "--svg", "d.svg"]).exits(0);
    for file in ["a.svg", "a.dot", "b.svg", "c.svg", "d.svg"] {
        assert!(scratch.read(file).len() < 50_000, "{file}");
    }
    assert!(scratch.read("a.dot").contains("only the first 50"));
}

#[test]
fn the_graph_has_the_values_of_the_trace_and_marks_the_path() {
    let scratch = Scratch::new();
    let trace = scratch.run(&["roads", "path", "--trace", "--dot", "p.dot"]).exits(0).stdout;
    let dot = scratch.read("p.dot");
    for (index, line) in trace.lines().take_while(|line| line.starts_with("Trying")).enumerate() {
        let words: Vec<_> = line.split([' ', '=']).collect();
        assert!(
            dot.contains(&format!(r"{}\n#{}  g={} h={}", words[1], index + 1, words[5], words[7])),
            "{line}\n{dot}"
        );
    }
    assert_eq!(dot.matches("penwidth=3").count(), 5);
}
