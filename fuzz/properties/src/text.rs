//! Hex, CSV and JSON are refused in printable words or read, and read alike however they were saved.

use posewire_capture::profile::Baseline;
use posewire_input::{Error, csv, hex, json};
use posewire_vectors::Vector;

use super::seeds::{Seeds, of_operation};

/// The bytes are a file as someone saved it.
pub fn text_inputs(data: &[u8]) {
    assert_eq!(hex::parse(&hex::format(data)).map(|dump| dump.bytes).ok().as_deref(), Some(data));
    let Ok(text) = posewire_input::text(data) else { return };
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let from_powershell: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    if !text.starts_with('\u{feff}') {
        assert_eq!(posewire_input::text(&from_powershell).ok(), Some(text.clone()));
    }
    check_saved_profile(&text);
    let lines = text.split('\n').count();
    let check = |error: Error| {
        assert!(error.line().is_none_or(|line| (1..=lines).contains(&line)), "{error}");
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
    };
    let dumps = hex::parse_all(&text).map_err(check).unwrap_or_default();
    assert!(dumps.iter().all(|dump| dump.bits.is_none_or(|bits| bits <= 8 * dump.bytes.len())));
    let poses = csv::poses(&text).map_err(check).unwrap_or_default();
    assert!(
        poses.is_sorted_by(|a, b| a.line < b.line) && poses.iter().all(|pose| pose.line <= lines)
    );
    let samples = csv::trace(&text).map_err(check).unwrap_or_default();
    assert!(samples.iter().all(|sample| sample.pose.line <= lines));
    for located in json::values(&text).map_err(check).unwrap_or_default() {
        let again =
            json::values(&format!("{:#}", located.value)).map(|values| values[0].value.clone());
        assert_eq!(again.ok(), Some(located.value));
    }
}

/// What is read as a saved profile has not grown since itself.
fn check_saved_profile(text: &str) {
    let comparison = Baseline::parse(text).ok().and_then(|saved| saved.compared_with(&saved));
    assert!(comparison.is_none_or(|it| it.changes.is_empty() && !it.total.exceeds(0.0)));
}

const SAVED_PROFILE: &str = r#"{"type":"profile","join_seconds":0.5,"steady_seconds":20,"costs":1}
{"type":"cost","from":"server","path":["B_Hero_C","Health"],"bits":560,"join_bits":160}"#;

/// The messages of the vectors, in each of the ways that they reach the command line.
pub(super) fn seeds(vectors: &[Vector]) -> Seeds {
    let forms = |vector: &Vector| {
        let digits = vector.input["hex"].as_str().filter(|digits| digits.len() <= 96)?;
        let players = vector.output["value"]["players"].as_array()?;
        let pairs: Vec<&str> = (0..digits.len()).step_by(2).map(|at| &digits[at..at + 2]).collect();
        let dump = |(line, pairs): (usize, &[&str])| {
            format!("{:08x}  {:47}  |{}|\n", 16 * line, pairs.join(" "), ".".repeat(pairs.len()))
        };
        let row = |player: &serde_json::Value| {
            let xyz = &player["location"]["scaled"];
            format!("3,{},{},{},{},{}\n", player["uid"], xyz[0], xyz[1], xyz[2], player["yaw"])
        };
        let csv = format!("frame,uid,x,y,z,yaw\n{}", players.iter().map(row).collect::<String>());
        Some([
            format!("[2026.01.01-00.00.00:000][  0]LogNet: bits={} {digits}", vector.input["bits"]),
            format!("uint8 Data[] = {{ 0x{} }};", pairs.join(", 0x")),
            pairs.chunks(16).enumerate().map(dump).collect(),
            format!("Title\r\n\r\n{}", csv.replace(',', ";").replace("\";", ",5\";")),
            csv,
            format!("{:#}\n{}", vector.output, vector.output["value"]),
        ])
    };
    let messages = of_operation(vectors, "decode").filter_map(forms).flatten();
    messages.chain([SAVED_PROFILE.to_owned()]).map(String::into_bytes).collect()
}
