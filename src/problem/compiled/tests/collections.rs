//! Rules over sets, sorted lists, stacks and tables: random ones, and puzzles as people write them.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

use super::{agree, agree_on_generated, task};
use crate::model::layout::collections::Encoding;
use crate::problem::Tier;
use crate::problem::compiled::{Allowance, Method, Patience, Subject, Survey, closed_rules, modelling};

/// The library's work as people write it for themselves.
const HELPERS: &str = "
in(X, [X|_]).
in(X, [_|T]) :- in(X, T).
take(X, [X|T], T).
take(X, [H|T], [H|R]) :- take(X, T, R).
drop(_, [], []).
drop(X, [H|T], R) :- ( H == X -> R = S ; R = [H|S] ), drop(X, T, S).
insert(X, [], [X]).
insert(X, [H|T], [X,H|T]) :- X @< H, !.
insert(X, [H|T], [H|T]) :- X == H, !.
insert(X, [H|T], [H|R]) :- insert(X, T, R).
size([], 0).
size([_|T], N) :- size(T, M), N is M + 1.
flip([], Done, Done).
flip([H|T], Done, R) :- flip(T, [H|Done], R).
pairs([A,B|T], N) :- !, pairs(T, M), ( A @< B -> N is M + 1 ; N = M ).
pairs(_, 0).
walk(L, N) :- ( L = [H|T] -> walk(T, M), weight(H, W), N is M + W ; N = 0 ).
heavy(X) :- weight(X, W), W > 1.
add(X, Sum, More) :- weight(X, W), More is Sum + W.
weight(X, W) :- ( integer(X) -> W is abs(X) mod 4 ; atom(X) -> atom_length(X, W) ; W = 2 ).
";

const UNIVERSES: [[&str; 6]; 5] = [
    ["1", "2", "3", "4", "5", "6"],
    ["pear", "fig", "zest", "apple", "'Big'", "up"],
    ["1-1", "1-2", "2-1", "2-3", "3-2", "3-3"],
    ["free", "on(a,b)", "on(b,a)", "clear(a)", "7", "at(1,x)"],
    ["0", "-3", "2.5", "a", "\"text\"", "90"],
];

/// How the two lists of a state are kept.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sets,
    SharedOut,
    Sorted,
    Stacks,
    /// The first is a sorted list of stacks, and the second is not used.
    Piles,
}

/// What a clause has bound so far.
struct Scope {
    items: Vec<String>,
    lists: Vec<String>,
    counts: Vec<String>,
}

struct Generator {
    random: Rng,
    kind: Kind,
    universe: [&'static str; 6],
    variables: usize,
}

/// A program whose states are `s(Item, List, List)`.
fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let kind = [Kind::Sets, Kind::SharedOut, Kind::Sorted, Kind::Stacks, Kind::Piles][seed as usize % 5];
    let universe = UNIVERSES[random.usize(..if kind == Kind::Piles { 2 } else { UNIVERSES.len() })];
    let mut generator = Generator { random, kind, universe, variables: 0 };
    let mut text = generator.start();
    for number in 0..generator.random.usize(3..6) {
        let (mut scope, mut goals) = generator.clause(number / 2);
        let (item, next) = (generator.item(&scope), generator.next(&mut scope, &mut goals));
        let item = if kind == Kind::Piles { "I".into() } else { item };
        let cost = if generator.random.bool() { "1".into() } else { generator.count(&scope) };
        writeln!(text, "move(s(I, A, B), s({item}, {next}), go, {cost}) :- {}.", goals.join(", ")).unwrap();
    }
    text += "move(s(I, A, B), s(J, A, B), turn, 1) :- link(I, J).\n";
    let (scope, goals) = generator.clause(3);
    writeln!(
        text,
        "heuristic(s(I, A, B), H) :- {}, H = {}, !.\nheuristic(_, 0).",
        goals.join(", "),
        generator.count(&scope)
    )
    .unwrap();
    for name in ["goal", "unsafe"].into_iter().take(generator.random.usize(1..3)) {
        let (scope, goals) = generator.clause(1);
        let tests = [generator.test(&scope), generator.test(&scope)].join(", ");
        writeln!(text, "{name}(s(I, A, B)) :- {}, {tests}.", goals.join(", ")).unwrap();
    }
    text + &generator.tables() + HELPERS
}

impl Generator {
    fn member(&mut self) -> &'static str {
        self.universe[self.random.usize(..6)]
    }

    fn members(&mut self, most: usize) -> String {
        format!("[{}]", (0..self.random.usize(..=most)).map(|_| self.member()).collect::<Vec<_>>().join(", "))
    }

    fn start(&mut self) -> String {
        let mut all = self.universe;
        self.random.shuffle(&mut all);
        let (first, second) = (all[..3].join(", "), all[3..5].join(", "));
        let lists = match self.kind {
            Kind::Sets => format!("sort([{first}], A), sort({}, B)", self.members(3)),
            Kind::SharedOut => format!("sort([{first}], A), sort([{second}], B)"),
            Kind::Sorted => format!("msort([{first}, {}], A), msort({}, B)", all[0], self.members(3)),
            Kind::Stacks => format!("A = [{first}], B = {}", self.members(2)),
            Kind::Piles => format!("msort([[{first}], [{second}]], A), B = none"),
        };
        format!("start(s({}, A, B)) :- {lists}.\n", all[0])
    }

    /// Enough facts to be looked up: pairs of items, and an item with a list.
    fn tables(&mut self) -> String {
        let mut text = String::new();
        for number in 0..26 {
            let from = if number < 8 { self.universe[number % 6].into() } else { format!("spare{number}") };
            writeln!(text, "link({from}, {}).", self.member()).unwrap();
        }
        for number in 0..26 {
            let from = if number < 6 { self.universe[number].into() } else { format!("spare{number}") };
            writeln!(text, "near({from}, {}).", self.members(3)).unwrap();
        }
        text
    }

    fn variable(&mut self) -> String {
        self.variables += 1;
        format!("V{}", self.variables)
    }

    fn pick(&mut self, choices: &[String]) -> String {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn item(&mut self, scope: &Scope) -> String {
        if self.random.usize(..4) == 0 { self.member().into() } else { self.pick(&scope.items) }
    }

    fn count(&mut self, scope: &Scope) -> String {
        self.pick(&scope.counts)
    }

    fn clause(&mut self, most_goals: usize) -> (Scope, Vec<String>) {
        let mut scope =
            Scope { items: vec!["I".into()], lists: vec!["A".into(), "B".into()], counts: vec!["2".into()] };
        let mut goals = vec!["true".to_owned()];
        if self.kind == Kind::Piles {
            scope.lists = vec![if most_goals == 0 { "[]".into() } else { "Pile".into() }];
            goals.extend(
                (most_goals > 0)
                    .then(|| ["member(Pile, A)", "A = [Pile|_]", "last(A, Pile)"][self.random.usize(..3)].into()),
            );
        }
        goals.extend((0..most_goals).map(|_| self.goal(&mut scope)));
        (scope, goals)
    }

    /// One of `templates`, with `{new}`, items, lists and spare variables filled in.
    fn fill(&mut self, templates: &[&str], scope: &Scope, new: &str) -> String {
        let template = templates[self.random.usize(..templates.len())].replace("{new}", new);
        let parts = [
            ("{x}", self.item(scope)),
            ("{y}", self.item(scope)),
            ("{l}", self.pick(&scope.lists)),
            ("{m}", self.pick(&scope.lists)),
            ("{n}", self.count(scope)),
            ("{few}", self.members(3)),
            ("{u}", self.variable()),
            ("{v}", self.variable()),
            ("{w}", self.variable()),
        ];
        parts.iter().fold(template, |text, (name, part)| text.replace(name, part))
    }

    fn test(&mut self, scope: &Scope) -> String {
        const TESTS: [&str; 22] = [
            "memberchk({x}, {l})",
            "ord_memberchk({x}, {l})",
            "in({x}, {l})",
            "{l} == {m}",
            "{l} @< {m}",
            "{l} = {few}",
            "{l} @>= {few}",
            "{l} = []",
            "{l} = [_, _|_]",
            "subset({few}, {l})",
            "ord_subset({l}, {m})",
            "{n} > 1",
            "ord_disjoint({l}, {m})",
            "forall(member({u}, {l}), heavy({u}))",
            "maplist(heavy, {l})",
            "near({x}, {l})",
            "compound({l})",
            "is_list({l}), atomic({m})",
            "member({u}, {l}), link({u}, {v}), memberchk({v}, {m})",
            "nextto({x}, _, {l})",
            "is_set({l})",
            "functor({l}, _, 2)",
        ];
        let test = self.fill(&TESTS, scope, "");
        if self.random.usize(..3) == 0 { format!("\\+ ({test})") } else { test }
    }

    fn goal(&mut self, scope: &mut Scope) -> String {
        const ITEMS: [&str; 12] = [
            "member({new}, {l})",
            "in({new}, {l})",
            "{l} = [{new}|_]",
            "last({l}, {new})",
            "nth0({n}, {l}, {new})",
            "link({x}, {new})",
            "max_member({new}, {l})",
            "memberchk({new}, {l})",
            "{l} = [_, {new}|_]",
            "append(_, [{new}, _], {l})",
            "member({new}, {l}), {new} @> {x}, !",
            "arg(1, {l}, {new})",
        ];
        const COUNTS: [&str; 9] = [
            "length({l}, {new})",
            "size({l}, {new})",
            "nth1({new}, {l}, {x})",
            "pairs({l}, {new})",
            "walk({l}, {new})",
            "foldl(add, {l}, 0, {new})",
            "aggregate_all(count, member(_, {l}), {new})",
            "nth0({new}, {l}, _, _)",
            "maplist(weight, {l}, {u}), sum_list({u}, {new})",
        ];
        const LISTS: [&str; 30] = [
            "select({x}, {l}, {new})",
            "select(_, {l}, {new})",
            "take(_, {l}, {new})",
            "take({x}, {l}, {new})",
            "delete({l}, {x}, {new})",
            "drop({x}, {l}, {new})",
            "insert({x}, {l}, {new})",
            "reverse({l}, {new})",
            "flip({l}, [], {new})",
            "append({l}, {m}, {new})",
            "append({l}, [{x}], {new})",
            "append(_, {new}, {l})",
            "subtract({l}, {m}, {new})",
            "intersection({l}, {m}, {new})",
            "union({l}, {few}, {new})",
            "near({x}, {new})",
            "ord_union({l}, {m}, {new})",
            "ord_subtract({l}, {m}, {new})",
            "ord_add_element({l}, {x}, {new})",
            "ord_del_element({l}, {x}, {new})",
            "sort([{x}, {y}|{l}], {new})",
            "msort([{x}|{l}], {new})",
            "sort(0, @>=, {l}, {new})",
            "include(heavy, {l}, {new})",
            "select({x}, {l}, {y}, {new})",
            "findall({u}, (member({u}, {l}), {u} @> {x}), {new})",
            "nth1(_, {l}, _, {new})",
            "{l} = [_|{new}]",
            "setof({u}, {v}^(member({v}, {l}), link({v}, {u})), {new})",
            "( heavy({x}) -> {new} = {l} ; {new} = [{y}|{m}] )",
        ];
        let (new, choice) = (self.variable(), self.random.usize(..8));
        let goal = match choice {
            0 => return self.test(scope),
            1 | 2 => self.fill(&ITEMS, scope, &new),
            3 | 4 => self.fill(&COUNTS, scope, &new),
            _ => self.fill(&LISTS, scope, &new),
        };
        [&mut scope.items, &mut scope.counts, &mut scope.lists][((choice - 1) / 2).min(2)].push(new);
        goal
    }

    /// The two next lists. Most keep to their kind, and now and then one does not.
    fn next(&mut self, scope: &mut Scope, goals: &mut Vec<String>) -> &'static str {
        const SETS: [&str; 9] = [
            "ord_add_element(A, {x}, C), D = B",
            "ord_del_element(A, {x}, C), D = B",
            "sort({l}, C), D = B",
            "insert({x}, A, C), D = B",
            "select(_, A, C), D = B",
            "drop({x}, A, C), sort([{y}|B], D)",
            "\\+ member({x}, A), msort([{x}|A], C), D = B",
            "ord_union(A, B, C), D = []",
            "A = [_|C], D = B",
        ];
        const SHARED_OUT: [&str; 5] = [
            "select({u}, A, C), sort([{u}|B], D)",
            "A = [{u}|C], ( B = [{v}|_] -> {u} @< {v} ; true ), D = [{u}|B]",
            "ord_selectchk({x}, A, C), ord_add_element(B, {x}, D)",
            "take({u}, A, C), insert({u}, B, D)",
            "partition(heavy, A, {u}, C), ord_union({u}, B, D)",
        ];
        const SORTED: [&str; 6] = [
            "select(_, A, {x}, {u}), msort({u}, C), D = B",
            "select({u}, A, C), msort([{u}|B], D)",
            "length(A, {u}), {u} < 5, msort([{x}|A], C), D = B",
            "selectchk({x}, A, C), D = B",
            "sort(A, C), D = B",
            "select({u}, A, {v}), link({u}, {w}), msort([{w}|{v}], C), D = B",
        ];
        const STACKS: [&str; 7] = [
            "A = [{u}|C], D = [{u}|B]",
            "A = [{u}|C], append(B, [{u}], D)",
            "select({u}, A, C), D = [{u}|B]",
            "reverse(A, C), D = B",
            "append({u}, {v}, A), {u} \\== [], C = {v}, append({u}, B, D)",
            "C = {l}, length(C, {u}), {u} < 4, D = B",
            "selectchk({x}, A, C), D = [{y}|B]",
        ];
        const PILES: [&str; 6] = [
            "select([{u}, {v}|{w}], A, R), msort([[{u}], [{v}|{w}]|R], C)",
            "select([{u}|{v}], A, R), select({w}, R, S), delete([{v}, [{u}|{w}]|S], [], T), msort(T, C)",
            "take({u}, A, R), take([{v}], R, S), sort([[{v}|{u}]|S], C)",
            "select([{u}, {v}|{w}], A, [{v}, {u}|{w}], R), msort(R, C)",
            "select({u}, A, R), append({v}, [{w}], {u}), {v} \\== [], msort([{v}, [{w}]|R], C)",
            "select([{u}], A, R), select([{v}|{w}], R, S), {u} @< {v}, sort([[{u}, {v}|{w}]|S], C)",
        ];
        let templates: &[&str] = match self.kind {
            Kind::Piles => &PILES,
            _ if self.random.usize(..30) == 0 => &STACKS[5..],
            Kind::Sets => &SETS,
            Kind::SharedOut => &SHARED_OUT,
            Kind::Sorted => &SORTED,
            Kind::Stacks => &STACKS,
        };
        let goal = self.fill(templates, scope, "");
        let (next, goal) = match self.kind {
            Kind::Piles => ("C, B", goal),
            _ if self.random.bool() => ("C, D", goal),
            _ => ("D, C", with_lists_swapped(&goal)),
        };
        goals.push(goal);
        next
    }
}

/// `goal` with the variables `A` and `B` changing places.
fn with_lists_swapped(goal: &str) -> String {
    let swapped = |word: &str| match word.strip_suffix(|last: char| !last.is_alphanumeric()).unwrap_or(word) {
        "A" => word.replace('A', "B"),
        "B" => word.replace('B', "A"),
        _ => word.into(),
    };
    goal.split_inclusive(|character: char| !character.is_alphanumeric()).map(swapped).collect()
}

#[test]
fn tiers_agree_on_generated_sets_stacks_and_tables() {
    agree_on_generated(40, program);
}

fn puzzle(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/collections/{name}.pl")))
        .unwrap()
}

#[test]
fn puzzles_over_collections_compile_whole_and_are_closed() {
    type Kind = fn(Encoding) -> bool;
    let (bits, places): (Kind, Kind) =
        (|found| matches!(found, Encoding::Bits { .. }), |found| found == Encoding::Places);
    let (counts, rows): (Kind, Kind) =
        (|found| matches!(found, Encoding::Counts { .. }), |found| matches!(found, Encoding::Rows { .. }));
    let puzzles: [(&str, Kind); 18] = [
        ("coins", counts),
        ("crates", bits),
        ("farmer", rows),
        ("fetch", rows),
        ("floors", places),
        ("gripper", bits),
        ("herd", counts),
        ("lamps", bits),
        ("own_lists", bits),
        ("round_trip", bits),
        ("salesman", bits),
        ("stacks", |found| found == Encoding::Links),
        ("torch", places),
        ("towers", places),
        ("visited", rows),
        ("water", rows),
        ("unsorted", bits),
        ("yard", rows),
    ];
    for (name, is_expected) in puzzles {
        let text = puzzle(name);
        let report = agree(&text, 120).unwrap_or_else(|| panic!("{name} is refused"));
        assert!(report.reason.is_none(), "{name}: {:?}", report.reason);
        let closed = closed_rules(&task(&text, Tier::Native, Method::default()))
            .unwrap_or_else(|leak| panic!("{name}: {leak:?}"));
        assert!(is_expected(closed.model.layout.collections.all[0].encoding), "{name}");
    }
}

#[test]
fn puzzles_whose_bounds_are_not_plain_compile_all_the_same() {
    for name in ["errands", "water_sorted"] {
        let report = agree(&puzzle(name), 120).unwrap_or_else(|| panic!("{name} is refused"));
        assert!(report.reason.is_none(), "{name}: {:?}", report.reason);
    }
}

#[test]
fn a_row_whose_cells_have_unrelated_conditions_is_stored_within_the_budget() {
    let rules = "start([3]). goal([a, 3]). next(a, f(1)). next(f(1), f(2)). next(f(2), 3). next(3, a).
        move(Row, [Item|Row]) :- next(Item, _), \\+ member(Item, Row).
        move(Row, Next) :- maplist(next, Row, Next).";
    let subject = Subject::of(&task(rules, Tier::Native, Method::default()));
    let survey = Survey::of(&subject, &|_| true);
    let longest_stretch = std::cell::Cell::new(0);
    let proceed = |steps: usize| {
        longest_stretch.set(longest_stretch.get().max(steps));
        true
    };
    let allowance = Allowance { budget: 30_000_000, proceed: &proceed };
    let model = modelling::model(&subject, &survey, false, Patience::Thorough, allowance);
    assert!(model.is_ok() && longest_stretch.get() < 2_000_000, "{} steps without a pause", longest_stretch.get());
    assert!(agree(rules, 100).is_some());
}

/// The line and the reason of what keeps `rules` from compiling.
fn blamed(rules: &str) -> (u32, String) {
    let task = task(rules, Tier::Native, Method::default());
    let subject = Subject::of(&task);
    let survey = Survey::of(&subject, &|_| true);
    let allowance = Allowance { budget: 100_000, proceed: &|_| true };
    let refusal = modelling::model(&subject, &survey, false, Patience::Brief, allowance).err().expect("it is refused");
    (refusal.obstacle.place.expect("it has a place").line(), refusal.obstacle.reason)
}

#[test]
fn the_goal_that_multiplies_the_cases_is_blamed_and_not_the_last_to_run() {
    let (line, reason) = blamed(
        "start(0). goal(7).
         move(N, M) :- N < 5,
             member(A, [1, 2, 3]),
             (   N > 90 -> B = 0
             ;   between(1, 300, B)
             ),
             between(1, 40, C),
             M is (N * A + B * C) mod 5000, M < 3.",
    );
    assert_eq!(line, 5, "{reason}");
    assert!(reason.starts_with("between/3 has 300 answers here, and with the 40 of between/3 on line 7"), "{reason}");
}

#[test]
fn a_goal_that_is_too_much_on_its_own_is_blamed() {
    let (line, reason) = blamed(
        "start([1, 2, 3, 4, 5, 6, 7, 8, 9]). goal([]).
         move(Old, New) :- Old = [A|_], member(B, [1, 2]), A > B,
             permutation(Old, New).
         move([A|Rest], New) :- append(Rest, [A], New).",
    );
    assert_eq!(line, 3, "{reason}");
    assert!(reason.starts_with("permutation/2 has too many cases of its own"), "{reason}");
}
