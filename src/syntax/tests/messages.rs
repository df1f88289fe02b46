//! Beginners' mistakes: each gets one message, in the right place, and the clauses round it are still read.

use super::*;

/// A faulty text, the line and column of its message, and words that the message holds.
const MISTAKES: &[(&str, (u32, u32), &str)] = &[
    ("move(1, 2)", (1, 10), "no full stop"),
    ("a :- X is 7 % 2.", (1, 11), "`mod`"),
    ("a :-\n  b\n  c.", (3, 3), "needs a comma or a full stop"),
    ("a :- b,\nc :- d.", (1, 3), "where a full stop should be"),
    ("a(1).b(2).", (1, 5), "a space or a new line"),
    ("a :- consult(k.pl).", (1, 15), "needs quotes: 'k.pl'"),
    ("a :- [knight.heur].", (1, 13), "needs quotes: 'knight.heur'"),
    ("a :- X <= 2.", (1, 8), "`=<`"),
    ("a :- X => 2.", (1, 3), "`>=`"),
    ("a :- X != 2.", (1, 8), r"`=\=`"),
    ("a :- X <> 2.", (1, 8), r"`\=`"),
    ("a :- b && c.", (1, 8), "`,`"),
    ("a :- b || c.", (1, 9), "`;`"),
    ("a :- b or c.", (1, 8), "`;`"),
    ("a :- not b.", (1, 10), r"`\+ Goal`"),
    ("a :- 0 < X < 9.", (1, 8), "two at a time"),
    ("a :- X is Y – 1.", (1, 13), "not a minus sign"),
    ("a :- X=-1.", (1, 7), "put a space"),
    ("a :- X #= 1.", (1, 8), "constraints"),
    ("a(‘b’).", (1, 3), "straight quote"),
    ("a :- write(“b”).", (1, 12), "curly quote"),
    ("move (1, 2).", (1, 6), "remove the space"),
    ("Move(1, 2).", (1, 5), "lower case"),
    ("go().", (1, 4), "not `go()`"),
    ("a([1, 2,]).", (1, 9), "remove the comma"),
    ("a([H|T, U]).", (1, 7), "only one term"),
    ("a :- X is 2Y.", (1, 12), "`*`"),
    ("a(.5).", (1, 4), "0.5"),
    ("# the knight's moves", (1, 1), "comments start with `%`"),
    ("// the knight's moves.", (1, 1), "comments start with `%`"),
    ("a :- b(X), // why not\n  c(X).", (1, 12), "comments start with `%`"),
    ("a :- b(X) # first\n, c(X).", (1, 11), "comments start with `%`"),
    ("a :- X is (A + B) // 2 3.", (1, 24), "before `3`"),
    ("a([#, #, b c]).", (1, 12), "before `c`"),
    ("move(2, 3 :- true.", (1, 5), "`(` is never closed"),
    ("move(2, 3)).", (1, 11), "closes nothing"),
    ("move([2, 3).", (1, 11), "does not match the `[`"),
    ("move(3 4).", (1, 8), "before `4`"),
    ("a :- write('b).", (1, 12), "quote is never closed"),
    (r"a('C:\Prolog').", (1, 6), r"`\\`"),
    ("a(9223372036854775808).", (1, 3), "64 bits"),
    ("a(\x01).", (1, 3), "U+0001"),
    ("\x1b[1ma.", (1, 1), "colour code"),
];

#[test]
fn each_mistake_is_explained_once() {
    let fault = |&(text, (line, column), words): &(&str, (u32, u32), &str)| {
        let clauses = read_file(&format!("before.\n{text}\nafter('it').\n"));
        let place = format!("t.pl:{}:{column}\n", line + 1);
        let explained = matches!(&clauses[..], [Ok(_), Err(error), Ok(_)]
            if error.to_string().contains(words) && error.to_string().contains(&place));
        let shown = clauses.iter().map(|read| read.as_ref().map_or_else(|e| e.to_string(), |c| writeq(&c.term)));
        (!explained).then(|| shown.collect::<Vec<_>>().join("\n"))
    };
    let faults: Vec<_> = MISTAKES.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_message_shows_the_line() {
    let expected = "\
error: syntax error: expected an operator, a comma or a full stop before `<=`
 --> t.pl:2:11
  |
2 | é(X) :- X <= 2.
  |           ^^
  |
  = help: less than or equal is written `=<`";
    assert_eq!(read_file("a.\né(X) :- X <= 2.").remove(1).unwrap_err().to_string(), expected);
}

#[test]
fn a_very_long_line_is_cut_but_keeps_its_column() {
    let message = read_file(&format!("a([{}b c]).", "é,".repeat(50_000))).remove(0).unwrap_err().to_string();
    assert!(message.contains("t.pl:1:100006") && message.contains("b c]).") && message.len() < 1000, "{message}");
}

#[test]
fn a_text_that_is_not_prolog_is_given_up() {
    let errors = read_file(&"not prolog at all. ".repeat(5000));
    assert_eq!(errors.len(), 1001);
    assert!(errors[1000].as_ref().unwrap_err().message.contains("more than 1000"));
}

#[test]
fn arithmetic_on_atoms_is_suspected() {
    let source = Source::new("t.pl", "m(x, y) :- y is x + 1, Z is pi * [a], (Z < top ; Z = top), _ is Z + n");
    let clause = read_term_from(source.clone(), &operators()).unwrap();
    let found = suspicions(&clause, &source, |name| name.name() == "pi");
    let places: Vec<_> =
        found.iter().map(|warning| &source.text()[warning.place.as_ref().unwrap().span.range()]).collect();
    assert_eq!(places, ["y is x + 1", "Z < top", "_ is Z + n"]);
    assert!(found[0].to_string().contains("as in `Y`") && found[1].to_string().contains("`@<`"));
}
