//! The time and peak memory of each command on a large input, and on one of ten times the size.

#[allow(dead_code)]
#[path = "common/game.rs"]
mod game;
#[allow(dead_code)]
#[path = "../tests/common/traffic.rs"]
mod traffic;

use std::path::Path;
use std::process::{Command, Stdio};

use posewire::NetVersion;
use posewire_capture::Framing;
use traffic::{Traffic, players};
use wait4::Wait4;

/// What grows, how many at first, the command, and what makes its input.
type Case = (&'static str, usize, &'static str, fn(usize) -> Vec<u8>);

const CASES: &[Case] = &[
    ("messages in a capture", 5_000, "decode -f csv", |count| traffic(count).pcap()),
    ("connections of a game", 600, "decode -f json", game_capture),
    ("connections of a game", 600, "profile", game_capture),
    ("messages as datagrams", 1_000, "decode -f csv --datagrams", datagrams),
    ("lines of a log", 10_000, "decode -f csv --engine 4.27", |count| {
        lines("", count, |_| "LogNet: bits=84 hex=0248264e2c077200000000".into())
    }),
    ("players in a dump", 1_000, "explain --engine 5.7", dump),
    ("rows of CSV", 10_000, "encode --engine 5.7", |count| {
        lines("uid,x,y,z,yaw", count, |n| format!("{n},{n}.5,-200,300,90"))
    }),
    ("records of JSON", 10_000, "encode --engine 5.7 -t Player", |count| {
        lines("", count, |n| format!(r#"{{"uid":"{n}","location":[{n},-200,300],"yaw":90}}"#))
    }),
    ("types in a schema", 100, "generate rust --schema", |count| {
        lines("", count, |n| format!("T{n} = {{\n at : NetQuantize\n yaw : Yaw\n hits : u8\n}}"))
    }),
    ("frames of a trace", 2_000, "predict --interval 6", |count| {
        let row = |n| format!("{},{},{},0,90,0", n / 10, n % 10, 2 * n);
        lines("frame,uid,x,y,z,yaw", 10 * count, row)
    }),
    ("actors, scattered", 50_000, "graph", |count| scenario(count, 30, "")),
    ("actors, listed", 2_000, "graph", |count| {
        let actor = |n| format!("[actors.a{n}]\nclass = 'A'\nlocation = [{}, 0]\n", 500 * n);
        scenario(10, 30, &(0..count).map(actor).collect::<String>())
    }),
    ("frames of a scenario", 1_000, "graph", |count| scenario(2_000, count, "")),
    ("frames of a simulation", 1_000, "simulate", |count| scenario(500, count, "")),
];

fn lines(first: &str, count: usize, line: impl Fn(usize) -> String) -> Vec<u8> {
    let lines = std::iter::once(first.to_owned()).chain((0..count).map(line));
    lines.flat_map(|line| (line + "\n").into_bytes()).collect()
}

fn traffic(messages: usize) -> Traffic {
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), "PlayerSyncInfoReplicator");
    for step in 0..messages {
        traffic.sync(&players(100, step as i32 % 1000));
        traffic.tick(|_| true);
    }
    traffic
}

fn game_capture(connections: usize) -> Vec<u8> {
    game::repeated(&game::connection(), connections as u32)
}

fn datagrams(messages: usize) -> Vec<u8> {
    let all = traffic(messages).datagrams;
    lines("", all.len(), |n| posewire_input::hex::format(&all[n].2))
}

fn dump(count: usize) -> Vec<u8> {
    let players = players(100, 0).repeat(count / 100);
    let mut buffer = vec![0; 20 * count];
    format!("{}", posewire::encode(&players, NetVersion::UE5_7, &mut buffer).unwrap()).into()
}

/// Ten players among still actors, which are always as dense.
fn scenario(actors: usize, frames: usize, more: &str) -> Vec<u8> {
    let side = 2_000.0 * (actors as f64).sqrt();
    let scatter = format!("scatter = {{ from = [0, 0, 0], to = [{side}, {side}, 0] }}");
    let text = format!(
        "format = 1\nframes = {frames}\n[nodes.world]\nkind = 'grid'\n\
         [classes.Pawn]\nroute = 'world'\ncull_distance = 15_000\n\
         [classes.A]\nparent = 'Pawn'\nplacement = 'static'\n\
         [actors.still]\nclass = 'A'\ncount = {actors}\n{scatter}\n\
         [actors.player]\nclass = 'Pawn'\ncount = 10\nwander = 600\n{scatter}\n\
         [connections.client]\npawn = 'player'\n{more}"
    );
    text.into()
}

/// Seconds of processor time, and megabytes.
fn cost(arguments: &str, input: &Path) -> [f64; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_posewire"));
    command.args(arguments.split(' ')).arg(input).stdout(Stdio::null()).stderr(Stdio::null());
    #[allow(clippy::zombie_processes)] // `wait4` is the wait.
    let used = command.spawn().unwrap().wait4().unwrap();
    assert!(used.status.success(), "{arguments}");
    [(used.rusage.utime + used.rusage.stime).as_secs_f64(), used.rusage.maxrss as f64 / 1e6]
}

fn main() {
    // A child's peak counts its parent's, so this process leaves the making of inputs to another.
    if let [_, flag, case, count, path] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--make"
    {
        let input = CASES[case.parse::<usize>().unwrap()].3(count.parse().unwrap());
        return std::fs::write(path, input).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    for (case, &(what, count, arguments, _)) in CASES.iter().enumerate() {
        let [[time, memory], [more_time, more_memory]] = [count, 10 * count].map(|count| {
            let mut maker = Command::new(std::env::current_exe().unwrap());
            maker.args(["--make", &case.to_string(), &count.to_string()]).arg(file.path());
            assert!(maker.status().unwrap().success());
            let costs = [(); 3].map(|()| cost(arguments, file.path()));
            costs.into_iter().min_by(|a, b| a[0].total_cmp(&b[0])).unwrap()
        });
        println!(
            "{count:6} {what:23} {:8} {time:.3} s {memory:4.0} MB; at ten times, {:4.1} times the time and {:4.1} the memory",
            arguments.split(' ').next().unwrap(),
            more_time / time,
            more_memory / memory
        );
    }
}
