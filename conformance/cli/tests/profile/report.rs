//! The page, as text and in a browser.

use std::fs;
use std::path::Path;

use posewire_properties::game::Update;
use serde_json::{Value as Json, json};

use crate::common::{dom_result, run_with};
use crate::played::{HERO, capture, set};

const HOSTILE: &str = "<img src=x onerror=alert(1)><!--<script>{data}&lt;\u{202e}";

/// Writes `report.html`, and gives the data in it.
fn report(folder: &Path, frames: u32) -> Json {
    let played = capture(frames, |sender, frame| {
        if frame == 1 {
            sender.open(3, 12, HOSTILE, [0.0; 3], &[]);
        }
        let location = [100 * frame, 10 * (frame % 50), 0];
        let movement =
            json!({ "location": location, "rotation": [0, 0, 0], "velocity": [0, 0, 0] });
        let properties = vec![("ReplicatedMovement".to_owned(), movement)];
        sender.update(HERO, &[Update { properties, ..Update::default() }]);
        set(sender, "Health", frame % 100);
    });
    let file = folder.join("a&lt;b.pcap");
    let page = folder.join("report.html");
    fs::write(&file, played).unwrap();
    let [file_name, page_name] = [&file, &page].map(|path| path.to_str().unwrap());
    let run = run_with(
        ["profile", file_name, "--schema", "samples/arena.wire", "--report", page_name],
        b"",
    );
    assert!(run.code == 0 && !run.stdout.contains('\u{202e}'), "{}", run.stderr);
    let page = fs::read_to_string(page).unwrap();
    let data = page.split_once("application/json\">").unwrap().1.split_once('<').unwrap().0;
    serde_json::from_str(data).unwrap()
}

#[test]
fn a_long_match_is_merged_and_thinned_and_still_adds_up() {
    let data = report(tempfile::tempdir().unwrap().path(), 900);
    let profile = &data["profile"];
    assert_eq!(profile["timeline"]["width"], 0.4);
    let points = profile["tracks"][0]["points"].as_array().unwrap();
    assert!((200..=400).contains(&points.len()) && points.last().unwrap()[0].as_f64() > Some(89.0));
    for row in profile["directions"][0]["children"].as_array().unwrap() {
        let over_time: u64 =
            row["series"].as_array().unwrap().iter().filter_map(Json::as_u64).sum();
        let bits = ["join", "steady"].map(|phase| row["amounts"][phase]["bits"].as_u64().unwrap());
        assert_eq!(over_time, bits[0] + bits[1], "{}", row["name"]);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_draws_it_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    report(folder.path(), 60);
    for file in ["inspector.html", "inspector.js"] {
        fs::copy(Path::new("tests/profile").join(file), folder.path().join(file)).unwrap();
    }
    let expected = json!({
        "title": "a&lt;b.pcap", "fetched": 0, "overflows": false, "planted": 0,
        "legend": ["exports", "protocol", "B_Hero_C", posewire_input::printable(HOSTILE)],
        "has_bars": true, "paths": 1, "waste": 1, "has_health": [true, false],
        "first_by_name": "from client", "focus": "← from server / B_Hero_C",
        "has_steady_handshake": false,
    });
    assert_eq!(dom_result(&folder.path().join("inspector.html")), json!([expected, expected]));
}
