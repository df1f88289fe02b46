//! The command line as a whole.

use crate::support::{Scratch, kdsearch};

#[test]
fn the_version_is_the_crates() {
    kdsearch(&["--version"]).exits(0).prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn every_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        kdsearch(&["completions", shell]).exits(0).prints("completions");
    }
}

#[test]
fn a_list_that_the_shell_split_gets_a_hint() {
    kdsearch(&["eight", "path", "[1,", "2,", "3]"]).exits(2).complains("put it in quotes: '[1, 2, 3]'");
}

#[test]
fn a_file_name_in_the_wrong_case_or_without_its_extension_gets_a_hint() {
    let scratch = Scratch::new().with("Maze.pl", "move(a, b).");
    if !scratch.path("maze.pl").exists() {
        scratch.run(&["maze.pl", "path", "a", "b"]).exits(2).complains("case").complains("Maze.pl");
    }
    scratch.run(&["Maze", "path", "a", "b"]).exits(2).complains("did you mean Maze.pl?");
    scratch.run(&[".", "path", "a", "b"]).exits(2).complains("directory");
}

#[test]
fn options_may_come_before_the_command() {
    let scratch = Scratch::new().with("more.pl", "unsafe(11).");
    let after = scratch.run(&["knight8x8", "path", "1", "21", "--with", "more.pl", "--json"]).exits(0);
    assert_eq!(scratch.run(&["--json", "knight8x8", "--with", "more.pl", "path", "1", "21"]).stdout, after.stdout);
}

#[test]
fn rules_after_the_command_get_a_hint() {
    kdsearch(&["path", "knight8x8", "2", "15"]).exits(2).complains("kdsearch knight8x8 path");
}

#[test]
fn usage_shows_where_the_rules_go() {
    kdsearch(&["path", "--help"]).exits(0).prints("kdsearch <RULES> path [OPTIONS] [FROM] [TO]");
    kdsearch(&["jugs", "distances", "a", "b"]).exits(2).complains("kdsearch <RULES> distances");
}

#[cfg(unix)]
mod streams {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use crate::support::{BINARY, Scratch, command, finish};

    const ENDLESS: &str = "move(N, M) :- M is N + 1.";

    #[test]
    fn a_closed_pipe_ends_quietly() {
        let scratch = Scratch::new().with("t.pl", ENDLESS).with("pairs", "0\t100\n".repeat(50_000));
        for arguments in [&["path", "0", "-1", "--trace"][..], &["path", "0", "100000"], &["path", "--batch", "pairs"]]
        {
            let mut command = command(&[&["t.pl"], arguments].concat());
            let mut child =
                command.current_dir(scratch.folder()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty(), "{arguments:?}: {output:?}");
        }
    }

    #[test]
    fn ctrl_c_reports_what_is_known() {
        let scratch = Scratch::new().with("t.pl", "move(N, M) :- M is N + 1, ( M =:= 9 -> write(ready), nl ; true ).");
        let mut command = command(&["t.pl", "path", "0", "-1", "--json"]);
        let mut child =
            command.current_dir(scratch.folder()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(stderr.next().unwrap(), "ready");
        finish(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]), "").exits(0);
        assert!(stderr.collect::<String>().contains("no path costs less than"));
        let output = child.wait_with_output().unwrap();
        assert!(
            std::os::unix::process::ExitStatusExt::signal(&output.status) == Some(2)
                && output.stdout.starts_with(br#"{"outcome":"stopped""#),
            "{output:?}"
        );
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_path_too_large_to_write_is_a_limit() {
        for next in ["f(S, S)", "[N|S]"] {
            let scratch = Scratch::new().with("t.pl", format!("move(N-S, M-{next}) :- M is N + 1."));
            let script = format!("ulimit -v 500000; exec '{BINARY}' t.pl path 0-a 20000-_ --tier engine");
            let run = finish(Command::new("sh").args(["-c", &script]).current_dir(scratch.folder()), "");
            run.exits(3).complains("a path of 20000 moves was found");
        }
    }

    /// A limit on the size of files stands in for a full disk.
    #[test]
    fn a_full_disk_is_an_error_that_leaves_the_old_file() {
        let scratch = Scratch::new().with("heat.svg", "old");
        for (redirection, message) in
            [("--svg heat.svg", "cannot write heat.svg"), ("--list --json > list", "cannot write the output")]
        {
            let script = format!("trap '' XFSZ; ulimit -f 1; exec '{BINARY}' knight8x8 distances {redirection}");
            finish(Command::new("sh").args(["-c", &script]).current_dir(scratch.folder()), "")
                .exits(2)
                .complains(message);
        }
        assert_eq!(scratch.read("heat.svg"), "old");
    }
}

#[test]
fn the_help_of_check_gives_its_own_meaning_of_the_goal() {
    kdsearch(&["check", "--help"]).exits(0).prints("[OPTIONS] [FROM] [TO]").prints("the heuristic is judged against");
}

#[test]
fn a_picture_never_replaces_the_rules() {
    let files = [("maze.pl", "move(a, b)."), ("more.pl", "start(a). goal(b)."), ("guess.pl", "heuristic(_, _, 0).")];
    let scratch = files.iter().fold(Scratch::new(), |scratch, (name, text)| scratch.with(name, text));
    for command in [
        &["path", "--svg", "./maze.pl"][..],
        &["path", "--heuristic", "guess.pl", "--dot", "guess.pl"],
        &["tour", "--svg", "more.pl"],
        &["distances", "--svg", "maze.pl"],
    ] {
        scratch.run(&[&["maze.pl"], command, &["--with", "more.pl"]].concat()).exits(2).complains("would replace");
    }
    for (name, text) in files {
        assert_eq!(scratch.read(name), text);
    }
}

#[test]
fn a_short_file_name_without_its_extension_gets_a_hint() {
    Scratch::new()
        .with("a1.pl", "move(a, b).")
        .run(&["a1", "path", "a", "b"])
        .exits(2)
        .complains("did you mean a1.pl?");
}

#[test]
fn a_name_with_a_space_gets_a_hint() {
    kdsearch(&["roads", "path", "mill", "Old Gate"]).exits(2).complains(r#""'Old Gate'""#);
}

#[test]
fn squares_counted_from_one_get_a_hint() {
    let scratch = Scratch::new().with("row.pl", "move(1, 2). board(1, 2). square(S, 1, S).");
    scratch.run(&["row.pl", "path", "1", "2"]).exits(2).complains("counted from 0");
}

#[test]
fn a_move_that_mirrors_itself_gets_a_hint() {
    let scratch = Scratch::new().with("both.pl", "move(a, b). move(A, B) :- move(B, A).");
    scratch.run(&["both.pl", "path", "a", "c", "--max-memory", "20M"]).exits(3).complains("call itself");
    let conjunction = ["both.pl", "path", "a", "c", "--max-memory", "20M", "--move", "move(From, To), true"];
    scratch.run(&conjunction).exits(3).complains("the goal of the moves gave");
}

#[test]
fn a_start_with_only_unsafe_moves_is_not_said_to_have_none() {
    let scratch = Scratch::new().with("trap.pl", "move(a, b). unsafe(b).");
    scratch.run(&["trap.pl", "path", "a", "b"]).exits(1).prints("no safe move");
}

#[test]
fn a_graph_of_states_that_double_in_size_is_cut_short() {
    let scratch = Scratch::new().with("double.pl", "move(A, f(A, A)).");
    scratch.run(&["double.pl", "path", "1", "0", "--max-expanded", "80", "--dot", "graph.dot"]).exits(3);
    assert!(scratch.read("graph.dot").contains("only the first 19 met"));
}

#[test]
fn a_greedy_comparison_says_that_its_paths_may_not_be_shortest() {
    kdsearch(&["knight8x8", "compare", "1", "64", "--strategy", "greedy"]).exits(0).prints("may not be shortest");
}

#[test]
fn a_failed_cell_in_a_batch_is_named() {
    let scratch = Scratch::new().with("pairs.tsv", "#N/A\t2\n");
    scratch.run(&["knight8x8", "path", "--batch", "pairs.tsv"]).exits(2).prints("a spreadsheet's error");
}
