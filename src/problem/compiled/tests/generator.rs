//! Random rules over integers, atoms, lists and compounds, some of which raise errors.

use std::fmt::Write;

use fastrand::Rng;

/// Helpers in the styles that people write: accumulators, cuts, tests before and after the recursion.
const HELPERS: &str = "
put(0, X, [_|Rest], [X|Rest]) :- !.
put(N, X, [Y|Rest], [Y|Changed]) :- M is N - 1, put(M, X, Rest, Changed).
trade(A, B, A, B) :- !.
trade(A, B, B, A) :- !.
trade(_, _, X, X).
tally(_, [], N, N).
tally(X, [X|Xs], N0, N) :- N1 is N0 + 1, tally(X, Xs, N1, N).
tally(X, [Y|Xs], N0, N) :- X \\== Y, tally(X, Xs, N0, N).
differ([], _, 0).
differ([_|_], [], 1).
differ([X|Xs], [X|Ys], N) :- differ(Xs, Ys, N).
differ([_|Xs], [_|Ys], N) :- differ(Xs, Ys, M), N is M + 1.
weigh([], _, 0).
weigh([X|Xs], I, W) :- J is I + 1, ( integer(X) -> weigh(Xs, J, V), W is V + abs(X - I) ; weigh(Xs, J, W) ).
place(X, [X|_], 0) :- !.
place(X, [_|Xs], N) :- place(X, Xs, M), N is M + 1.
halvings(N, 0) :- N < 2, !.
halvings(N, K) :- M is N // 2, halvings(M, J), K is J + 1.
reach(N, _, N).
reach(N, Step, M) :- Next is N + Step, Next >= 0, Next < 6, reach(Next, Step, M).
larger(X, Y, Z) :- ( X @> Y -> Z = X ; Z = Y ).
small(X) :- integer(X), X < 2.
turn(X, Y) :- ( X = t(A) -> Y = w(t(A)) ; X = w(Y) -> true ; Y = X ).
t(X, N) :- ( integer(X) -> N = X ; N = 4 ).
";

const ATOMS: [&str; 5] = ["pear", "fig", "zest", "apple", "'Big'"];
const COMPOUNDS: [&str; 7] = ["t(1)", "p(0, fig)", "t(fig)", "2-1", "w(t(1))", "t(0)", "p(1, 2/3)"];

/// What the states of a program are made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Material {
    Integers,
    /// Lists and compounds of integers and atoms.
    Structures,
    /// The same, with small compounds among the items of lists.
    MixedItems,
}

/// The variables that are bound so far, by what they most likely hold.
#[derive(Clone, Default)]
struct Scope {
    integers: Vec<String>,
    scalars: Vec<String>,
    lists: Vec<String>,
}

#[derive(Clone)]
enum Shape {
    Integer,
    Atom,
    List(Vec<String>),
    Compound(Vec<Shape>),
}

pub(super) struct Generator {
    random: Rng,
    variables: usize,
    is_arithmetic: bool,
    is_mixed: bool,
}

impl Generator {
    /// A program with `start/1`, `move/4`, `heuristic/2`, `goal/1` and perhaps `unsafe/1`.
    pub(super) fn program(seed: u64, material: Material) -> String {
        let (is_arithmetic, is_mixed) = (material == Material::Integers, material == Material::MixedItems);
        let mut generator = Self { random: Rng::with_seed(seed), variables: 0, is_arithmetic, is_mixed };
        let shape = if is_arithmetic && seed.is_multiple_of(2) { Shape::Integer } else { generator.shape(0) };
        let mut text = format!("start({}).\n", generator.start(&shape));
        for _ in 0..generator.random.usize(2..5) {
            let (state, mut scope, mut goals) = generator.clause(&shape, 4);
            let next = generator.next(&shape, &mut scope, &mut goals);
            let cost = match generator.random.usize(..12) {
                0 => {
                    let amount = generator.choose(&scope.integers, "3");
                    generator.bind(&mut goals, format!("abs({amount}) / 2"))
                }
                1 => generator.choose(&scope.integers, "2"),
                other => ["1", "0", "1.5"][other % 3].into(),
            };
            writeln!(text, "move({state}, {next}, go, {cost}) :- {}.", goals.join(", ")).unwrap();
        }
        for (name, outputs, most) in [("heuristic", 1, 3), ("heuristic", 1, 0), ("goal", 0, 2), ("unsafe", 0, 1)] {
            let (state, scope, mut goals) = generator.clause(&shape, most);
            let last = if outputs == 0 {
                generator.comparison(&scope)
            } else {
                format!("H is {}", generator.expression(&scope, 2))
            };
            goals.push(last);
            if name != "unsafe" || generator.chance(4) {
                writeln!(text, "{name}({state}{}) :- {}.", ", H".repeat(outputs), goals.join(", ")).unwrap();
            }
        }
        for _ in 0..generator.random.usize(20..40) {
            let weight = ["1", "2", "2.5", "-3", "7"][generator.random.usize(..5)];
            writeln!(text, "link({}, {}, {weight}).", generator.scalar_constant(), generator.scalar_constant())
                .unwrap();
        }
        text + HELPERS
    }

    fn chance(&mut self, one_in: usize) -> bool {
        self.random.usize(..one_in) == 0
    }

    fn choose(&mut self, choices: &[String], otherwise: &str) -> String {
        self.random.choice(choices).map_or_else(|| otherwise.into(), String::clone)
    }

    fn variable(&mut self) -> String {
        self.variables += 1;
        format!("V{}", self.variables)
    }

    fn bind(&mut self, goals: &mut Vec<String>, expression: String) -> String {
        let variable = self.variable();
        goals.push(format!("{variable} is {expression}"));
        variable
    }

    fn scalar_constant(&mut self) -> String {
        if self.is_mixed && self.chance(3) {
            self.random.choice(COMPOUNDS).unwrap().into()
        } else if self.is_arithmetic || !self.chance(3) {
            self.random.i64(-1..6).to_string()
        } else {
            ATOMS[self.random.usize(..5)].into()
        }
    }

    fn shape(&mut self, depth: usize) -> Shape {
        match self.random.usize(if self.is_arithmetic { 0..1 } else { 0..5 }) {
            0 | 1 if depth == 0 => Shape::Compound((0..self.random.usize(2..4)).map(|_| self.shape(1)).collect()),
            0 | 1 => Shape::Integer,
            2 if depth > 0 => Shape::Atom,
            3 => Shape::List((0..self.random.usize(1..5)).map(|_| self.scalar_constant()).collect()),
            _ => {
                let mut tiles: Vec<String> = (0..self.random.usize(3..6)).map(|tile| tile.to_string()).collect();
                if self.chance(3) {
                    tiles[1] = "fig".into();
                }
                if self.is_mixed {
                    tiles.splice(2.., (0..3).map(|_| self.random.choice(COMPOUNDS).unwrap().into()));
                }
                self.random.shuffle(&mut tiles);
                Shape::List(tiles)
            }
        }
    }

    fn start(&mut self, shape: &Shape) -> String {
        match shape {
            Shape::Integer => self.random.i64(-3..9).to_string(),
            Shape::Atom => ATOMS[self.random.usize(..5)].into(),
            Shape::List(items) => format!("[{}]", items.join(", ")),
            Shape::Compound(parts) => {
                format!("s({})", parts.iter().map(|part| self.start(part)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn pattern(&mut self, shape: &Shape, scope: &mut Scope) -> String {
        let variable = self.variable();
        match shape {
            Shape::Integer => scope.integers.push(variable.clone()),
            Shape::Atom => scope.scalars.push(variable.clone()),
            Shape::List(_) => scope.lists.push(variable.clone()),
            Shape::Compound(parts) => {
                return format!(
                    "s({})",
                    parts.iter().map(|part| self.pattern(part, scope)).collect::<Vec<_>>().join(", ")
                );
            }
        }
        variable
    }

    fn clause(&mut self, shape: &Shape, most_goals: usize) -> (String, Scope, Vec<String>) {
        let mut scope = Scope::default();
        let state = self.pattern(shape, &mut scope);
        let mut goals = vec!["true".to_owned()];
        if let Some(list) = scope.lists.first().cloned() {
            let weight = self.variable();
            goals.push(format!("weigh({list}, 0, {weight})"));
            scope.integers.push(weight);
        }
        goals.extend((0..self.random.usize(..=most_goals)).map(|_| self.goal(&mut scope, 2)));
        (state, scope, goals)
    }

    fn next(&mut self, shape: &Shape, scope: &mut Scope, goals: &mut Vec<String>) -> String {
        match shape {
            Shape::Integer => {
                let (expression, modulus) =
                    (self.expression(scope, 2), self.random.choice([7, 40, 1000, 1_i64 << 40]).unwrap());
                let bounded = if self.chance(5) { expression } else { format!("truncate({expression}) rem {modulus}") };
                self.bind(goals, bounded)
            }
            Shape::Atom => self.scalar(scope),
            Shape::List(_) => {
                let (list, result) = (self.choose(&scope.lists, "[]"), self.variable());
                let [place, first, second] = [(); 3].map(|()| self.variable());
                goals.push(match self.random.usize(..5) {
                    0 => format!("{result} = {list}"),
                    1 => format!("append({first}, {second}, {list}), append({second}, {first}, {result})"),
                    2 => format!("put({}, {}, {list}, {result})", self.index(scope), self.scalar(scope)),
                    _ => format!(
                        "nth0({place}, {list}, 0), {first} is {place} + {}, {first} >= 0, nth0({first}, {list}, {second}), \
                         maplist(trade(0, {second}), {list}, {result})",
                        self.random.choice([-2, -1, 1, 2]).unwrap()
                    ),
                });
                result
            }
            Shape::Compound(parts) => {
                format!("s({})", parts.iter().map(|part| self.next(part, scope, goals)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn scalar(&mut self, scope: &Scope) -> String {
        let constant = self.scalar_constant();
        match self.random.usize(..4) {
            0 => constant,
            1 => self.choose(&scope.integers, &constant),
            _ => self.choose(&scope.scalars, &constant),
        }
    }

    fn index(&mut self, scope: &Scope) -> String {
        if self.chance(2) { self.random.usize(..3).to_string() } else { self.choose(&scope.integers, "1") }
    }

    fn expression(&mut self, scope: &Scope, depth: usize) -> String {
        const COMMON: [&str; 9] = ["+", "+", "-", "-", "*", "//", "mod", "div", "rem"];
        const RARE: [&str; 7] = ["/", "/\\", "\\/", "xor", ">>", "<<", "**"];
        if depth == 0 || self.chance(5) {
            return match self.random.usize(..60) {
                0 => self
                    .random
                    .choice(["4611686018427387904", "(-9223372036854775807)", "2305843009213693952", "0.5"])
                    .unwrap()
                    .into(),
                1 => self.choose(&scope.scalars, "1000003"),
                2..20 => format!("({})", self.random.i64(-4..10)),
                _ => self.choose(&scope.integers, "2"),
            };
        }
        let (left, right) = (self.expression(scope, depth - 1), self.expression(scope, depth - 1));
        match self.random.usize(..16) {
            0 => format!("({left} {} {right})", RARE[self.random.usize(..RARE.len())]),
            1 | 2 => format!("{}({left}, {right})", self.random.choice(["min", "max", "gcd"]).unwrap()),
            3 => format!("{}({left})", self.random.choice(["abs", "abs", "-", "sign", "\\", "ceiling"]).unwrap()),
            4 => format!("round(sqrt(abs({left})))"),
            5..10 => format!(
                "({left} {} ({}))",
                COMMON[self.random.usize(4..COMMON.len())],
                self.random.choice([2, 3, 8, -3]).unwrap()
            ),
            _ => format!("({left} {} {right})", COMMON[self.random.usize(..COMMON.len())]),
        }
    }

    fn comparison(&mut self, scope: &Scope) -> String {
        if self.is_arithmetic || self.chance(2) {
            let relation = self.random.choice(["<", ">", "=<", ">=", "=:=", "=\\=", "=\\="]).unwrap();
            return format!("{} {relation} {}", self.expression(scope, 1), self.expression(scope, 1));
        }
        let (left, right, list) = (self.scalar(scope), self.scalar(scope), self.choose(&scope.lists, "[1, fig]"));
        let test = self.random.choice(["atom", "integer", "atomic", "compound", "callable"]).unwrap();
        let right = if self.is_mixed && self.chance(4) { format!("t({right})") } else { right };
        match self.random.usize(..7) {
            0 => format!("{test}({left})"),
            1 => format!("memberchk({left}, {list})"),
            2 => format!("{list} @=< {}", self.choose(&scope.lists, "[2]")),
            3 => format!("forall(member(Each, {list}), Each \\== {left})"),
            4 => format!("link({left}, {right}, _)"),
            _ => format!("{left} {} {right}", self.random.choice(["=", "\\=", "==", "\\==", "@<", "@>="]).unwrap()),
        }
    }

    fn goal(&mut self, scope: &mut Scope, depth: usize) -> String {
        let (new, index, integer) = (self.variable(), self.index(scope), self.choose(&scope.integers, "3"));
        let goal = match self.random.usize(..if self.is_arithmetic { 12 } else { 24 }) {
            0 => return self.comparison(scope),
            1 if depth > 0 => {
                return format!("\\+ ({}, {})", self.comparison(scope), self.goal(&mut scope.clone(), depth - 1));
            }
            2 => return format!("( {} -> ! ; true )", self.comparison(scope)),
            3 if self.chance(2) => return "!".into(),
            4..7 if depth > 0 => {
                let (mut inner, mut other) = (scope.clone(), scope.clone());
                let test = format!("{}, {}", self.goal(&mut inner, depth - 1), self.comparison(&inner));
                let link = self.random.choice(["->", "->", "*->", ","]).unwrap();
                let (then, before) = (self.expression(&inner, 1), self.goal(&mut other, depth - 1));
                format!("( {test} {link} {new} is {then} ; {before}, {new} is {} )", self.expression(&other, 1))
            }
            7 => format!("member({new}, [{index}, -2, {integer}])"),
            8 => format!(
                "between({}, {}, {new}), {new} < 4",
                self.random.i64(-1..2),
                self.random.choice(["2", &index]).unwrap()
            ),
            9 => format!("halvings({integer}, {new})"),
            10 => format!("reach({integer}, {}, {new})", self.random.choice([-1, 2]).unwrap()),
            12.. => return self.list_goal(scope, new),
            _ => format!("{new} is {}", self.expression(scope, 2)),
        };
        scope.integers.push(new);
        goal
    }

    fn list_goal(&mut self, scope: &mut Scope, new: String) -> String {
        let (index, item, each, spare) = (self.index(scope), self.scalar(scope), self.variable(), self.variable());
        let literal = format!("[{item}, {}, 0]", self.scalar(scope));
        let (list, other) = (self.choose(&scope.lists, &literal), self.choose(&scope.lists, "[0, 1, 2]"));
        let (bound, goal) = match self.random.usize(..if self.is_mixed { 40 } else { 25 }) {
            25..28 => (&mut scope.scalars, format!("member({new}, {list})")),
            28 | 29 => {
                (&mut scope.scalars, format!("member({each}, {list}), ( {each} = t({new}) ; {each} = p(_, {new}) )"))
            }
            30 => (
                &mut scope.scalars,
                format!("member({each}, {list}), {new} = {}({each})", ["t", "w"][self.variables % 2]),
            ),
            31 => (&mut scope.scalars, format!("member({each}, {list}), functor({each}, {new}, _)")),
            32 => (&mut scope.scalars, format!("member({each}, {list}), {each} =.. [_, {new}|_]")),
            33 => (&mut scope.scalars, format!("member({each}, {list}), compound({each}), arg(_, {each}, {new})")),
            34 => (&mut scope.integers, format!("member({each}, {list}), {each} = _-_, {new} is {each}")),
            35 => (&mut scope.integers, format!("member({each}, {list}), {each} = t(_), call({each}, {new})")),
            36 | 37 => (&mut scope.lists, format!("maplist(turn, {list}, {new})")),
            38 | 39 => (&mut scope.lists, format!("select(t({each}), {list}, p({index}, {each}), {new})")),
            0 => (&mut scope.scalars, format!("member({new}, {list})")),
            23 => (
                &mut scope.scalars,
                format!("findall({each}, (member({each}, {list}), {each} @> {item}), {spare}), member({new}, {spare})"),
            ),
            1 => (&mut scope.scalars, format!("nth1({index}, {list}, {new})")),
            2 => (&mut scope.scalars, format!("link({item}, {new}, _)")),
            3 => (&mut scope.scalars, format!("foldl(larger, {list}, {item}, {new})")),
            4 => (&mut scope.scalars, format!("{spare} =.. [f|{list}], arg({index}, {spare}, {new})")),
            5 => (&mut scope.scalars, format!("compare({new}, {item}, {index})")),
            6 => (&mut scope.integers, format!("nth0({new}, {list}, {item})")),
            7 => (&mut scope.integers, format!("place({item}, {list}, {new})")),
            8 => (&mut scope.integers, format!("tally({item}, {list}, 0, {new})")),
            9 => (&mut scope.integers, format!("once(differ({list}, {other}, {new}))")),
            10 => (&mut scope.integers, format!("include(integer, {list}, {spare}), sum_list({spare}, {new})")),
            11 => (&mut scope.integers, format!("atom_length({item}, {new})")),
            12 => (&mut scope.integers, format!("link(_, {item}, {spare}), {new} is ceiling({spare})")),
            13 => {
                let summary = self.random.choice(["length", "sum_list", "max_list"]).unwrap();
                (
                    &mut scope.integers,
                    format!(
                        "findall({each}, (member({each}, {list}), small({each})), {spare}), {summary}({spare}, {new})"
                    ),
                )
            }
            14 => {
                let specification = self.random.choice(["count", "sum(N)", "min(N)"]).unwrap().replace('N', &each);
                (
                    &mut scope.integers,
                    format!(
                        "aggregate_all({specification}, (nth0({each}, {list}, {spare}), {spare} @> {item}), {new})"
                    ),
                )
            }
            15 => (&mut scope.lists, format!("reverse({list}, {new})")),
            16 => (&mut scope.lists, format!("{}({list}, {new})", self.random.choice(["msort", "sort"]).unwrap())),
            17 => (&mut scope.lists, format!("sort(0, @>=, {list}, {new})")),
            18 => (&mut scope.lists, format!("select({spare}, {list}, {each}), {new} = [{spare}|{each}]")),
            19 => (&mut scope.lists, format!("select({item}, {list}, {new})")),
            20 => (&mut scope.lists, format!("exclude(small, {list}, {new})")),
            21 => (&mut scope.lists, format!("findall({each}, (member({each}, {list}), {each} \\== {item}), {new})")),
            22 => (&mut scope.lists, format!("setof({each}, nth0({each}, {list}, {spare}), {new})")),
            _ => (&mut scope.lists, format!("length({list}, {spare}), {spare} < 5, {new} = [{item}|{list}]")),
        };
        bound.push(new);
        goal
    }
}
