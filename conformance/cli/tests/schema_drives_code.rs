//! The codec has no layout of its own: change the schema, and its bits change.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use posewire_spec::{CHAPTERS, Schema};

const PROGRAM: &str = r#"
fn main() {
    let poses = [posewire::Pose { uid: 7, location: [100.0, -200.0, 300.0], yaw: 90.0 }; 9];
    let version = posewire::NetVersion::UE4_27;
    let mut buffer = [0; 200];
    let bits = posewire::encode(&poses, version, &mut buffer).unwrap();
    assert!(posewire::decode(bits, version).unwrap().poses().eq(poses));
    print!("{bits}");
}"#;

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_narrower_yaw_in_the_schema_is_a_narrower_yaw_in_the_compiled_codec() {
    let changed: Vec<String> =
        CHAPTERS.iter().map(|(_, text)| text.replace("Yaw = Axis(8)", "Yaw = Axis(6)")).collect();
    let files: Vec<(&str, &str)> =
        CHAPTERS.iter().zip(&changed).map(|((name, _), text)| (*name, &**text)).collect();
    let schema = Schema::default().with_files(&files).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("src");
    common::copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../codec/src"), &source);
    let types = ["Angle", "Sync", "CompactSync", "Players", "SteppedUid", "Movement"];
    let generated = schema.generate_rust_for_codec(&types).unwrap();
    fs::write(source.join("generated.rs"), generated).unwrap();
    fs::write(folder.path().join("main.rs"), PROGRAM).unwrap();
    let rustc = |arguments: &str| {
        run(Command::new("rustc")
            .current_dir(&folder)
            .arg("--edition=2024")
            .args(arguments.split(' ')))
    };
    rustc("--crate-type=lib --crate-name=posewire src/lib.rs");
    rustc("--extern posewire=libposewire.rlib main.rs");
    let printed = run(&mut Command::new(folder.path().join("main")));

    let player = serde_json::json!({ "uid": 7, "location": [100, -200, 300], "yaw": 90 });
    let bits_in = |schema: &Schema| {
        let layout = schema.layout("Sync", 17).unwrap();
        let message = serde_json::json!({ "players": vec![&player; 9] });
        let value = layout.quantize(&message, posewire_spec::Precision::Double).unwrap().value;
        let encoded = layout.write(&value).unwrap();
        format!("{}/{}", posewire_input::hex::format(&encoded.bytes), encoded.bits)
    };
    assert_eq!(printed, bits_in(&schema));
    assert!(printed.ends_with("/674") && bits_in(&Schema::standard()).ends_with("/692"));
}
