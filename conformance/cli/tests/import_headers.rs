//! `posewire import headers`, on folders as people have them.

mod common;

use std::fs;
use std::path::Path;

use common::{Run, real, run_with};

const TURRET: &str = include_str!("../samples/headers/Turret.h");

fn import(folder: &Path, options: &[&str]) -> Run {
    run_with([&["import", "headers", folder.to_str().unwrap()], options].concat(), b"")
}

fn import_file(bytes: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Turret.h"), bytes).unwrap();
    import(folder.path(), &[])
}

#[test]
fn the_usual_encodings_and_line_ends_give_the_same_schema() {
    let expected = import_file(TURRET.as_bytes()).stdout;
    assert!(expected.contains("class Turret : Actor {"));
    let windows = TURRET.replace('\n', "\r\n").replace("made-up", "café");
    let utf16 = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = windows.chars().map(|c| c as u8).collect();
    // A comment in Shift JIS, which is not valid UTF-8.
    let japanese = [b"/* \x96\x43\x91\xe4 */ ", TURRET.as_bytes()].concat();
    for bytes in [format!("\u{feff}{windows}").into_bytes(), utf16, latin, japanese] {
        assert_eq!(import_file(&bytes).stdout, expected);
    }
}

#[test]
fn the_result_reads_a_call_and_what_is_unknown_fails_only_when_strict() {
    let folder = tempfile::tempdir().unwrap();
    let schema = folder.path().join("game.wire");
    let schema = schema.to_str().unwrap();
    let run = import(Path::new("samples/headers"), &["-o", schema, "--strict"]);
    assert_eq!(run.code, 1);
    assert!(run.stderr.contains("note: Turret.h:15: `FTurretAim` has a `NetSerialize`"));
    assert_eq!(import(Path::new("samples/headers"), &[]).code, 0);

    let decode = ["decode", "--schema", schema, "--engine", "5.7", "-f", "json"];
    let call = ["--type", "Turret.ServerSetTarget", "--hex", "3902/10"];
    let run = run_with([&decode[..], &call].concat(), b"");
    assert!(run.stdout.contains(r#""Target":{"id":"14"}"#), "{}{}", run.stdout, run.stderr);
    assert!(run.stdout.contains(r#""bHoldFire":true"#));
}

#[test]
fn a_builds_folders_are_skipped_and_a_folder_with_no_class_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Intermediate")).unwrap();
    fs::write(folder.path().join("Intermediate/Turret.h"), TURRET).unwrap();
    let run = import(folder.path(), &[]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains("name the game's Source folder"));
    assert_eq!(import(&folder.path().join("Intermediate"), &[]).code, 0);
    assert_eq!(import(&folder.path().join("Missing"), &[]).code, 2);
}

#[test]
#[ignore = "needs POSEWIRE_REAL"]
fn real_projects_give_every_property_and_rpc() {
    let counts = [
        ("GASShooter", "properties: 35, RPCs: 11, unknown: 0"),
        ("GASDocumentation", "properties: 16, RPCs: 3, unknown: 0"),
    ];
    for (project, expected) in counts {
        let run = import(Path::new(&real(&format!("headers/{project}"))), &["--strict"]);
        assert!(run.code == 0 && run.stderr.contains(expected), "{project}: {}", run.stderr);
    }
}
