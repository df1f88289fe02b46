//! What is written reads back the same, and no text makes the reader panic.

use std::sync::Arc;

use fastrand::Rng;

use super::*;

const NAMES: &str = "a b1 B _ [] {} [|] ! ; , | . .. /* % ' \\ \\+ - + * ^ ** = :- ?- --> -> : $ is mod dynamic \
                     squared again maybe to e x é 東京 → ‘ \n \0 \u{a0} 0 $VAR";

fn random_name(random: &mut Rng) -> String {
    match random.u8(..20) {
        0 => (0..random.usize(..3)).map(|_| random.char(..'\u{3000}')).collect(),
        1 => "is at".into(),
        _ => random.choice(NAMES.split(' ').collect::<Vec<_>>()).unwrap().into(),
    }
}

/// Variables are numbered in the order of their first use, as the reader numbers them.
fn random_term(random: &mut Rng, depth: u32, variables: &mut u32) -> Term {
    match random.u8(..if depth == 0 { 8 } else { 24 }) {
        0 => Term::Integer(random.i64(..) >> random.u32(..64)),
        1 => Term::Integer(random.i64(-2..3)),
        2 => Term::Float(Some(f64::from_bits(random.u64(..))).filter(|float| !float.is_nan()).unwrap_or(f64::INFINITY)),
        3 => Term::Text(Arc::new(random_name(random))),
        4 => {
            let number = random.u32(..=*variables);
            *variables = (*variables).max(number + 1);
            Term::Variable(number)
        }
        5..8 => Term::atom(&random_name(random)),
        _ => {
            let (name, arity) = (Atom::new(&random_name(random)), [1, 1, 2, 2, 2, 3][random.usize(..6)]);
            Term::compound(name, (0..arity).map(|_| random_term(random, depth - 1, variables)).collect::<Vec<_>>())
        }
    }
}

#[track_caller]
fn assert_reads_back(term: &Term, operators: &Operators) {
    let quoted = WriteOptions { number_vars: false, ..WriteOptions::QUOTED };
    for options in [quoted, WriteOptions::CANONICAL, WriteOptions { spacing: true, priority: 699, ..quoted }] {
        let text = write_term(term, operators, options);
        let back = read_term(&text, operators).unwrap_or_else(|error| panic!("{error}")).term;
        assert!(back == *term, "{text} is not {}", write_term(term, operators, WriteOptions::CANONICAL));
    }
}

#[test]
fn random_terms_read_back() {
    let operators = operators();
    for seed in 0..30_000 {
        assert_reads_back(&random_term(&mut Rng::with_seed(seed), 1 + seed as u32 % 4, &mut 0), &operators);
    }
}

#[test]
fn fuzz_the_reader() {
    let terms = include_str!("../../../tests/data/syntax/terms.tsv").replace(['\t', '\n'], " .\n");
    let mut samples: Vec<&[u8]> = terms.as_bytes().chunks(300).collect();
    samples.extend([&include_bytes!("../../../rules/jugs.rules")[..], include_bytes!("../../../rules/hanoi.rules")]);
    let fragments: Vec<&str> =
        NAMES.split(' ').chain("( ) [ ] { } \" ` 0' 1.0e # // */ \\x \r .\n".split(' ')).collect();
    let operators = operators();
    crate::fuzz::mutants(&samples, &fragments, 2000, |bytes| {
        let Ok(text) = decode(bytes) else { return };
        assert!(clause_end(&text).is_none_or(|end| text[..end].ends_with('.')));
        for clause in read_file(&text) {
            match clause {
                Ok(clause) => {
                    assert_eq!(goals(&clause.term).count(), clause.goal_spans.len());
                    assert_reads_back(&clause.term, &operators);
                    assert_eq!(
                        read_file(&write_clause(&clause.term, &operators, &[])).remove(0).err().map(|e| e.message),
                        None
                    );
                }
                Err(error) => assert!(error.render(true).contains("t.pl:")),
            }
        }
    });
}
