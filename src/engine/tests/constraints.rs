//! Constraints against trying every value, and answers that leave some open.

use fastrand::Rng;

use super::*;

const VARIABLES: [&str; 3] = ["X", "Y", "Z"];

fn with_clpfd(text: &str) -> Machine {
    loaded(&format!(":- use_module(library(clpfd)).\n{text}"))
}

/// An expression, and its value for each assignment; `None` where it has none.
type Evaluated = (String, Vec<Option<i64>>);

fn expression(random: &mut Rng, points: &[[i64; 3]], depth: usize) -> Evaluated {
    match random.u8(..if depth == 0 { 3 } else { 8 }) {
        0 => {
            let value = random.i64(-4..9);
            (format!("({value})"), vec![Some(value); points.len()])
        }
        1 | 2 => {
            let position = random.usize(..3);
            (VARIABLES[position].to_owned(), points.iter().map(|point| Some(point[position])).collect())
        }
        3 => {
            let (text, values) = expression(random, points, depth - 1);
            (format!("abs({text})"), values.into_iter().map(|value| value.map(i64::abs)).collect())
        }
        _ => {
            let name = random.choice(["+", "-", "*", "*", "//", "div", "mod", "rem", "min", "max", "/", "^"]).unwrap();
            let (left, lefts) = expression(random, points, if name == "^" { 0 } else { depth - 1 });
            let (right, rights) = expression(random, points, 0);
            let apply = |x: i64, y: i64| match name {
                "+" => Some(x + y),
                "-" => Some(x - y),
                "*" => Some(x * y),
                "//" => x.checked_div(y),
                "div" => (y != 0).then(|| (x as f64 / y as f64).floor() as i64),
                "mod" => (y != 0).then(|| (x % y + y) % y),
                "rem" => x.checked_rem(y),
                "min" => Some(x.min(y)),
                "max" => Some(x.max(y)),
                "/" => (x.checked_rem(y)? == 0).then(|| x / y),
                _ => (y >= 0 || x.abs() == 1).then(|| x.pow(y.unsigned_abs() as u32)),
            };
            (format!("{name}({left}, {right})"), lefts.iter().zip(rights).map(|(&x, y)| apply(x?, y?)).collect())
        }
    }
}

#[test]
fn labeling_finds_just_the_solutions_in_order() {
    let mut machine = with_clpfd("");
    for seed in 0..250 {
        let mut random = Rng::with_seed(seed);
        // The wide domains are too large for a function to try every pair.
        let ranges = [(); 3].map(|()| random.i64(-6..2));
        let values = |position: usize| ranges[position]..=ranges[position] + [11, 10, 2][position];
        let points: Vec<[i64; 3]> =
            values(0).flat_map(|x| values(1).flat_map(move |y| values(2).map(move |z| [x, y, z]))).collect();
        let domain =
            |position| format!("in({}, '..'({}, {}))", VARIABLES[position], ranges[position], values(position).end());
        let (mut goals, mut holds): (Vec<_>, _) = ((0..3).map(domain).collect(), vec![true; points.len()]);
        for _ in 0..random.usize(1..3) {
            let [(left, lefts), (right, rights)] = [2, 1].map(|depth| expression(&mut random, &points, depth));
            type Relation = fn(&i64, &i64) -> bool;
            let relations: [(_, Relation); 4] = [("#=", i64::eq), ("#\\=", i64::ne), ("#<", i64::lt), ("#>=", i64::ge)];
            let (name, relation) = random.choice(relations).unwrap();
            goals.push(format!("{name}({left}, {right})"));
            for (holds, pair) in holds.iter_mut().zip(lefts.iter().zip(rights)) {
                *holds &= pair.0.zip(pair.1).is_some_and(|(left, right)| relation(&left, &right));
            }
        }
        if random.u8(..4) == 0 {
            goals.push("all_distinct([X, Y, Z])".to_owned());
            holds.iter_mut().zip(&points).for_each(|(holds, [x, y, z])| *holds &= x != y && y != z && x != z);
        }
        random.shuffle(&mut goals);
        let goal = format!("P = [X, Y, Z], {}, label(P)", goals.join(", "));
        let solutions = points.iter().zip(holds).filter(|(_, holds)| *holds);
        let expected: Vec<_> = solutions.map(|([x, y, z], _)| format!("[{x},{y},{z}]")).collect();
        assert_eq!(answers(&mut machine, &goal).unwrap_or_else(|stop| panic!("{goal}: {stop}")), expected, "{goal}");
    }
}

#[test]
fn all_distinct_leaves_just_the_values_of_solutions() {
    let mut machine = with_clpfd(
        "one(Xs, X, Set) :- findall(X, label(Xs), All), sort(All, Set).
         pruned(Ds, Sets) :- maplist(in, Xs, Ds), all_distinct(Xs), maplist(own, Xs, Sets).
         own(X, Set) :- copy_term(X, Y, Gs), ( member(Z in D, Gs), Z == Y -> Y in D ; true ), findall(Y, label([Y]), Set).
         solved(Ds, Sets) :- maplist(in, Xs, Ds), all_different(Xs), maplist(one(Xs), Xs, Sets), Sets \\= [[]|_].",
    );
    let mut random = Rng::with_seed(1);
    for _ in 0..100 {
        let mut domain =
            || (0..random.usize(2..5)).map(|_| random.u8(..6).to_string()).collect::<Vec<_>>().join(" \\/ ");
        let domains = [(); 5].map(|()| domain()).join(", ");
        let [pruned, solved] =
            ["pruned", "solved"].map(|name| answers(&mut machine, &format!("{name}([{domains}], S)")));
        assert_eq!(pruned.unwrap(), solved.unwrap(), "{domains}");
    }
}

#[test]
fn open_constraints_never_pass_for_solved() {
    let rules = "pigeons(N) :- Xs = [_, _, _], Xs ins 1..N, all_different(Xs). endless :- X #> Y, Y #> X, X #> 0.";
    let (mut machine, warnings) = (with_clpfd(rules), Arc::new(Mutex::new(0)));
    let counter = Arc::clone(&warnings);
    machine.set_warnings(Box::new(move |_| *counter.lock().unwrap() += 1));
    assert_eq!(answers(&mut machine, "pigeons(2) ; endless").unwrap().len(), 2);
    assert_eq!(*warnings.lock().unwrap(), 2);

    let mut shown = machine.solve(&term("#>(X, Y), dif(X, 3), in(Y, '..'(0, 9))"));
    assert!(shown.next().unwrap());
    let goals = shown.terms_and_goals().unwrap().1;
    assert_eq!(show(&Term::list(goals)), "[in(_0,..(1,sup)),#=<(_1+1,_0),dif(_0,3),in(_1,..(0,9))]");
    drop(shown);
    assert_eq!(*warnings.lock().unwrap(), 2);

    let mut holds = |goal| {
        let prepared = machine.prepare(&term(goal), &[], &[]);
        machine.call(prepared, &[]).next().map_err(|stop| stop.to_string())
    };
    assert_eq!([holds("pigeons(2)"), holds("pigeons(3)")], [Ok(false), Ok(true)]);
    assert!(holds("endless").unwrap_err().contains("leaves constraints open"));
}
