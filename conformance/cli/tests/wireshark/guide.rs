//! The pages about Wireshark: their sample capture is fresh, and their commands print what they show.

use std::fs;
use std::path::Path;
use std::process::Command;

use posewire::NetVersion;
use posewire_capture::Framing;

use crate::dissection::output;
use crate::traffic::{self, REPLICATOR, Traffic};

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_sample_capture_is_fresh() {
    let layout = traffic::layout("samples/hit.wire", "HitResult", NetVersion::UE5_7);
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), "BP_Rifle_C");
    for hit in traffic::examples(&layout, "samples/hit.json") {
        traffic.queue(17, &hit.bytes, hit.bits);
        traffic.send();
    }
    traffic.framer.close(2, 0).unwrap();
    traffic.framer.open(2, 16, REPLICATOR).unwrap();
    traffic.queue_players(2);
    traffic.send();
    let path = here().join("samples/hits.pcap");
    if std::env::var_os("POSEWIRE_UPDATE").is_some() {
        fs::write(&path, traffic.file(7777)).unwrap();
    }
    assert!(fs::read(path).unwrap() == traffic.file(7777), "run this with POSEWIRE_UPDATE=1");
}

#[test]
#[ignore = "needs tshark"]
fn the_pages_show_what_their_commands_print() {
    for page in ["manual/netserialize-to-wireshark.md", "manual/wireshark.md"] {
        let text = fs::read_to_string(here().join(page)).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let blocks = text.split("```").skip(1).step_by(2);
        let mut tshark_runs = 0;
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let words = shlex::split(line).unwrap();
            let mut command = Command::new(match &*words[0] {
                "posewire" => env!("CARGO_BIN_EXE_posewire"),
                other => other,
            });
            for word in &words[1..] {
                let file = here().join("../..").join(word);
                command.arg(if word.contains('/') && file.exists() { file } else { word.into() });
            }
            let printed = output(command.current_dir(&scratch).env("HOME", scratch.path()));
            let mut printed = printed.lines().map(str::trim);
            for shown in expected.lines().map(str::trim).filter(|&shown| shown != "...") {
                assert!(
                    printed.any(|line| line == shown),
                    "{page}: $ {line}\ndoes not print {shown}"
                );
            }
            tshark_runs += usize::from(words[0] == "tshark");
        }
        assert!(tshark_runs > 0);
    }
}

#[test]
fn the_guide_quotes_the_sample_schema() {
    let guide = fs::read_to_string(here().join("manual/netserialize-to-wireshark.md")).unwrap();
    assert!(guide.contains(&fs::read_to_string(here().join("samples/hit.wire")).unwrap()));
}
