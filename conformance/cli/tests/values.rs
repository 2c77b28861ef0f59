//! `decode`, `explain` and `encode` on single values.

mod common;

use common::{real, run, run_with, stdout, transcript};

const ONE_PLAYER: &str = "0248264e2c077200000000";
const PLAYERS_CSV: &str =
    "uid,x,y,z,yaw\n7,100,-200,300,90\n18446744073709551615,-5,0,70000,358.59375\n";

#[test]
fn decode() {
    let log = "[2026.01.05-10.11.12:345][ 42]LogPosewire: Display: bits=84 hex=0248264E2C077200000000\n\
               [2026.01.05-10.11.12:378][ 43]LogNet: Warning: something else\n\
               [2026.01.05-10.11.12:378][ 43]LogPosewire: Display: bits=8 hex=00\n\
               [2026.01.05-10.11.12:411][ 44]LogPosewire: Display: bits=16 hex=0248\n";
    let printed = transcript(&[
        ("decode --engine 4.27 --format json", ONE_PLAYER),
        ("decode", ONE_PLAYER),
        ("decode --hex 00 --format csv", ""),
        ("decode --engine 4.27 --format csv", log),
        ("decode --type Yaw --hex 0100/9 --format json", ""),
        ("decode --type Yaw --hex 0100/9 --strict", ""),
        ("decode --type Rotator(8) --offset 4 --bits 19 --hex 2f601800", ""),
        ("decode --engine 5.7 --type PackedVector(100,30) --hex 8204 --format json", ""),
        ("decode --type PackedVector(1,20) --hex 4124", ""),
        ("decode --type PackedVector(1,20) --hex 4100", ""),
        ("decode --engine 4.27 --hex 0248264e2c0772000000", ""),
        ("decode --engine 4.27 --hex 0000", ""),
        ("decode --hex 02 --bits 9", ""),
        ("decode --hex 024", ""),
        ("decode --type Playr --hex 00", ""),
        ("decode --engine 6.1 --hex 00", ""),
    ]);
    insta::assert_snapshot!(printed);
}

#[test]
fn explain() {
    let printed = transcript(&[
        ("explain --engine 4.27", ONE_PLAYER),
        ("explain --engine 5.7 --hex 024a3270662910000000", ""),
        ("explain --type Uid --hex 0f0000000000000000", ""),
        ("explain --type Yaw --hex 8100/9 --format json", ""),
        ("explain --type Yaw --hex 81/8 --format csv", ""),
    ]);
    insta::assert_snapshot!(printed);
}

#[test]
fn encode() {
    let far = "uid,x,y,z,yaw\n1,0,0,0,0\n\n2,0,2000000,0,0\n3,0,0,0,NaN\n";
    let printed = transcript(&[
        ("encode --engine 4.27 --format json", "uid,x,y,z,yaw\n7,100,-200,300,90\n"),
        ("encode --engine 5.7 --type Player", PLAYERS_CSV),
        ("encode", PLAYERS_CSV),
        ("encode --engine 4.27", far),
        ("encode --engine 4.27 --saturate", far),
        ("encode --engine 5.7", r#"[{"uid": 7, "location": [1, 2, 3], "yaw": -90}]"#),
        ("encode --engine 5.7", r#"{"players": [{"uid": 7, "locaton": [1, 2, 3], "yaw": 0}]}"#),
        ("encode --engine 5.7", r#"{"players": [{"uid": 1e19, "location": [1, 2, 3], "yaw": 0}]}"#),
        ("encode --engine 5.7", r#"{"players": [{"uid": 7, "location": [1, 2]}]}"#),
        ("encode --engine 5.7 --type BoundedInt(20)", "19\n20"),
        (
            "encode --engine 4.27 --type Movement(100,8,1)",
            r#"{"location": [0,0,0], "rotation": [0,0,0], "velocity": [0,0,0], "server_frame": 3}"#,
        ),
    ]);
    insta::assert_snapshot!(printed);
}

#[test]
fn every_form_of_output_reads_back() {
    for engine in ["4.27", "5.7"] {
        for format in ["table", "json", "csv"] {
            let encoded =
                stdout(&format!("encode --engine {engine} --format {format}"), PLAYERS_CSV);
            assert_eq!(
                stdout(&format!("decode --engine {engine} --format csv"), encoded),
                PLAYERS_CSV
            );
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("message.bin");
    let file = file.to_str().unwrap();
    assert_eq!(
        run_with(["encode", "--engine", "5.7", "--binary", "-o", file], PLAYERS_CSV.as_bytes())
            .code,
        0
    );
    assert_eq!(
        run_with(["encode", "--engine", "5.7", "-o", file], b"{}").code,
        1,
        "and it must leave the file alone"
    );
    assert_eq!(run_with(["decode", file, "--format", "csv"], b"").stdout, PLAYERS_CSV);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_record_keeps_what_its_floats_would_lose_until_it_is_edited() {
    let record =
        stdout("decode --engine 5.7 --type PackedVector(100,30) --hex 8204 --format json", "");
    assert_eq!(stdout("encode --engine 5.7", &record), "bits=13 hex=8204\n");
    let edited = record.replace(r#""value":[1,"#, r#""value":[2,"#);
    assert!(
        stdout(
            "decode --engine 5.7 --type PackedVector(100,30) -f json",
            stdout("encode --engine 5.7", edited)
        )
        .contains("[2,")
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let rows: String = (0..20_000).map(|uid| format!("{uid},1,2,3,4\n")).collect();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    std::io::Write::write_all(
        &mut file,
        run("encode --engine 5.7", format!("uid,x,y,z,yaw\n{rows}")).stdout.as_bytes(),
    )
    .unwrap();
    let mut child = common::command()
        .arg("decode")
        .arg(file.path())
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_primitives_survive_decode_and_encode() {
    for line in std::fs::read_to_string(real("primitives.jsonl")).unwrap().lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let ty = row["type"].as_str().unwrap();
        let hex = row["hex"].as_str().unwrap();
        let version = &row["net_version"];
        let bits = &row["bits"];
        let record = stdout(
            &format!(
                "decode --net-version {version} --type {ty} --hex={hex} --bits {bits} -f json"
            ),
            "",
        );
        assert_eq!(
            stdout(&format!("encode --net-version {version}"), record),
            format!("bits={bits} hex={hex}\n")
        );
    }
}
