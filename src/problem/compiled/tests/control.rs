//! Random rules in which a call may not mean what it seems to: qualified and redefined predicates, exceptions,
//! effects, and goals that are built as the rules run.

use std::fmt::Write;

use fastrand::Rng;

/// Predicates of the library, each with a meaning that a user might give its name.
const REDEFINITIONS: [&str; 12] = [
    "member(X, [X|_]).",
    "member(X, [_, X|_]). member(1, _).",
    "append(_, L, L).",
    "last([X|_], X).",
    "sum_list(_, 3).",
    "max_list([X|_], X).",
    "nth0(_, [_, X|_], X).",
    "nth1(_, [X|_], X).",
    "reverse(L, L).",
    "select(X, [X|T], T).",
    "maplist(_, L, L).",
    "aggregate_all(_, _, 2).",
];

const HELPERS: &str = "
:- dynamic mark/1, step/1.
step(1). step(2).
twice(X, Y) :- Y is 2 * X.
less(X, Y) :- Y is X - 1.
some(X, X). some(X, Y) :- Y is X + 3.
run(G) :- G.
run_first(G) :- G, !.
either(A, B) :- ( A ; B ).
marks(N) :- findall(X, mark(X), Marks), length(Marks, N).
";

struct Generator {
    random: Rng,
    variables: usize,
    has_effects: bool,
}

pub(super) fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), variables: 0, has_effects: seed.is_multiple_of(3) };
    let mut text = String::from("start(0).\ngoal(17).\nmove(N, M) :- M is (N + 1) mod 23.\n");
    for _ in 0..generator.random.usize(2..4) {
        let (first, second) = (generator.goal("N", "A", 2), generator.goal("A", "B", 1));
        writeln!(text, "move(N, M) :- N mod {} =:= 1, {first}, {second}, M is B mod 23.", generator.random.u8(2..7))
            .unwrap();
    }
    writeln!(text, "heuristic(N, H) :- {}, !.\nheuristic(_, 0).", generator.goal("N", "H", 2)).unwrap();
    let redefined = generator.random.choose_multiple(REDEFINITIONS, (seed % 4) as usize);
    text + &redefined.join("\n") + HELPERS
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn variable(&mut self) -> String {
        self.variables += 1;
        format!("V{}", self.variables)
    }

    fn test(&mut self, input: &str) -> String {
        format!("{input} mod {} =:= {}", self.random.u8(2..6), self.random.u8(0..2))
    }

    /// A goal that gives `output` some integers, from the integer `input`.
    fn goal(&mut self, input: &str, output: &str, depth: usize) -> String {
        if depth == 0 {
            return self.plain_goal(input, output);
        }
        let (inner, other) = (self.goal(input, output, depth - 1), self.plain_goal(input, output));
        let (test, spare, list) = (self.test(input), self.variable(), self.variable());
        let module = self.pick(&["lists", "user", "apply", "system", "user:lists", "lists:user"]);
        let name = self.pick(&["twice", "less", "some", "succ", "="]);
        let effect = match self.random.usize(..4) {
            _ if !self.has_effects => "true".into(),
            0 => format!("ignore(retract(step({})))", self.random.u8(1..4)),
            1 => format!("( step(3) -> true ; assertz(step(3)) ), {input} >= 0"),
            _ => format!("assertz(mark({input}))"),
        };
        match self.random.usize(..22) {
            0 | 1 => format!("{module}:({inner})"),
            2 => format!("{spare} = {module}, {spare}:({inner})"),
            3 => format!(
                "{spare} = ({inner}), {}",
                self.pick(&["G", "call(G)", "run(G)", "run_first(G)", "once(G)"]).replace('G', &spare)
            ),
            4 => format!("{spare} =.. [{name}, {input}, {output}], {spare}"),
            5 => format!("( {test} -> {spare} = ({name}) ; {spare} = less ), call({spare}, {input}, {output})"),
            6 => format!("( {test} -> {spare} = ! ; {spare} = true ), call((({inner}), {spare}))"),
            7 => format!("{spare} = ({test} -> {inner}), either({spare}, ({other}))"),
            8 => format!("catch(( {test} -> throw(got({input})) ; {inner} ), got({output}), true)"),
            9 => format!("catch(({inner}, _ is 1 // ({output} mod 3)), error(_, _), {output} = 5)"),
            10 => format!("catch(({inner}, ( {test} -> throw(other) ; true )), unrelated, {output} = 1)"),
            11 => format!("( catch(({test}, atom_length(_, _)), _, fail) -> {output} = 0 ; {inner} )"),
            12 => format!("( {test} -> {effect} ; true ), {inner}"),
            13 => format!("call_cleanup(({inner}), ( {test} -> {effect} ; true ))"),
            14 => format!("catch(call_cleanup(( {test} -> throw(up) ; {inner} ), ({effect})), up, {output} = 2)"),
            15 => format!("\\+ \\+ ( {test} -> {effect} ; true ), {inner}"),
            16 => format!("findall({output}, ({inner}), {list}), {}", self.summary(&list, output)),
            17 => format!(
                "{}({output}, {module}:({spare}^({spare} = 1, {inner})), [{output}|_])",
                self.pick(&["setof", "bagof"])
            ),
            18 => format!(
                "aggregate_all({}, ({inner}), {list}), {output} = {list}",
                self.pick(&["count", "max(O)", "sum(O)"]).replace('O', output)
            ),
            19 => format!("call({module}:({name}), {input}, {output})"),
            20 => format!("forall(({inner}), {output} >= 0), {other}"),
            _ => format!("( {inner} ; {other} )"),
        }
    }

    fn summary(&mut self, list: &str, output: &str) -> String {
        let call = self.pick(&["member(O, L)", "sum_list(L, O)", "max_list(L, O)", "length(L, O)", "last(L, O)"]);
        self.pick(&["", "", "lists:"]).to_owned() + &call.replace('O', output).replace('L', list)
    }

    fn plain_goal(&mut self, input: &str, output: &str) -> String {
        let (list, spare) = (format!("[{input}, 4, 7]"), self.variable());
        match self.random.usize(..11) {
            0..3 => self.summary(&list, output),
            3 => format!("{}(1, {list}, {output})", self.pick(&["nth0", "nth1", "lists:nth0"])),
            4 => format!("reverse({list}, [{output}|_])"),
            5 => format!("maplist(twice, {list}, [{output}|_])"),
            6 => format!("append(_, [{output}|_], {list})"),
            7 => format!("select({output}, {list}, _)"),
            8 => format!("step({spare}), {output} is {input} + {spare}"),
            9 => format!("marks({spare}), {output} is {input} + {spare}"),
            _ => format!("some({input}, {output})"),
        }
    }
}
