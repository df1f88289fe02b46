//! The shell's part of a transcript: which Prolog was started on which files, and which files were shown.

use super::screen::Line;

/// Options of the Prolog systems whose value is not a file to load.
const VALUED_OPTIONS: &[&str] = &[
    "-g",
    "-t",
    "-p",
    "--init-goal",
    "--entry-goal",
    "--query-goal",
    "--transcript",
    "--grid",
    "--facts",
    "--header",
    "--color",
    "--timeout",
    "--max-expanded",
    "--max-inferences",
    "--max-memory",
];

const PROLOGS: [&str; 4] = ["gprolog", "swipl", "prolog", "kdsearch"];
/// Programs that run the command after their own options.
const WRAPPERS: [&str; 11] =
    ["rlwrap", "rlfe", "ledit", "winpty", "env", "time", "timeout", "nice", "stdbuf", "exec", "command"];

#[derive(Debug, PartialEq)]
pub(super) enum Command<'a> {
    /// Starts a Prolog that loads these files. It `is_foreign` unless it is kdsearch.
    Prolog { files: Vec<String>, is_foreign: bool },
    /// Prints these files, after this shell prompt.
    Show { prompt: &'a str, files: Vec<String> },
}

/// The command on a line, if it is one that matters to a replay.
pub(super) fn command(line: &str) -> Option<Command<'_>> {
    let (prompt, typed) = match line.strip_prefix("Script started").and_then(|rest| rest.split_once("COMMAND=\"")) {
        Some((_, quoted)) => ("", quoted.split('"').next()?),
        // The `script` of macOS and the BSDs gives the command a line of its own.
        None if let Some(typed) = line.strip_prefix("Command: ") => ("", typed),
        None => split_at_prompt(line)?,
    };
    let words = shlex::split(typed.split(['<', '>', '|', ';', '&']).next()?)?;
    let is_wrapped = words.first().is_some_and(|first| WRAPPERS.contains(&program_name(first)) || first.contains('='));
    let skipped = if is_wrapped { words.iter().position(|word| PROLOGS.contains(&program_name(word)))? } else { 0 };
    let (program, arguments) = match &words[skipped..] {
        [cargo, ..] if cargo == "cargo" => ("kdsearch", &words[words.iter().position(|word| word == "--")? + 1..]),
        [program, arguments @ ..] => (program_name(program), arguments),
        [] => return None,
    };
    match program {
        _ if PROLOGS.contains(&program) => {
            Some(Command::Prolog { files: files(arguments), is_foreign: program != "kdsearch" })
        }
        "cat" | "more" | "less" | "head" | "tail" | "nl"
            if arguments.iter().any(|word| word.contains('.')) || prompt.contains(['$', '@']) =>
        {
            let is_whole = matches!(program, "cat" | "more") && !arguments.iter().any(|word| word.starts_with('-'));
            Some(Command::Show { prompt, files: if is_whole { arguments.to_vec() } else { Vec::new() } })
        }
        _ => None,
    }
}

fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word).trim_end_matches(".exe")
}

/// A shell's prompt ends in one of `$ # % >` and a space. An arrow is no prompt, nor is a Prolog comment.
fn split_at_prompt(line: &str) -> Option<(&str, &str)> {
    let ends_prompt = |&(offset, marker): &(usize, &str)| {
        let (before, after) = (&line[..offset], &line[offset + marker.len()..]);
        (after.starts_with(' ') || after.is_empty() || before.contains('@')) && !before.ends_with(['-', '='])
    };
    let (offset, marker) = line.match_indices(['$', '#', '%', '>', '❯']).find(ends_prompt)?;
    (!line.trim_start().starts_with('%')).then(|| line.split_at(offset + marker.len()))
}

fn files(arguments: &[String]) -> Vec<String> {
    let (mut words, mut files) = (arguments.iter(), Vec::new());
    while let Some(word) = words.next() {
        if VALUED_OPTIONS.contains(&word.as_str()) {
            words.next();
        } else if let Some(file) = word.strip_prefix("--with=").or((!word.starts_with('-')).then_some(word)) {
            files.push(file.to_owned());
        }
    }
    files
}

/// What a command printed, if `line` holds its end: the text before the shell's next prompt.
pub(super) fn before_next_prompt<'a>(line: &'a Line, prompt: &str) -> Option<&'a str> {
    // The end of a prompt may change with the folder, or count the commands.
    let stem = prompt.split_inclusive([':', ' ']).next()?.trim_end_matches(|last: char| !last.is_alphabetic());
    let stem = if stem.len() < 4 { prompt } else { stem.trim_end_matches(|last: char| last.is_ascii_digit()) };
    // A file without a last newline leaves the prompt in the middle of a line.
    let start = if stem.len() < 4 { line.text.starts_with(stem).then_some(0) } else { line.text.find(stem) }?;
    let is_comment = line.text[..start].contains('%') && !line.text[start..].starts_with(prompt);
    (split_at_prompt(&line.text[start..]).is_some() && !is_comment).then(|| &line.text[..start])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prolog_is_found_behind_many_prompts() {
        for line in [
            "student@lab:~/course$ gprolog --consult-file a.pl --init-goal go",
            "[student@lab course]$swipl -q -s a.pl -g go",
            "lab% /usr/bin/swipl 'a.pl' < input",
            "lab:~/course 12> kdsearch --transcript t.txt a.pl",
            "student@lab:~$ rlwrap -a -c swipl a.pl",
            "$ LANG=C time swipl.exe a.pl",
            "Command: swipl a.pl",
            "$ cargo run --release -- a.pl",
            "Script started on 2026-01-01 [COMMAND=\"swipl a.pl\" TERM=\"xterm\"]",
        ] {
            assert!(matches!(command(line), Some(Command::Prolog { files, .. }) if files == ["a.pl"]), "{line}");
        }
    }

    #[test]
    fn a_programs_output_is_no_command() {
        for line in ["dog -> cat x.y", "% swipl a.pl", "% $ swipl", "dog > cat mouse", "50% more moves"] {
            assert_eq!(command(line), None, "{line}");
        }
    }
}
