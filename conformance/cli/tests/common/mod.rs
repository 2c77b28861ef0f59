//! Runs the binary as a user would.

#![allow(dead_code)] // Each test file uses its own part of this.

pub mod traffic;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The capture crate's inputs, from this package's folder.
pub const FIXTURES: &str = "../../codec/capture/tests/fixtures";

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_posewire"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

pub fn run_with<S: AsRef<std::ffi::OsStr>>(
    arguments: impl IntoIterator<Item = S>,
    stdin: &[u8],
) -> Run {
    let piped = Stdio::piped;
    let mut child =
        command().args(arguments).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let stdin = stdin.to_vec();
    // The command may be right not to read it all.
    let feeder = std::thread::spawn(move || pipe.write_all(&stdin).is_ok());
    let output = child.wait_with_output().unwrap();
    feeder.join().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run {
        code: output.status.code().expect("an exit code"),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// The arguments are split at spaces.
pub fn run(arguments: &str, stdin: impl AsRef<[u8]>) -> Run {
    run_with(arguments.split(' '), stdin.as_ref())
}

/// The output of a command that must succeed.
pub fn stdout(arguments: &str, stdin: impl AsRef<[u8]>) -> String {
    let run = run(arguments, stdin);
    assert_eq!(run.code, 0, "posewire {arguments}: {}", run.stderr);
    run.stdout
}

/// Commands with their inputs, and everything that they print, for a snapshot.
pub fn transcript(commands: &[(&str, &str)]) -> String {
    let one = |&(arguments, stdin): &(&str, &str)| {
        let Run { code, stdout, stderr } = run(arguments, stdin);
        let input: String = stdin.lines().map(|line| format!("< {line}\n")).collect();
        format!("$ posewire {arguments}\n{input}{stdout}{stderr}[exit {code}]\n")
    };
    commands.iter().map(one).collect::<Vec<_>>().join("\n")
}

/// Opens a page in Chromium, and gives the JSON that it leaves in its `pre`.
pub fn dom_result(page: &std::path::Path) -> serde_json::Value {
    let browser = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"])
        .args(["--allow-file-access-from-files", "--dump-dom"])
        .arg(format!("--user-data-dir={}", page.with_file_name("browser").display()))
        .arg(page)
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&browser.stdout);
    let text =
        dom.split_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>")).expect(&dom).0;
    let unescaped = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    serde_json::from_str(&unescaped).expect(&dom)
}

/// The folder of outside data.
pub fn real(file: &str) -> String {
    format!(
        "{}/{file}",
        std::env::var("POSEWIRE_REAL").expect("POSEWIRE_REAL names the outside data")
    )
}

/// Copies sources to plant a change in, without what Python has cached of them.
pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_file() {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        } else if entry.file_name() != "__pycache__" {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        }
    }
}
