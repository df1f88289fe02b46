//! Ranks and proofs of reversibility against every state of small models, and sweeps against the engine.

use std::collections::HashSet;
use std::sync::Arc;

use super::generator::{Generator, Material};
use super::task;
use crate::problem::compiled::{ClosedRules, Method, closed_rules};
use crate::problem::{Break, Fault, Job, RuleSpace, Scale, Task, Tier, distances, tier};
use crate::term::Number;

const PANCAKES: &str = "move(S, N) :- T = [_,_|_], append(T, R, S), reverse(T, F), append(F, R, N).";
const SLIDES: &str = "
    slide(From, S, To, N) :- member(D, [-3, -1, 1, 3]), To is From + D, between(0, 5, To),
        (abs(D) =:= 1 -> From // 3 =:= To // 3 ; true), nth0(To, S, T), put(From, T, S, F), put(To, 0, F, N).
    put(I, X, L, M) :- nth0(I, L, _, R), nth0(I, M, X, R).";

fn rules(text: &str, tier: Tier) -> Task {
    task(&format!("goal(none). {text}"), tier, Method::default())
}

fn layers(task: &mut Task) -> Vec<(Number, u64)> {
    distances(task, &Scale::default(), None, &mut ()).unwrap().0.layers
}

/// Gives a model that is quickly proved closed.
struct CloseBriefly;

impl Job for CloseBriefly {
    type Output = Option<Arc<ClosedRules>>;

    fn run<S: RuleSpace>(&mut self, _: &mut S, _: S::State) -> Result<Self::Output, Break> {
        Ok(None)
    }

    fn run_closed(&mut self, _: &mut Task, rules: &Arc<ClosedRules>) -> Option<Result<Self::Output, Fault>> {
        Some(Ok(Some(rules.clone())))
    }
}

/// Checks all that a rank promises. Gives its size, and whether each move between ranked states is undone by one.
fn try_every_rank(task: &Task, rules: &ClosedRules) -> Option<(u64, bool)> {
    let layout = Some(&rules.model.layout).filter(|layout| layout.words() == 1)?;
    let start = layout.pack(&task.start).unwrap();
    let rank = rules.rank::<1>(&[start]).filter(|rank| rank.size() <= 20_000)?;
    let (numbers, mut keys, mut back): (Vec<u64>, _, _) = ((0..rank.size()).collect(), Vec::new(), Vec::new());
    rank.unrank(&numbers, &mut keys);
    rank.rank(&keys, &mut back);
    assert!(back == numbers);
    let (ranked, mut moves): (HashSet<_>, _) = (keys.iter().copied().collect(), HashSet::new());
    assert!(ranked.contains(&start));
    for key in keys {
        // Some codes of a collection stand for no list.
        assert!(!layout.collections.is_empty() || layout.pack(&layout.unpack(&key)) == Some(key));
        let mut neighbours = Vec::new();
        rules.neighbours(&key, &mut neighbours);
        assert!(neighbours.iter().all(|next| ranked.contains(next)));
        moves.extend(neighbours.into_iter().map(|next| (key, next)));
    }
    Some((rank.size(), moves.iter().all(|&(from, to)| moves.contains(&(to, from)))))
}

#[test]
fn ranks_are_as_few_as_the_model_proves_and_reversible_moves_are_known() {
    let tiles = format!("start([0,1,2,3,4,5]). move(S, N) :- nth0(From, S, 0), slide(From, S, _, N). {SLIDES}");
    let marked = format!("start(0-[0,1,2,3,4,5]). move(From-S, To-N) :- slide(From, S, To, N). {SLIDES}");
    for (text, size, is_reversible) in [
        (format!("start([1,2,3,4,5]). {PANCAKES}"), 120, true),
        (format!("start([40,10,pear,30]). {PANCAKES}"), 24, true),
        (tiles, 720, true),
        (marked, 720, true),
        ("start([1,2,3,4]). move([A|R], N) :- append(R, [A], N). move([A,B|R], [B,A|R]).".into(), 24, false),
        ("start([1,2,3,4]). move([A,B,C,D], N) :- member(N, [[B,A,C,D], [A,C,B,D]]).".into(), 6, true),
        ("start([1,2,3]). move([A,B,C], N) :- A < B, N = [B,A,C] ; N = [A,C,B].".into(), 6, false),
        ("start(0-a). move(N-X, M-X) :- member(D, [-1, 1]), M is (N + D) mod 7.".into(), 7, true),
        ("start(0/0). move(X/Y, U/Y) :- U is (X + 1) mod 5. move(X/Y, X/V) :- V is 1 - Y.".into(), 10, false),
    ] {
        let task = rules(&text, Tier::Auto);
        let closed = closed_rules(&task).unwrap_or_else(|obstacle| panic!("{}: {text}", obstacle.reason));
        assert_eq!(try_every_rank(&task, &closed), Some((size, is_reversible)), "{text}");
        assert_eq!(closed.is_reversible(1_000_000), is_reversible, "{text}");
    }
}

#[test]
fn sets_stacks_and_large_tables_have_ranks_and_the_layers_of_the_engine() {
    let cells: String = (0..1200).filter(|n| n % 7 != 3).map(|n| format!("cell({}, {}). ", n / 40, n % 40)).collect();
    let walk =
        "start(0-0). move(R-C, S-D) :- member(E/F, [1/0, 0/1, -1/0, 0/(-1)]), S is R + E, D is C + F, cell(S, D).";
    let jumps: String = (0..1100).map(|n| format!("jump({n}, {}). ", n * n % 1100)).collect();
    for text in [
        "start([]). move(S, N) :- between(1, 7, I), (ord_memberchk(I, S) -> ord_del_element(S, I, N) ; ord_add_element(S, I, N)).",
        "start([]). move(S, [X|S]) :- length(S, L), L < 4, member(X, [a, b, c]). move([_|S], S).",
        "start([a,b,c]-[]). move([X|A]-B, A-[X|B]). move(A-[X|B], N-B) :- N = [X|A] ; append(A, [X], N).",
        "start([]). move(S, N) :- length(S, L), L < 5, member(X, [1, 2, 5]), msort([X|S], N). move(S, N) :- select(_, S, N).",
        "start([[a],[b],[c],[d]]). move(S, N) :- select([X|R], S, T), (R == [] -> U = T ; U = [R|T]),
            (select(V, U, W), M = [[X|V]|W] ; M = [[X]|U]), sort(M, N).",
        &format!("{cells}{walk}"),
        &format!("{jumps}start(2). move(A, B) :- jump(A, B) ; A < 50, B is A + 1."),
    ] {
        let mut compiled = rules(text, Tier::Native);
        let closed = closed_rules(&compiled).unwrap_or_else(|obstacle| panic!("{}: {text}", obstacle.reason));
        let (_, is_reversible) = try_every_rank(&compiled, &closed).unwrap_or_else(|| panic!("no ranks: {text}"));
        assert!(is_reversible || !closed.is_reversible(100_000), "{text}");
        assert_eq!(layers(&mut compiled), layers(&mut rules(text, Tier::Engine)), "{text}");
    }
}

#[test]
fn sweeps_of_generated_rules_give_the_layers_of_the_engine() {
    let materials = [Material::Integers, Material::Structures, Material::MixedItems];
    let generated = (0..60).map(|seed| Generator::program(seed, materials[seed as usize % 3]));
    let shapes = "start(shut). goal(none). move(shut, open(0)). move(open(N), open(M)) :- N < 3, M is N + 1.
        move(open(N), both(N, N)). move(both(A, B), both(B, C)) :- C is (A + 1) mod 4.";
    let mut ranked = 0;
    for text in generated.chain([shapes.to_owned()]) {
        let mut compiled = task(&text, Tier::Native, Method::default());
        let Ok((Some(closed), _)) = tier::run(&mut compiled, &mut CloseBriefly) else { continue };
        let Some((_, is_reversible)) = try_every_rank(&compiled, &closed) else { continue };
        assert!(is_reversible || !closed.is_reversible(1_000_000), "{text}");
        assert_eq!(layers(&mut compiled), layers(&mut task(&text, Tier::Engine, Method::default())), "{text}");
        ranked += 1;
    }
    assert!(ranked >= 5, "only {ranked} programs had ranks");
}
