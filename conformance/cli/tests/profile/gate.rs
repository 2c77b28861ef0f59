//! `--against` and `--max-growth`.

use std::fs;

use posewire_capture::{CaptureReader, CaptureWriter};

use crate::common::{Run, run, stdout};
use crate::played::{SCHEMA, capture, set};
use crate::{of_type, profile};

/// The team changes in each frame, and health in every `period`th.
fn played(frames: u32, period: u32) -> Vec<u8> {
    capture(frames, |sender, frame| {
        set(sender, "Team.TeamID", frame % 2);
        if frame.is_multiple_of(period) {
            set(sender, "Health", f64::from(frame) + 0.5);
        }
    })
}

fn gate(new: &[u8], old: impl AsRef<[u8]>, more: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, old).unwrap();
    run(&format!("profile {SCHEMA} --against {} {more}", file.path().display()), new)
}

#[test]
fn it_catches_a_property_that_goes_twice_as_often() {
    let old = played(43, 2);
    let new = played(43, 1);
    let saved = stdout(&format!("profile {SCHEMA} -f json"), &old);
    for old in [&old, saved.as_bytes()] {
        let failed = gate(&new, old, "--max-growth 5");
        assert_eq!(failed.code, 1);
        let culprit = "server: B_Hero_C / Health, from 200 to 400 bit/s (+100.0%)";
        assert!(failed.stderr.contains(culprit), "{}", failed.stderr);
        assert!(!failed.stderr.contains("TeamID"));
        assert_eq!(gate(&new, old, "--max-growth 50").code, 0);
    }
    assert_eq!(gate(&old, &new, "--max-growth 0").code, 0);
    assert_eq!(gate(&old, &saved, "--max-growth 0").code, 0);
}

#[test]
fn a_longer_match_has_not_grown() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, played(23, 2)).unwrap();
    let arguments = format!("{SCHEMA} --against {} --max-growth 0", file.path().display());
    let records = profile(&arguments, &played(83, 2));
    assert_eq!(of_type(&records, "growth").count(), 1);
    assert_eq!(of_type(&records, "change").count(), 0);
}

#[test]
fn a_saved_profile_is_read_whole_or_refused() {
    let capture = played(23, 2);
    let saved = stdout(&format!("profile {SCHEMA} -f json"), &capture);
    let lines: Vec<&str> = saved.lines().collect();
    let from_powershell = format!("\u{feff}{}", lines.join("\r\n"));
    let from_powershell: Vec<u8> =
        from_powershell.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(gate(&capture, from_powershell, "--max-growth 0").code, 0);
    assert_eq!(gate(&capture, format!("[{}]", lines.join(",\n")), "--max-growth 0").code, 0);
    for (old, says) in [
        (lines[..3].join("\n"), "it has 2 `cost` records"),
        (saved.repeat(2), "it has 2 `profile` records"),
        (saved.replace("join_bits", "other"), "missing field `join_bits`"),
        ("row  bits".to_owned(), "nor what `profile --format json` saves"),
    ] {
        let refused = gate(&capture, old, "--max-growth 5");
        assert!(refused.code == 1 && refused.stderr.contains(says), "{}", refused.stderr);
    }
}

#[test]
fn a_capture_that_lacks_one_end_does_not_pass() {
    let whole = played(23, 2);
    for (port, end) in [(7777, "client"), (50000, "server")] {
        let mut half = CaptureWriter::new(Vec::new()).unwrap();
        let datagrams = CaptureReader::new(&whole[..]).unwrap().map(Result::unwrap);
        for it in datagrams.filter(|it| it.from.port() == port) {
            half.write(it.time.unwrap(), it.from, it.to, &it.payload).unwrap();
        }
        let refused = gate(&half.into_inner(), &whole, "--max-growth 5");
        let says = format!("no packet from the {end}");
        assert!(refused.code == 1 && refused.stderr.contains(&says), "{}", refused.stderr);
    }
}

#[test]
fn a_profile_is_compared_only_under_the_filters_that_it_was_saved_with() {
    let capture = played(23, 2);
    let saved = stdout(&format!("profile {SCHEMA} --name Health,Team -f json"), &capture);
    assert_eq!(gate(&capture, &saved, "--name Team --name Health --max-growth 0").code, 0);
    for (flags, says) in [("--top 5", "no filter"), ("--name Health", "`--name Health`")] {
        let refused = gate(&capture, &saved, &format!("{flags} --max-growth 5"));
        let says = format!("saved with `--name Health --name Team`, and this one has {says}");
        assert!(refused.code == 1 && refused.stderr.contains(&says), "{}", refused.stderr);
    }
}
