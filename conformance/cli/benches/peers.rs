//! The command against tshark, on 100,000 packets of 100-player messages. Needs `tshark`.
//!
//! A `ratio` is tshark's time over ours. tshark only finds the UDP payloads; we decode them too.

#[allow(dead_code)]
#[path = "../tests/common/traffic.rs"]
mod traffic;

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use posewire::NetVersion;
use posewire_capture::Framing;
use traffic::{Traffic, players};

const MESSAGES: usize = 50_000;
const ROUNDS: usize = 5;

fn write_capture(path: &Path) {
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), "PlayerSyncInfoReplicator");
    for step in 0..MESSAGES {
        traffic.sync(&players(100, step as i32 % 1000));
        traffic.tick(|_| true);
    }
    traffic.datagrams.retain(|(_, from_server, bytes)| *from_server || bytes.len() > 16);
    std::fs::write(path, traffic.pcap()).unwrap();
}

fn command(line: &str, capture: &Path) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(
        words
            .next()
            .filter(|&program| program != "posewire")
            .unwrap_or(env!("CARGO_BIN_EXE_posewire")),
    );
    command.args(words).arg(capture).stderr(Stdio::null());
    command
}

/// How many lines a command prints, and its first few thousand bytes.
fn printed(line: &str, capture: &Path) -> (usize, String) {
    let mut child = command(line, capture).stdout(Stdio::piped()).spawn().expect(line);
    let mut stdout = child.stdout.take().unwrap();
    let mut chunk = vec![0; 1 << 16];
    let mut lines = 0;
    let mut start = Vec::new();
    while let length @ 1.. = stdout.read(&mut chunk).unwrap() {
        lines += chunk[..length].iter().filter(|&&byte| byte == b'\n').count();
        start.extend(chunk[..length].iter().take(4096 - start.len()));
    }
    assert!(child.wait().unwrap().success(), "{line}");
    (lines, String::from_utf8_lossy(&start).into_owned())
}

fn time(line: &str, capture: &Path) -> Duration {
    let start = Instant::now();
    assert!(command(line, capture).stdout(Stdio::null()).status().unwrap().success());
    start.elapsed()
}

fn main() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let capture = file.path();
    write_capture(capture);
    let races = [
        ("csv-tshark", ["posewire decode --format csv", "tshark -n -T fields -e udp.payload -r"]),
        ("inspect-tshark", ["posewire inspect --format json", "tshark -n -q -z conv,udp -r"]),
    ];
    let [[(rows, _), (packets, _)], [(_, ours), (_, theirs)]] =
        races.map(|(_, lines)| lines.map(|line| printed(line, capture)));
    assert_eq!(rows, 1 + 100 * MESSAGES);
    let from_server = format!("{}", packets - 3);
    assert!(
        packets > 2 * MESSAGES && ours.contains(&from_server) && theirs.contains(&from_server),
        "{ours}{theirs}"
    );

    for (name, lines) in races {
        let mut rounds: [Vec<Duration>; 2] = Default::default();
        (0..2 * ROUNDS).for_each(|turn| rounds[turn % 2].push(time(lines[turn % 2], capture)));
        let [ours, theirs] = rounds.map(|mut times| {
            times.sort();
            times[ROUNDS / 2].as_secs_f64()
        });
        println!(
            "{}: {ours:.3} s\n{}: {theirs:.3} s\nratio {name} {:.2}",
            lines[0],
            lines[1],
            theirs / ours
        );
    }
}
