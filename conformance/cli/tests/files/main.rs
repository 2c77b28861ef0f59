//! Files as they come, and results that must not be lost. Every byte of the inputs is made up.

#[path = "../common/mod.rs"]
mod common;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use common::{command, run, run_with, stdout};

const SAMPLE: &str = "samples/synthetic-match.pcap";

fn input(name: &str) -> Vec<u8> {
    fs::read(Path::new(common::FIXTURES).join(name)).unwrap()
}

#[test]
fn a_compressed_capture_needs_no_flag_and_what_is_passed_over_is_noted() {
    for name in ["capture.pcap.zst", "capture.pcap.lz4"] {
        assert_eq!(stdout("decode -f json", input(name)).lines().count(), 40, "{name}");
    }
    let mislabelled = run("decode", input("wifi-frames-labelled-ethernet.pcap"));
    assert!(mislabelled.stderr.contains("not Ethernet: the frames look like 802.11"));
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    for (start, name) in [
        (&b"\xfd7zXZ\0"[..], "xz"),
        (b"BZh91AY&SY", "bzip2"),
        (b"snoop\0\0\0", "snoop"),
        (b"\x28\xb5\x2f\xfd\0\x70\x01\0\0", "limit of 8 MiB"),
    ] {
        for command in ["decode", "inspect", "explain", "predict --uid 1"] {
            let run = run(command, start);
            assert!(run.code == 1 && run.stderr.contains(name), "{command}: {}", run.stderr);
        }
    }
}

#[test]
fn several_files_are_one_capture_in_any_order() {
    let whole = fs::read(SAMPLE).unwrap();
    let (header, mut rest) = whole.split_at(24);
    let mut packets = Vec::new();
    while let Some(len) = rest.get(8..12) {
        let len = 16 + u32::from_le_bytes(len.try_into().unwrap()) as usize;
        packets.push(rest.split_off(..len).unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    let save = |(index, part): (usize, &[&[u8]])| {
        let path = folder.path().join(index.to_string());
        fs::write(&path, [header, &part.concat()].concat()).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let (early, late) = packets.split_at(8);
    let files: Vec<String> = [early, late].into_iter().enumerate().map(save).collect();
    for command in ["decode", "inspect"] {
        let split = run_with([command, &files[1], &files[0]], b"");
        assert_eq!(split.stdout, stdout(command, &whole));
    }
    assert_eq!(run_with(["decode", &files[0], &files[1], "-o", &files[1]], b"").code, 2);
}

#[test]
fn arrows_need_no_flag() {
    let traffic =
        common::traffic::crowd(posewire_capture::Framing::new(posewire::NetVersion::UE5_7));
    let pcap = traffic.pcap();
    let line = |datagram: posewire_capture::Datagram| {
        let arrow = if datagram.from.port() == 7777 { '<' } else { '>' };
        format!("{arrow} {}\r\n", posewire_input::hex::format(&datagram.payload))
    };
    let lines: String =
        posewire_capture::CaptureReader::new(&pcap[..]).unwrap().flatten().map(line).collect();
    let expected = stdout("decode --datagrams", &lines);
    let marked = format!("\u{feff}# A match\r\n\r\n{lines}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [lines.into_bytes(), marked.into_bytes(), utf16] {
        assert_eq!(stdout("decode", file), expected);
    }
}

#[test]
fn a_log_may_hold_colours_nuls_and_suffixes() {
    let decode = |log: &[u8]| stdout("decode --engine 4.27 -f json", log);
    let log =
        String::from_utf8(fs::read("tests/files/log-with-colour-codes.log").unwrap()).unwrap();
    let expected = decode(log.as_bytes());
    assert_eq!(expected.lines().count(), 2);
    for suffix in ["\x1b[0m", "\0\0\0", " [Sync.cpp:40]", " (11 bytes)", " sent to Bob", " | ok"] {
        let changed = log.replace("7200000000", &format!("7200000000{suffix}"));
        assert_eq!(decode(changed.as_bytes()), expected, "{suffix:?}");
    }
    let bare = log.replace("bits=84 hex=", "").replace("7200000000", "7200000000 [Sync.cpp:40]");
    assert_eq!(decode(bare.as_bytes()).lines().count(), 2);
    assert_eq!(run("decode --type Yaw", "LogTemp: bits=9 hex=0100 0g").code, 1);
}

#[test]
fn standard_input_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("in.pcap");
    fs::write(&path, input("gre.pcap")).unwrap();
    let mut decode = command();
    decode.args(["decode", "-o"]).arg(&path).stdin(File::open(&path).unwrap());
    assert_eq!(decode.output().unwrap().status.code(), Some(2));
    assert_eq!(fs::read(&path).unwrap(), input("gre.pcap"));
}

/// A command that is in the middle of a live capture, with its pipe still open.
fn live(name: &str, output: &Path) -> Child {
    let mut live = command();
    live.args([name, "-o"]).arg(output).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = live.spawn().unwrap();
    let pipe = child.stdin.as_mut().unwrap();
    pipe.write_all(&input("gre.pcap")).unwrap();
    // More packets than a pipe holds, so this returns only once they are being read.
    let packet = [&[0; 8][..], &[0, 0, 1, 0, 0, 0, 1, 0], &[0; 1 << 16]].concat();
    pipe.write_all(&packet.repeat(4)).unwrap();
    child
}

fn notes(child: &mut Child) -> String {
    BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap).collect()
}

#[test]
fn results_that_cannot_take_their_name_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.json");
    let mut child = live("decode", &path);
    fs::create_dir(&path).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert!(notes(&mut child).contains("out.1.json"));
    assert_eq!(fs::read_to_string(folder.path().join("out.1.json")).unwrap().lines().count(), 40);
}

#[cfg(unix)]
#[test]
fn ctrl_c_finishes_a_live_capture() {
    for name in ["decode", "inspect"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.json");
        let mut child = live(name, &path);
        let _open_pipe = child.stdin.take();
        let kill = format!("kill -INT {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(child.wait().unwrap().success());
        assert!(notes(&mut child).contains("stopped by Ctrl-C"));
        let expected = stdout(&format!("{name} -f json"), input("gre.pcap"));
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
