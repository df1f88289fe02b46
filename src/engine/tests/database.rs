//! Indexed, changing tables of clauses against a plain list.

use fastrand::Rng;

use super::*;

/// A fact `f(Id, A, B)`, where `None` is a variable.
type Fact = (usize, [Option<u8>; 2]);

fn pattern(random: &mut Rng, one_in: u8) -> [Option<u8>; 2] {
    [(); 2].map(|()| (random.u8(..one_in) > 0).then(|| random.u8(..4)))
}

fn written([first, second]: [Option<u8>; 2]) -> String {
    format!(
        "{}, {}",
        first.map_or(["_", "p(_, _)"][usize::from(second.is_some())].into(), |value| match value {
            0 => "p([0], a)".into(),
            _ => format!("p([{value}|_], _)"),
        }),
        second.map_or("_".into(), |value| value.to_string())
    )
}

fn matching(facts: &[Fact], pattern: [Option<u8>; 2]) -> Vec<usize> {
    let agrees =
        |fact: &&Fact| fact.1.iter().zip(pattern).all(|(mine, theirs)| mine.zip(theirs).is_none_or(|(a, b)| a == b));
    facts.iter().filter(agrees).map(|fact| fact.0).collect()
}

#[test]
fn a_call_sees_the_clauses_as_they_were_when_it_began() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let (mut machine, mut facts, mut count) = (loaded(":- dynamic f/3."), Vec::<Fact>::new(), 0);
        for _ in 0..12 {
            let (watched, mut changes) = (pattern(&mut random, 2), Vec::new());
            let expected: Vec<String> = matching(&facts, watched).iter().map(usize::to_string).collect();
            for _ in 0..random.usize(..120) {
                let arguments = pattern(&mut random, 8);
                count += 1;
                changes.push(match random.u8(..9) {
                    0..2 => {
                        facts.insert(0, (count, arguments));
                        format!("asserta(f({count}, {}))", written(arguments))
                    }
                    2..5 => {
                        facts.push((count, arguments));
                        format!("assertz(f({count}, {}))", written(arguments))
                    }
                    _ => {
                        let first = matching(&facts, arguments).first().copied();
                        facts.retain(|fact| Some(fact.0) != first);
                        format!("ignore(retract(f(_, {})))", written(arguments))
                    }
                });
            }
            // The changes are made while the call is at its first answer.
            let change = format!("maplist(call, [{}])", changes.join(", "));
            let goal = format!(
                "Id = Id, ( call_nth(f(Id, {}), N) *-> ( N == 1 -> {change} ; true ) ; {change}, fail )",
                written(watched)
            );
            assert_eq!(answers(&mut machine, &goal).unwrap(), expected, "seed {seed}");
        }
    }
}

#[test]
fn an_index_leaves_no_choice_point_after_the_last_match() {
    let facts: String = (0..100).map(|number| format!("e(p({number}), {}).\n", number + 1)).collect();
    let mut machine = loaded(&facts);
    for goal in ["e(p(50), _)", "e(_, 50)", "append([1], [2], _)", "maplist(succ, [1], _)", "catch(true, _, true)"] {
        let mut answers = machine.solve(&term(goal));
        assert!(answers.next().unwrap() && !answers.may_have_more(), "{goal}");
    }
}

#[test]
fn facts_that_hold_variables_are_found_without_a_scan() {
    let fact = |number| format!("move(s({number}, K), [K, at(p({}, _))]).\n", number + 1);
    let mut machine = loaded(&(0..3000).map(fact).collect::<String>());
    machine.set_limits(crate::engine::Limits { inferences: Some(50), ..Default::default() });
    for goal in ["move(s(2000, k), [_, at(p(N, _))])", "move(s(M, _), [k, at(p(2002, 0))])"] {
        let mut answers = machine.solve(&term(goal));
        assert!(answers.next().unwrap() && !answers.may_have_more(), "{goal}");
        assert!(answers.terms().unwrap().contains(&Term::Integer(2001)));
    }
}
