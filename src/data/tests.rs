//! The readers, against the values that a person would read from each file.

use super::*;
use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::Term;

/// Each fact as Prolog writes its arguments, with a space between facts.
fn shown(relation: &Relation) -> String {
    let write = |value: Scalar| write_term(&Term::from(value), &Operators::default(), WriteOptions::QUOTED);
    let rows = (0..relation.len()).map(|row| relation.row(row).map(write).collect::<Vec<_>>().join(","));
    rows.collect::<Vec<_>>().join(" ")
}

fn read_table(file: &str, bytes: &[u8], header: Header) -> Result<Data, Diagnostic> {
    let mut data = Data::default();
    data.read_facts("edge", file, bytes, header).map(|()| data)
}

/// The facts, and then each warning; or else the error.
fn table(file: &str, text: &str, header: Header) -> String {
    match read_table(file, text.as_bytes(), header) {
        Ok(data) => data.warnings.iter().fold(shown(&data.relations[0].1), |all, found| all + " ! " + &found.message),
        Err(error) => error.message,
    }
}

/// The rows with a slash between them, and then each warning; or else the error.
fn grid(file: &str, text: &str) -> String {
    let mut data = Data::default();
    if let Err(error) = data.read_grid(file, text.as_bytes(), Header::Auto) {
        return error.message;
    }
    let cells = &data.relations[1].1;
    let mut rows = vec![String::new(); cells.grid_size().unwrap().0];
    for cell in 0..cells.len() {
        let Scalar::Integer(row) = cells.get(cell, 0) else { panic!("a row is an integer") };
        rows[row as usize] += &write_term(&cells.get(cell, 2).into(), &Operators::default(), WriteOptions::PLAIN);
    }
    data.warnings.iter().fold(rows.join("/"), |all, found| all + " ! " + &found.message)
}

const TABLES: &[&str] = &[
    "Ayr,Köln,1400.5\nKöln,Le Mans,80\n",
    "from,to,km\r\nAyr,Köln,1400.5\r\nKöln,Le Mans,80",
    "\u{feff}Roads of the west;;\r\n\r\nfrom;to;km\r\n\"Ayr\";\"Köln\";1400,5\r\nKöln;Le Mans;80\r\n;;\r\n",
    "Roads\nAyr\tKöln\t1400.5\n \nKöln\tLe Mans\t80.0\n",
    "Exported,2024-05-01\nRows,2\n\nfrom,to,length\n,,km\nAyr,Köln,1.4005E+03\nKöln,Le Mans,8E+01\n",
    "sep=;\nAyr;Köln;1.400,5;\nKöln;Le Mans;80;\n",
    "Ayr;Köln;1\u{a0}400,5\nKöln;Le Mans;８０\n",
    "Ayr, Köln, \"1400.5\"\n Ko\u{308}ln ,Le Mans , +80\n",
    "Ayr,Köln,\"1,400.5\"\nKöln,Le Mans,80\n",
    ",,,\n,from,to,km\n,Ayr,Köln,1400.5\n,Köln,Le Mans,80\n",
    "# Nodes: 3, Edges: 2\n% from to km\nAyr   Köln\t1400.5\n# a note\nKöln \"Le Mans\" 80\n",
    "```csv\nAyr,Köln,1400.5\nKöln,Le Mans,80\n```\n",
];

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in TABLES {
        assert_eq!(table("t.txt", text, Header::Auto), "'Ayr','Köln',1400.5 'Köln','Le Mans',80", "{text}");
    }
    let utf16: Vec<u8> = TABLES[2].encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"Ayr,K\xf6ln,1400.5\rK\xf6ln,Le Mans,80\r"] {
        let data = read_table("t.csv", bytes, Header::Auto).unwrap();
        assert_eq!(shown(&data.relations[0].1), "'Ayr','Köln',1400.5 'Köln','Le Mans',80");
    }
}

#[test]
fn fields_are_numbers_or_atoms_and_never_prolog() {
    let cases = [
        ("cold\nice cream\nwarm\n", "cold 'ice cream' warm"),
        ("X,f(Y),\"a\"\"b\",[],\"p :- q.\"\n", "'X','f(Y)','a\"b',[],'p :- q.'"),
        ("007 -3 \u{2212}2.5 .5 1e400 inf 0x1F 1_000\n", "7,-3,-2.5,0.5,'1e400',inf,'0x1F','1_000'"),
        ("9223372036854775807 9223372036854775808\n", "9223372036854775807,'9223372036854775808'"),
        ("536870911 536870912 -536870912 -536870913\n", "536870911,536870912,-536870912,-536870913"),
        ("10.100.200.250,1.5\n", "'10.100.200.250',1.5"),
        ("a;1,414\nb;1,732\n", "a,1.414 b,1.732"),
        ("a;1.414\nb;1,5\n", "a,1414 b,1.5"),
        ("# 9\n. 1\n", "#,9 '.',1"),
        ("c towns\np sp 3 2\na 1 2 4\n\na 2 3 5\n", "1,2,4 2,3,5"),
        ("a 1 2 4\nc 2 3 5\n", "a,1,2,4 c,2,3,5"),
    ];
    for (text, expected) in cases {
        assert_eq!(table("t.txt", text, Header::No), expected, "{text}");
    }
}

#[test]
fn a_header_is_skipped_kept_or_asked_about() {
    let cases = [
        (
            "from,to\na,b\n",
            Header::Auto,
            "from,to a,b ! t.csv:1: `from, to` looks like a header, but is kept as a fact",
        ),
        ("p,q\na,b\nb,c\n", Header::Auto, "p,q a,b b,c ! t.csv:1: `p, q` looks like a header, but is kept as a fact"),
        ("a,b\nb,c\nc,d\n", Header::Auto, "a,b b,c c,d"),
        ("Friends,\na,b\n", Header::Auto, "a,b"),
        ("from,to\na,b\n", Header::Yes, "a,b"),
        ("from,to\na,b\n", Header::No, "from,to a,b"),
        ("Title\nfrom,km\na,1\n", Header::Yes, "a,1"),
        ("3 2\n1 2 5\n2 3 6\n", Header::Yes, "1,2,5 2,3,6"),
        (",A,B\nA,0,1\nB,1,0\n", Header::Auto, "'A',0,1 'B',1,0"),
        (
            "a,b,?\nb,c,2\n",
            Header::Auto,
            "b,c,2 ! t.csv:1: this row has words above numbers, so it is taken as a header",
        ),
    ];
    for (text, header, expected) in cases {
        assert_eq!(table("t.csv", text, header), expected, "{text}");
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let cases = [
        ("a,b,1\n\n\nc,d\nd,e,4\n", "t.csv:4: this row has 2 fields, but the table has 3"),
        ("a,b\nb,c,2\nc,d,3\n", "t.csv:1: this row has 2 fields"),
        ("a,b\n\nb,c,2\nc,d,3\n", "t.csv:1: this row has 2 fields"),
        ("3 2\n1 2 5\n2 3 6\n", "t.csv:1: this row has 2 fields"),
        ("a,b,1\nb,c,2,9\nc,d,3\n", "t.csv:2: this row has 4 fields"),
        ("a,\"b\nb\",1\nb,c,\nc,d,3\n", "t.csv:3: field 3 is empty"),
        ("a,1\nb,\"2\nc,3\n", "t.csv:2: a quote opens here"),
        ("a,1\n#N/A,2\n", "t.csv:2: `#N/A` is a spreadsheet's error"),
        ("a\t1,400\nb\t2\n", "t.csv:1: the comma in `1,400` may mark decimals or thousands"),
        ("a;1.5\nb;2,5\n", "t.csv:2: `2,5` has a decimal comma, but `1.5` on line 1"),
        ("a,1\nb,n/a\nc,3\n", "! t.csv:2: `n/a` is in a column of numbers"),
        ("p sp 2 2\na 1 2\n", "t.csv:2: expected `a FROM TO WEIGHT`"),
        ("p sp 2 2\na 1 2 \u{1b}x\n", "t.csv:2: `\\u{1b}x` is not a number"),
        ("p sp 2 2\na 1 2 3\n", "! t.csv:1: this line counts 2, but the file has 1"),
        ("\n,,\n", "t.csv has no rows"),
        (&"1,".repeat(300), "t.csv:1: this row has 300 fields"),
    ];
    for (text, part) in cases {
        let found = table("t.csv", text, Header::Auto);
        assert!(found.contains(part), "{text}: {found}");
    }
}

const GRIDS: &[(&str, &str, &str)] = &[
    ("g.txt", "\u{feff}#S1\r\n.E#\r\n\r\n", "#S1/.E#"),
    ("g.txt", "\n#S1  \n.E# \n  \n", "#S1/.E#"),
    ("g.txt", "  ##\n#\u{a0}@#\n#\n", "  ##/# @#/#"),
    ("g.txt", "S#E\n   \n", "S#E/   "),
    ("g.txt", "S#E\n#  \n", "S#E/#  "),
    ("g.txt", "e\u{301}█\n", "é█"),
    ("g.txt", "ab\n\ncd\n", "ab//cd ! g.txt:2: this empty line is read as a row with no cells"),
    (
        "g.txt",
        "1 2\n3 4\n",
        "1 2/3 4 ! g.txt:1: these look like separated numbers, but each character is read as a cell",
    ),
    ("g.map", "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n@.T\r\n...\r\n", "@.T/..."),
    ("g.map", "type octile\nheight 3\nwidth 3\nmap\n@.T\n", "g.map:5: the map ends after 1 rows, but its height is 3"),
    ("g.map", "type octile\nheight 1\nwidth 3\nmap\n@.\n", "g.map:5: this row has 2 cells, but the map's width is 3"),
    ("g.CSV", "Heights in metres;\n\nA;B\n10;2,5;\n;;\n3;4;\n", "102.5/34"),
    ("g.csv", "#,#,#\n#,1,#\n#,2,#\n", "###/#1#/#2#"),
    ("g.csv", "7\n3,8\n", "7/38"),
    ("g.tsv", "S\t\t#\n\t\t\n#\t\tE\n", "S#//#E"),
    ("g.csv", "1,2\n3,NaN\n", "12/3NaN ! g.csv:2: `NaN` is among numbers, and is read as an atom"),
    ("g.txt", " \n\n", "g.txt has no cells"),
];

#[test]
fn a_grid_has_the_cells_that_were_drawn() {
    for (file, text, expected) in GRIDS {
        assert_eq!(grid(file, text), *expected, "{text}");
    }
}

#[test]
fn rows_from_memory_are_checked_and_tables_of_one_name_are_joined() {
    let rows = |lengths: &[i64]| lengths.iter().map(|&length| (0..length).map(Scalar::Integer)).collect::<Vec<_>>();
    let mut data = Data::default();
    data.add_facts("edge", "first", rows(&[2])).unwrap();
    data.read_facts("edge", "second", b"a b", Header::No).unwrap();
    assert_eq!(shown(&data.relations[0].1), "0,1 a,b");
    let error = data.add_facts("edge", "rows", rows(&[2, 2, 3])).unwrap_err();
    assert_eq!(error.message, "rows[2]: this row has a length of 3, but those above have 2");
}

/// Every walk must give what a scan of all the rows gives.
fn check_walks(relation: &Relation, random: &mut fastrand::Rng) {
    for _ in 0..20 {
        let mut field = |column| random.bool().then(|| relation.get(random.usize(..relation.len()), column));
        let key: Vec<Option<Scalar>> = (0..relation.arity()).map(&mut field).collect();
        let agrees = |&row: &usize| relation.row(row).zip(&key).all(|(value, key)| key.is_none_or(|key| key == value));
        let mut cursor = relation.find(&key);
        let found: Vec<usize> = std::iter::from_fn(|| relation.advance(&mut cursor, &key)).collect();
        assert_eq!(found, (0..relation.len()).filter(agrees).collect::<Vec<_>>());
    }
}

#[test]
fn a_walk_gives_the_matching_rows_in_their_order() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (width, spread) = (random.usize(1..11), random.i64(1..200));
        let value = |random: &mut fastrand::Rng| match random.u8(..8) {
            0 => Scalar::Atom(Atom::new(["a", "b"][random.usize(..2)])),
            1 => Scalar::Float((random.i64(..spread) as f64).to_bits()),
            _ => Scalar::Integer(random.i64(-1..spread)),
        };
        let rows: Vec<Vec<Scalar>> =
            (0..random.usize(1..300)).map(|_| (0..width).map(|_| value(&mut random)).collect()).collect();
        let mut data = Data::default();
        data.add_facts("row", "rows", rows.clone()).unwrap();
        data.add_grid("rows", rows.iter().enumerate().map(|(number, row)| row.iter().copied().skip(number % 3)))
            .unwrap();
        assert!(rows.iter().enumerate().all(|(number, row)| data.relations[0].1.row(number).eq(row.iter().copied())));
        data.relations.iter().for_each(|(_, relation)| check_walks(relation, &mut random));
    }
}

#[test]
fn fuzzed_files_give_facts_or_an_error_that_names_them() {
    let graph = "c towns\np sp 3 2\na 1 2 4\na 2 3 5\n";
    let texts = TABLES.iter().copied().chain(GRIDS.iter().map(|case| case.1)).chain([graph]);
    let samples: Vec<&[u8]> = texts.map(str::as_bytes).collect();
    let fragments = [
        ",",
        ";",
        "\t",
        " ",
        "\n",
        "\n\n",
        "\r",
        "\"",
        "\"\"",
        "#",
        "% ",
        "1",
        "-",
        ".",
        "e9",
        "1,000",
        "\u{a0}",
        "é",
        "\u{301}",
        "\u{feff}",
        "sep=,\n",
        "```\n",
        "map\n",
        "height 9\n",
        "99999999999999999999",
        "#REF!",
        "９",
    ];
    crate::fuzz::mutants(&samples, &fragments, 600, |bytes| {
        let mut random = fastrand::Rng::with_seed(bytes.len() as u64);
        let header = [Header::Auto, Header::Auto, Header::Yes, Header::No][random.usize(..4)];
        for file in ["f.txt", "f.csv"] {
            let mut data = Data::default();
            let outcomes = [data.read_grid(file, bytes, header), data.read_facts("edge", file, bytes, header)];
            for found in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).chain(&data.warnings) {
                assert!(found.message.contains(file) && !found.message.contains(char::is_control), "{found}");
            }
            data.relations.iter().for_each(|(_, relation)| check_walks(relation, &mut random));
        }
    });
}
