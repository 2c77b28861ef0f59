//! Runs the dissector, and holds what it shows against `posewire decode`.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use posewire_capture::CaptureReader;
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::common;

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

    /// Checks one pass, two passes, and shuffled visits. Gives the records on which all agree.
    pub fn agreed_records(&self) -> Vec<Json> {
        let decode = format!("decode --undelivered -f json {}", self.flags);
        let records = common::stdout(&decode, fs::read(self.capture()).unwrap());
        let records: Vec<Json> = records.lines().map(|line| line.parse().unwrap()).collect();
        for pdml in [self.tshark("-T pdml"), self.tshark("-2 -T pdml"), self.shuffled()] {
            let mut shown = values(&pdml);
            for record in &records {
                let found = shown.iter().position(|value| value.is(record));
                let near =
                    || shown.iter().filter(|v| record["packet"] == v.packet).collect::<Vec<_>>();
                shown.swap_remove(
                    found.unwrap_or_else(|| panic!("{record}\nis not in {:?}", near())),
                );
            }
            assert!(shown.is_empty(), "only the dissector has {shown:?}");
        }
        records
    }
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

/// A decoded property: its type, and the fields at the tips of its tree.
#[derive(Debug)]
struct Shown {
    packet: u64,
    ty: String,
    leaves: Vec<Leaf>,
}

#[derive(Debug)]
struct Leaf {
    name: String,
    label: String,
    show: String,
}

fn attribute(line: &str, name: &str) -> String {
    let value =
        line.split_once(&format!(" {name}=\"")).and_then(|(_, rest)| rest.split('"').next());
    let entities =
        [("&quot;", "\""), ("&#x27;", "'"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    entities.iter().fold(value.unwrap_or("").to_owned(), |text, (from, to)| text.replace(from, to))
}

/// PDML has a field on each line, indented by its depth. A value follows its `posewire.type`.
fn values(pdml: &str) -> Vec<Shown> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let lines: Vec<&str> = pdml.lines().collect();
    let (mut packet, mut values) = (0, Vec::new());
    for (index, line) in lines.iter().enumerate() {
        if line.contains("<field name=\"num\"") {
            packet = attribute(line, "show").parse().unwrap();
        } else if line.contains("<field name=\"posewire.type\"") {
            let below = lines[index + 2..].iter().take_while(|inner| depth(inner) > depth(line));
            let is_tip = |line: &&&str| line.ends_with("/>") && !line.contains(" hide=\"yes\"");
            let leaves = [&lines[index + 1]].into_iter().chain(below).filter(is_tip).map(|line| {
                let [name, label, show] = ["name", "showname", "show"].map(|a| attribute(line, a));
                Leaf { name, label, show }
            });
            let is_value =
                |leaf: &Leaf| !leaf.name.ends_with(".list") && !leaf.name.starts_with("_ws.");
            let leaves = leaves.filter(is_value).collect();
            values.push(Shown { packet, ty: attribute(line, "show"), leaves });
        }
    }
    values
}

/// The scalars of a value, in order, each with the nearest key above it.
fn scalars<'a>(key: &'a str, json: &'a Json) -> Vec<(&'a str, &'a Json)> {
    match json {
        Json::Array(items) => items.iter().flat_map(|item| scalars(key, item)).collect(),
        Json::Object(fields) => {
            fields.iter().flat_map(|(key, field)| scalars(key, field)).collect()
        }
        _ => vec![(key, json)],
    }
}

impl Shown {
    fn is(&self, record: &Json) -> bool {
        let expected = || scalars("", &record["value"]);
        record["packet"] == self.packet
            && record["type"].as_str().unwrap().split('(').next() == Some(&self.ty)
            && expected().len() == self.leaves.len()
            && self.leaves.iter().zip(expected()).all(|(leaf, (key, json))| leaf.is(key, json))
    }
}

impl Leaf {
    fn is(&self, key: &str, json: &Json) -> bool {
        let real = self.show.parse::<f64>().ok();
        let spelled = |c: char| match c.is_control() {
            true => format!("\\x{:02x}", c as u32),
            false => c.to_string(),
        };
        let is_equal = match json {
            Json::Bool(flag) => ["1", "True"].contains(&&*self.show) == *flag,
            // tshark prints a double to 15 digits.
            Json::Number(number) => real.zip(number.as_f64()).is_some_and(|(a, b)| {
                a.is_infinite() && b.abs() == f64::MAX || (a - b).abs() <= b.abs() * 1e-14
            }),
            Json::String(text) if text == "NaN" => real.is_some_and(f64::is_nan),
            Json::String(text) if text.ends_with("Infinity") => real == text.parse().ok(),
            Json::String(text) => {
                self.show == text.chars().map(spelled).collect::<String>()
                    || self.label.contains(&format!(": {text} ("))
            }
            _ => false,
        };
        is_equal && self.name.contains(&format!(".{key}"))
    }
}
