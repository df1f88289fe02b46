//! Which files a program can read.

use std::fs;

use super::*;

/// A folder with `own/` for the rules, and secrets around and within it.
fn folders() -> tempfile::TempDir {
    let top = tempfile::tempdir().unwrap();
    let files = [
        ("own/in.txt", "open"),
        ("own/data/in.txt", "open"),
        ("own/.secret", "secret."),
        ("own/.git/config", "secret."),
        ("own-too/secret.pl", "secret."),
        ("secret.pl", "secret."),
    ];
    for (name, text) in files {
        let path = top.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    #[cfg(unix)]
    for (link, target) in [("own/link", "../secret.pl"), ("own/up", ".."), ("own/shown", ".secret")] {
        std::os::unix::fs::symlink(target, top.path().join(link)).unwrap();
    }
    top
}

fn read(machine: &mut Machine, name: &str) -> String {
    let goal = format!("Text = Text, catch(read_file_to_string('{name}', Text, []), error(Text, _), true)");
    answers(machine, &goal).unwrap().concat()
}

#[test]
fn only_visible_files_beneath_the_folders_can_be_opened() {
    let top = folders();
    let mut machine = loaded("");
    machine.set_folders(vec![top.path().join("own")]);
    for name in ["in.txt", "./data/in.txt", "data/../in.txt"] {
        assert_eq!(read(&mut machine, name), "\"open\"");
    }
    assert!(read(&mut machine, "Cargo.toml").contains("[package]"));
    assert!(read(&mut machine, "absent.txt").starts_with("existence_error"));
    let absolute = top.path().join("secret.pl").display().to_string().replace('\\', "/");
    let links = if cfg!(unix) { &["link", "up/secret.pl", "up/absent", "shown"][..] } else { &[] };
    let outside = ["../secret.pl", "../absent", "../own-too/secret.pl", ".secret", ".absent", ".git/config", &absolute];
    for name in outside.iter().chain(links) {
        assert!(read(&mut machine, name).starts_with("permission_error"), "{name}");
        assert_eq!(answers(&mut machine, &format!("exists_file('{name}')")).unwrap(), [""; 0]);
    }
}

#[test]
fn a_confined_program_reaches_its_own_folder_alone() {
    let top = folders();
    let mut machine = loaded("");
    machine.set_folders(vec![top.path().to_owned()]);
    machine.confine(&top.path().join("own"));
    let mut machine = Machine::new(machine.program());
    assert_eq!(read(&mut machine, "in.txt"), "\"open\"");
    for goal in ["see('Cargo.toml')", "see('secret.pl')", "consult(secret)", "include('../secret.pl')"] {
        assert!(answers(&mut machine, goal).is_err(), "{goal}");
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved_and_a_bad_row_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut machine = loaded("");
    machine.set_folders(vec![folder.path().to_owned()]);
    let mut rows = |bytes: &[u8]| {
        fs::write(folder.path().join("t.csv"), bytes).unwrap();
        answers(&mut machine, "csv_read_file('t.csv', Rows)").map_or_else(|stop| stop.to_string(), |rows| rows.concat())
    };
    for saved in [&b"caf\xc3\xa9,1\nb,2"[..], b"\xef\xbb\xbf\"caf\xc3\xa9\",1\r\n\r\nb,2\r\n", b"caf\xe9,1\rb,2\r"] {
        assert_eq!(rows(saved), "[row(café,1),row(b,2)]");
    }
    assert!(rows(b"a,1\n\nb\n").contains("t.csv:3: this row has 1 fields, not 2"));
}
