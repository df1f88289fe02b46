//! Compiled clauses against the interpreter that runs asserted ones, with collections at random points.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::*;

const PREDICATES: usize = 4;

struct Generator(Rng);

impl Generator {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.usize(..choices.len())].to_owned()
    }

    fn variable(&mut self) -> String {
        self.pick(&["A", "B", "C", "D", "E", "F", "_"])
    }

    fn term(&mut self, depth: u32) -> String {
        match self.0.u32(..if depth == 0 { 7 } else { 11 }) {
            0..5 => self.variable(),
            5 => self.pick(&["0", "1", "2"]),
            6 => self.pick(&["a", "[]", "1.5", "[1,2,3,4]"]),
            7 | 8 => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
            9 => format!("f({})", self.term(depth - 1)),
            _ => format!("g({},{})", self.term(depth - 1), self.term(depth - 1)),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.0.u32(..if depth == 0 { 2 } else { 5 }) {
            0 => "N".to_owned(),
            1 => self.pick(&["1", "2", "0.5", "M"]),
            2 => format!("abs({})", self.expression(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.expression(depth - 1),
                self.pick(&["+", "-", "*"]),
                self.expression(depth - 1)
            ),
        }
    }

    /// Predicate `level` calls only those before it, so every goal ends.
    fn goal(&mut self, level: usize, depth: u32) -> String {
        let mut inner = || self.body(level, depth.saturating_sub(1));
        let [first, second, third] = if depth > 0 { [inner(), inner(), inner()] } else { Default::default() };
        match self.0.u32(..if depth == 0 { 14 } else { 23 }) {
            0..3 => format!("{} = {}", self.term(1), self.term(2)),
            3 => format!("{} {} {}", self.term(1), self.pick(&["==", "\\==", "\\==", "\\="]), self.term(1)),
            4 => format!("{}({})", self.pick(&["var", "nonvar", "atomic"]), self.variable()),
            5 => format!("{} is {}", self.variable(), self.expression(2)),
            6 => format!("{} {} {}", self.expression(1), self.pick(&["<", ">=", "=\\="]), self.expression(1)),
            7 => "!".to_owned(),
            8 | 9 => "garbage_collect".to_owned(),
            10 => format!("member({}, [{}, {}])", self.variable(), self.term(1), self.term(1)),
            11..14 if level == 0 => "true".to_owned(),
            11..14 => format!("p{}({}, {}, {}, M, N)", self.0.usize(..level), self.term(1), self.term(0), self.term(1)),
            14 | 15 => format!("({first} ; {second})"),
            16..19 => format!("({first} -> {second} ; {third})"),
            19 => format!("({first} *-> {second} ; {third})"),
            20 => format!("{}(({first}))", self.pick(&["\\+", "once", "call"])),
            21 => format!("findall({}, ({first}), {})", self.term(1), self.variable()),
            _ => format!("catch(({first}, throw(up)), up, ({second}))"),
        }
    }

    fn body(&mut self, level: usize, depth: u32) -> String {
        (0..self.0.usize(1..=2 + depth as usize)).map(|_| self.goal(level, depth)).collect::<Vec<_>>().join(", ")
    }

    fn program(&mut self) -> Vec<String> {
        let mut clause = |level| {
            let head = format!("p{level}({}, {}, {}, N, M)", self.term(2), self.term(1), self.term(0));
            format!("{head} :- {}", self.body(level, 2))
        };
        (0..3 * PREDICATES).map(|number| clause(number / 3)).collect()
    }
}

#[test]
fn fuzz_compiled_clauses_against_interpreted_ones() {
    let seconds = std::env::var("KDSEARCH_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (deadline, mut answered) = (Instant::now() + Duration::from_secs(seconds), 0);
    for seed in (0..).take_while(|&seed| seed < 300 || Instant::now() < deadline) {
        let clauses = Generator(Rng::with_seed(seed)).program();
        let text = clauses.join(".\n") + ".";
        let (mut compiled, mut interpreted) = (loaded(&text), loaded("collect."));
        for clause in &clauses {
            answers(&mut interpreted, &format!("assertz(({}))", clause.replace("garbage_collect", "collect"))).unwrap();
        }
        for (level, arguments) in
            (0..PREDICATES).flat_map(|level| ["X, Y, Z", "[X|Y], 1, Z", "g(1, X), Y, Y"].map(|text| (level, text)))
        {
            let goal = format!("R = r(X, Y, Z), limit(20, p{level}({arguments}, 1, 2))");
            let outcome =
                |machine: &mut Machine| answers(machine, &goal).map_err(|stop| matches!(stop, Stop::Exception(_)));
            let expected = outcome(&mut interpreted);
            assert_eq!(outcome(&mut compiled), expected, "seed {seed}: {goal}\n{text}");
            answered += expected.map_or(0, |found| found.len());
        }
    }
    assert!(answered > 500, "only {answered} answers were compared");
}

#[test]
fn clauses_too_large_to_compile_are_interpreted() {
    let variables = (0..300).map(|number| format!("V{number}")).collect::<Vec<_>>();
    let goals = variables.iter().map(|name| format!("{name} = 1")).collect::<Vec<_>>().join(", ");
    let list = variables.join(", ");
    let mut machine = loaded(&format!("p(S) :- {goals}, sum_list([{list}], S), !. p(0)."));
    assert_eq!(answers(&mut machine, "p(S)").unwrap(), ["300"]);
    assert_eq!(answers(&mut machine, &format!("S = S, {goals}, sum_list([{list}], S)")).unwrap(), ["300"]);
}

#[test]
fn collections_keep_assignments_and_their_undoing() {
    let mut machine = loaded(
        "p(R) :- length(_, 9), T = t(f(1), g), b_setval(v, h(T)), garbage_collect,
                 ( setarg(1, T, k(2.5)), setarg(1, T, k(3)), nb_setarg(2, T, n([1])), garbage_collect
                 ; garbage_collect
                 ), b_getval(v, R).",
    );
    assert_eq!(answers(&mut machine, "p(R)").unwrap(), ["h(t(k(3),n([1])))", "h(t(f(1),n([1])))"]);
}
