//! Every `console` block in the manual runs, from the top of the repository, and prints what it shows.
//!
//! A line of three dots stands for any number of lines. Only standard output is compared.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

fn pages(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        !name.starts_with('.') && name != "target" && name != "node_modules"
    };
    let below = |path: PathBuf| if path.is_dir() { pages(&path) } else { vec![path] };
    entries
        .filter(is_ours)
        .flat_map(below)
        .filter(|path| path.extension().is_some_and(|e| e == "md"))
        .collect()
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected.split_first() {
        None => found.is_empty(),
        Some((&"...", rest)) => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        Some((line, rest)) => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let scratch = tempfile::tempdir().unwrap();
    let mut commands = 0;
    for page in pages(&root) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let lines: Vec<&str> = example.lines().collect();
            let arguments =
                ["posewire ", "cargo run -- "].iter().find_map(|name| lines[0].strip_prefix(name));
            // Files in the repository are read from it, and whatever is written lands in scratch.
            let arguments =
                shlex::split(arguments.expect(lines[0])).unwrap().into_iter().map(|argument| {
                    let file = root.join(&argument);
                    if argument.contains('/') && file.exists() { file } else { argument.into() }
                });
            let output = common::command().current_dir(&scratch).args(arguments).output().unwrap();
            let stdout = String::from_utf8_lossy(&output.stdout);
            let stderr = String::from_utf8_lossy(&output.stderr);
            let is_as_shown = matches(&lines[1..], &stdout.lines().collect::<Vec<_>>());
            assert!(
                is_as_shown && output.status.code() != Some(2),
                "{}: $ {}\n{stdout}{stderr}",
                page.display(),
                lines[0]
            );
            commands += 1;
        }
    }
    assert!(commands >= 5);
}

/// These pages' `sh` blocks are about the reader's own files. Here, those are ours under their names.
#[cfg(unix)]
#[test]
#[ignore = "needs sh and python3"]
fn the_shell_lines_for_checking_an_implementation_run() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut script = format!(
        "set -ex; posewire() {{ '{posewire}' \"$@\"; }}; cp -R '{}'/. .\n\
         printf '#!/bin/sh\\nexec \"{posewire}\" check --serve' > adapter; chmod +x adapter\n",
        root.join("conformance/adapters/python").display(),
        posewire = env!("CARGO_BIN_EXE_posewire"),
    );
    for page in [
        "conformance/cli/manual/checking.md",
        "conformance/adapters/python/README.md",
        "vectors/README.md",
    ] {
        let text = fs::read_to_string(root.join(page)).unwrap();
        let blocks = text.split("```sh").skip(1).map(|rest| rest.split("```").next().unwrap());
        let is_ours = |line: &&str| line.starts_with("posewire ") || line.starts_with("python3 ");
        let lines: Vec<&str> = blocks.flat_map(str::lines).filter(is_ours).collect();
        assert!(!lines.is_empty(), "{page}");
        script += &(lines.join("\n").replace("--fuzz 100000", "--fuzz 1000") + "\n");
    }
    let scratch = tempfile::tempdir().unwrap();
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script]).current_dir(&scratch).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
