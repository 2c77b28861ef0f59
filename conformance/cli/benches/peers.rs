//! The command against tshark, which only finds the UDP payloads. Needs `tshark`.
//!
//! A `ratio` is tshark's time over ours. There are two captures. On 100,000 packets of 100-player
//! messages it is the time that passes, and on a game's traffic over 600 connections it is processor
//! time. If `POSEWIRE_REAL` names the folder of other people's engine bytes, the Lyra capture is
//! repeated over as many connections too.

#[path = "common/game.rs"]
mod game;
#[allow(dead_code)]
#[path = "../tests/common/traffic.rs"]
mod traffic;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use posewire::NetVersion;
use posewire_capture::{CaptureReader, Framing};
use serde_json::Value as Json;
use tempfile::NamedTempFile;
use traffic::{Traffic, players};
use wait4::Wait4;

const MESSAGES: usize = 50_000;
const CONNECTIONS: u32 = 600;
const ROUNDS: usize = 7;

const PAYLOADS: &str = "tshark -n -T fields -e udp.payload -r";
const CONVERSATIONS: &str = "tshark -n -q -z conv,udp -r";
const CSV: &str = "posewire decode --format csv";
const JSON: &str = "posewire decode --format json";
const INSPECT: &str = "posewire inspect --format json";
const PROFILE: &str = "posewire profile --format json --schema DESCRIPTION";

#[derive(Clone, Copy)]
enum Clock {
    Wall,
    Processor,
}

fn sync_capture() -> Vec<u8> {
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), "PlayerSyncInfoReplicator");
    for step in 0..MESSAGES {
        traffic.sync(&players(100, step as i32 % 1000));
        traffic.tick(|_| true);
    }
    traffic.datagrams.retain(|(_, from_server, bytes)| *from_server || bytes.len() > 16);
    traffic.pcap()
}

fn real_connection(folder: &Path) -> game::Connection {
    let file = File::open(folder.join("lyra-5.7.pcapng")).unwrap();
    let datagrams = CaptureReader::new(file).unwrap().map(Result::unwrap);
    datagrams.map(|it| (it.time.unwrap(), it.from.port() == 7777, it.payload)).collect()
}

fn saved(capture: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, capture).unwrap();
    file
}

fn command(line: &str, capture: &Path) -> Command {
    let mut words = line.split(' ').map(|word| match word {
        "posewire" => env!("CARGO_BIN_EXE_posewire"),
        "DESCRIPTION" => game::DESCRIPTION,
        word => word,
    });
    let mut command = Command::new(words.next().unwrap());
    command.args(words).arg(capture).stderr(Stdio::null());
    command
}

/// How many lines a command prints, and its first megabyte.
fn printed(line: &str, capture: &Path) -> (usize, String) {
    let mut child = command(line, capture).stdout(Stdio::piped()).spawn().expect(line);
    let mut stdout = child.stdout.take().unwrap();
    let mut chunk = vec![0; 1 << 16];
    let mut lines = 0;
    let mut start = Vec::new();
    while let length @ 1.. = stdout.read(&mut chunk).unwrap() {
        lines += chunk[..length].iter().filter(|&&byte| byte == b'\n').count();
        start.extend(chunk[..length].iter().take((1 << 20) - start.len()));
    }
    assert!(child.wait().unwrap().success(), "{line}");
    (lines, String::from_utf8_lossy(&start).into_owned())
}

/// The seconds that passed, and those that processors spent.
fn seconds(line: &str, capture: &Path) -> [f64; 2] {
    let start = Instant::now();
    #[allow(clippy::zombie_processes)] // `wait4` is the wait.
    let used = command(line, capture).stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert!(used.status.success(), "{line}");
    [start.elapsed(), used.rusage.utime + used.rusage.stime].map(|time| time.as_secs_f64())
}

/// Times a peer and some of our commands in turn, and prints the medians.
fn race(capture: &Path, clock: Clock, peer: &str, ours: &[(&str, &str)]) {
    let lines: Vec<&str> = [peer].into_iter().chain(ours.iter().map(|(_, line)| *line)).collect();
    let mut runs = vec![Vec::new(); lines.len()];
    for _ in 0..ROUNDS {
        for (line, runs) in lines.iter().zip(&mut runs) {
            runs.push(seconds(line, capture));
        }
    }
    let mut times = Vec::new();
    for (line, runs) in lines.iter().zip(&runs) {
        let [passed, spent] = [Clock::Wall, Clock::Processor].map(|clock| median(runs, clock));
        println!("{line}: {passed:.3} s, and {spent:.3} s of processor time");
        times.push(median(runs, clock));
    }
    for ((name, _), time) in ours.iter().zip(&times[1..]) {
        println!("ratio {name} {:.2}", times[0] / time);
    }
}

fn median(runs: &[[f64; 2]], clock: Clock) -> f64 {
    let mut times: Vec<f64> = runs.iter().map(|run| run[clock as usize]).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn race_on_sync_messages() {
    let file = saved(&sync_capture());
    let capture = file.path();
    let (packets, _) = printed(PAYLOADS, capture);
    assert!(packets > 2 * MESSAGES);
    assert_eq!(printed(CSV, capture).0, 1 + 100 * MESSAGES);
    for line in [INSPECT, CONVERSATIONS] {
        let (_, text) = printed(line, capture);
        assert!(text.contains(&(packets - 3).to_string()), "{text}");
    }
    race(capture, Clock::Wall, PAYLOADS, &[("csv-tshark", CSV)]);
    race(capture, Clock::Wall, CONVERSATIONS, &[("inspect-tshark", INSPECT)]);
}

fn race_on_a_game(name: &str, connection: &game::Connection) {
    let one = saved(&game::repeated(connection, 1));
    let all = saved(&game::repeated(connection, CONNECTIONS));
    let bits: usize = connection.iter().map(|(_, _, bytes)| 8 * bytes.len()).sum();
    let (movements, _) = printed(JSON, one.path());
    let (records, _) = printed(&format!("{JSON} --all --strict --schema DESCRIPTION"), one.path());
    let datagrams = connection.len();
    println!(
        "{name}: each has {datagrams} datagrams, {bits} bits, {records} records, {movements} movements"
    );

    let times = CONNECTIONS as usize;
    assert_eq!(printed(JSON, all.path()).0, times * movements);
    assert_eq!(printed(CONVERSATIONS, all.path()).1.matches("<->").count(), times);
    let (_, profile) = printed(PROFILE, all.path());
    let rows = profile.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let costs = rows.filter(|row| row["type"] == "cost").map(|row| row["bits"].as_u64().unwrap());
    assert_eq!(costs.sum::<u64>(), (times * bits) as u64);

    let [inspect, json, profile] =
        ["inspect", "json", "profile"].map(|what| format!("{name}-{what}-tshark"));
    let ours = [(&*inspect, INSPECT), (&json, JSON), (&profile, PROFILE)];
    race(all.path(), Clock::Processor, CONVERSATIONS, &ours);
}

fn main() {
    race_on_sync_messages();
    race_on_a_game("game", &game::connection());
    if let Some(folder) = std::env::var_os("POSEWIRE_REAL") {
        race_on_a_game("real", &real_connection(folder.as_ref()));
    }
}
