//! Runs the dissector, and holds what it shows against `posewire decode`.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use posewire_capture::CaptureReader;
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::common;
use crate::pdml::values;

/// A capture, and a dissector generated for it.
pub struct Dissection {
    folder: TempDir,
    flags: String,
}

impl Dissection {
    pub fn new(capture: &[u8], flags: &str) -> Self {
        let this = Self { folder: tempfile::tempdir().unwrap(), flags: flags.to_owned() };
        fs::write(this.capture(), capture).unwrap();
        fs::write(this.plugin(), common::stdout(&format!("generate wireshark {flags}"), ""))
            .unwrap();
        this
    }

    pub fn capture(&self) -> PathBuf {
        self.folder.path().join("capture.pcap")
    }

    pub fn plugin(&self) -> PathBuf {
        self.folder.path().join("posewire.lua")
    }

    pub fn tshark(&self, arguments: &str) -> String {
        let mut tshark = Command::new("tshark");
        // A copy in the user's own plugin folder would clash with this one.
        tshark.env("HOME", self.folder.path()).arg("-n").arg("-r").arg(self.capture());
        tshark.arg("-X").arg(format!("lua_script:{}", self.plugin().display()));
        output(tshark.args(shlex::split(arguments).unwrap()))
    }

    /// The PDML of visits in a shuffled order, under Lua 5.4.
    pub fn shuffled(&self) -> String {
        let mut lines = String::new();
        for datagram in CaptureReader::new(File::open(self.capture()).unwrap()).unwrap() {
            let datagram = datagram.unwrap();
            let hex: String = datagram.payload.iter().map(|byte| format!("{byte:02x}")).collect();
            let [from, to] =
                [datagram.from, datagram.to].map(|a| format!("{} {}", a.ip(), a.port()));
            writeln!(lines, "{} {from} {to} {hex}", datagram.number).unwrap();
        }
        let datagrams = self.folder.path().join("datagrams.txt");
        fs::write(&datagrams, lines).unwrap();
        let host = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/wireshark/host.lua");
        output(
            Command::new("lua5.4")
                .arg(host)
                .arg(self.plugin())
                .stdin(File::open(datagrams).unwrap()),
        )
    }

    /// The records that `decode` gives with no `--all`, after checking all that it gives with it.
    pub fn agreed_records(&self) -> Vec<Json> {
        self.agreed_values().into_iter().filter(|record| !is_detail(record)).collect()
    }

    /// Checks one pass, two passes, and shuffled visits against `decode --all`. Gives the properties,
    /// calls and arrays on which all agree.
    pub fn agreed_values(&self) -> Vec<Json> {
        let decode = format!("decode --all --undelivered -f json {}", self.flags);
        let records = common::stdout(&decode, fs::read(self.capture()).unwrap());
        let mut records: Vec<Json> = records.lines().map(|line| line.parse().unwrap()).collect();
        let framing = ["open", "close", "control", "field", "unread", "gap", "lost"];
        records.retain(|record| framing.iter().all(|ty| record["type"] != *ty));
        for pdml in [self.tshark("-T pdml"), self.tshark("-2 -T pdml"), self.shuffled()] {
            let mut shown = values(&pdml);
            for record in &records {
                let Some(place) = shown.iter().position(|value| value.is(record)) else {
                    shown.retain(|value| record["packet"] == value.packet);
                    panic!("{record}\nis not in {shown:?}");
                };
                let value = shown.remove(place);
                let is_by_trial =
                    record["reason"].as_str().is_some_and(|why| why.ends_with("by trial"));
                assert!(value.is_guess || !is_by_trial, "{record}\nis not marked in {value:?}");
            }
            assert!(shown.is_empty(), "only the dissector has {shown:?}");
        }
        records
    }
}

fn is_detail(record: &Json) -> bool {
    ["property", "call", "array"].iter().any(|ty| record["type"] == *ty)
}

/// What a program prints. It must succeed, with no error from Lua.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let is_error =
        |line: &&str| ["Lua Error", "Lua: ", "Dissector bug"].iter().any(|e| line.contains(e));
    assert_eq!(stdout.lines().chain(stderr.lines()).find(is_error), None, "{stderr}");
    assert!(output.status.success(), "{command:?}: {stderr}{stdout:.2000}");
    stdout.into_owned()
}
