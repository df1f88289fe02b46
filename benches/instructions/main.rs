//! The instructions that a few small searches take, as callgrind counts them:
//! `cargo bench --bench instructions [-- [--save] [SEARCH...]]`. It needs valgrind.
//!
//! A count is the same from run to run to within a few hundredths of a percent, so it shows a change that the noise in
//! a timing would hide. The first run saves its counts under `target/`, as does `--save`. Later runs compare with
//! those, and fail where one has grown by more than [`ALLOWED_GROWTH`].

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

/// In percent.
const ALLOWED_GROWTH: f64 = 2.0;

/// A name, the arguments, and a part of the right output. Each names its tier, since the default one may heed the clock.
const SEARCHES: &[(&str, &str, &str)] = &[
    ("start-up", "knight8x8 path 2 15 --tier engine", r#""moves":4,"#),
    ("engine", "pancakes distances --tier engine", r#""states":5040,"#),
    ("compile", "puzzle15 path [1,2,3,4,5,6,7,8,9,10,11,12,13,14,0,15] --tier native", r#""moves":1,"#),
    ("breadth-first", "puzzle8 path --heuristic zero --tier native", r#""moves":31,"#),
    ("best-first", "puzzle8 path --tier native", r#""moves":31,"#),
    (
        "ida",
        "puzzle15 path [10,11,14,2,7,12,9,6,15,0,13,1,5,8,3,4] --strategy ida --max-expanded 1000000 --tier native",
        r#""expanded":1000000,"#,
    ),
    ("count", "puzzle8 path --count --tier native", r#""count":"40","#),
    ("tour", "knight8x8 tour 1 --closed --tier engine", r#""moves":64,"#),
];

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (options, names): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with("--"));
    if let Some(unknown) = names.iter().find(|name| SEARCHES.iter().all(|search| search.0 != *name)) {
        return Err(format!("there is no search called {unknown}").into());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let file = folder.join("instructions.json");
    let mut saved: BTreeMap<String, u64> = match fs::read(&file) {
        Ok(text) => serde_json::from_slice(&text)?,
        Err(_) => BTreeMap::new(),
    };
    let (replaces, mut has_grown) = (options.iter().any(|option| option == "--save"), false);
    println!("| Search | Instructions | Against the saved count |\n|---|--:|--:|");
    for &(name, arguments, answer) in
        SEARCHES.iter().filter(|search| names.is_empty() || names.contains(&search.0.into()))
    {
        let count = instructions(arguments, answer, &folder.join(format!("callgrind.{name}.out")))?;
        let growth = saved.get(name).map(|&before| 100.0 * (count as f64 / before as f64 - 1.0));
        println!("| {name} | {count} | {} |", growth.map_or("new".into(), |growth| format!("{growth:+.2}%")));
        if replaces || growth.is_none() {
            saved.insert(name.into(), count);
        } else {
            has_grown |= growth.is_some_and(|growth| growth > ALLOWED_GROWTH);
        }
    }
    fs::write(&file, serde_json::to_vec_pretty(&saved)?)?;
    if has_grown {
        eprintln!(
            "A count has grown by over {ALLOWED_GROWTH}%. callgrind_annotate reads the files in {}.",
            folder.display()
        );
    }
    Ok(if has_grown { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn instructions(arguments: &str, answer: &str, profile: &Path) -> Result<u64, Box<dyn Error>> {
    let mut callgrind = Command::new("valgrind");
    callgrind.args(["--tool=callgrind", "--quiet"]).arg(format!("--callgrind-out-file={}", profile.display()));
    callgrind.arg(env!("CARGO_BIN_EXE_kdsearch")).args(arguments.split(' ')).arg("--json").stdin(Stdio::null());
    let output = callgrind.output().map_err(|error| format!("cannot run valgrind: {error}"))?;
    if !String::from_utf8_lossy(&output.stdout).contains(answer) {
        return Err(format!("`{arguments}` did not print {answer}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let profile = fs::read_to_string(profile)?;
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: ")).ok_or("the profile has no total")?;
    Ok(total.trim().parse()?)
}
