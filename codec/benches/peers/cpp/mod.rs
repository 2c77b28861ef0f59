//! Generated C++ as a contestant. It runs in a process of its own, one round whenever it is asked.
//!
//! `CXX` names the compiler, which is `c++` by default.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use posewire::NetVersion;
use posewire_spec::Schema;

use crate::race::{PARTS, Race, Ratio};

const NAME: &str = "generated C++";

static HAS_COMPILER: LazyLock<bool> = LazyLock::new(|| {
    let is_found = compiler().arg("--version").output().is_ok();
    if !is_found {
        eprintln!("The C++ ratios are not measured: no compiler was found. CXX can name one.");
    }
    is_found
});

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cpp-contestant");
    fs::create_dir_all(&folder).unwrap();
    let header = Schema::standard().generate_cpp(&["Sync", "Movement"], "wire").unwrap();
    fs::write(folder.join("wire.hpp"), header).unwrap();
    fs::write(folder.join("main.cpp"), include_str!("main.cpp")).unwrap();
    let arguments = ["-std=c++17", "-O2", "main.cpp", "-o", "main"];
    assert!(compiler().args(arguments).current_dir(&folder).status().unwrap().success());
    folder.join("main")
});

fn compiler() -> Command {
    Command::new(env::var_os("CXX").unwrap_or("c++".into()))
}

/// The time of the contestant `rust` over that of C++.
pub fn ratio(job: &str, dialect: &str, rust: &'static str) -> Option<Ratio> {
    HAS_COMPILER.then(|| Ratio { name: format!("cpp-{job}-{dialect}"), peer: rust, ours: NAME })
}

pub fn enter<'a>(race: &mut Race<'a>, job: &'a str, version: NetVersion, inputs: &'a [Vec<u8>]) {
    if !*HAS_COMPILER {
        return;
    }
    let mut running: Option<Child> = None;
    // The program times every part when it is asked, so one answer lasts for that many rounds.
    let mut samples: Vec<f64> = Vec::new();
    race.enter_timed(NAME, move |_| {
        if let Some(sample) = samples.pop() {
            return sample;
        }
        let child = running.get_or_insert_with(|| start(job, version, inputs));
        writeln!(child.stdin.as_mut().unwrap(), "{PARTS}").unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(!line.is_empty(), "{NAME} disagrees");
        samples.extend(line.split_whitespace().map(|time| time.parse::<f64>().unwrap()));
        samples.pop().expect("a time for each part")
    });
}

/// The program ends when its input does.
fn start(job: &str, version: NetVersion, inputs: &[Vec<u8>]) -> Child {
    let mut command = Command::new(&*PROGRAM);
    command.args([job.to_owned(), version.0.to_string(), inputs.len().to_string()]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lines: String = inputs.iter().map(|bytes| hex::encode(bytes) + "\n").collect();
    child.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    child
}
