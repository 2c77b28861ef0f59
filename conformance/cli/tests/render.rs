//! What the renderer does with records that are out of the ordinary.

mod common;

use common::traffic::{PAWN, REPLICATOR, Traffic, sample};
use common::{run, stdout};
use posewire::{MovementSettings, NetVersion, PackedVector, Player};
use posewire_capture::Framing;

fn traffic() -> Traffic {
    Traffic::new(Framing::new(NetVersion::UE5_7), "PlayerSyncInfoReplicator")
}

#[test]
fn a_location_that_is_not_in_scaled_integers_keeps_its_wire_value() {
    let player = |uid, location| Player { uid, location, yaw: 1 };
    let players = [
        player(1, PackedVector::Unscaled([1, 2, 3])),
        player(2, PackedVector::Float64([0.5, -0.0, 1e20])),
    ];
    let mut traffic = traffic();
    let mut buffer = [0; 100];
    let message = posewire::encode(&players, traffic.version, &mut buffer).unwrap();
    traffic.framer.sync(REPLICATOR, message).unwrap();
    traffic.tick(|_| true);
    let printed = ["table", "json", "csv"]
        .map(|format| run(&format!("decode --engine 5.7 -f {format}"), traffic.pcap()).stdout);
    insta::assert_snapshot!("wire_values", printed.join("\n"));
}

#[test]
fn a_semicolon_does_not_split_a_cell() {
    let mut traffic = traffic();
    traffic.framer.open(PAWN, 16, "a;=b").unwrap();
    traffic.walk(0, MovementSettings::default());
    traffic.tick(|_| true);
    let csv = run("decode -f csv", traffic.pcap()).stdout;
    assert!(csv.contains(",\"a;=b\",Movement,"), "{csv}");
}

#[test]
fn a_bare_value_is_named_by_its_meaning() {
    let types = [
        ("PackedVector(1,20)", "[1,2,3]", "x,y,z"),
        ("NetQuantize10", "[1,2,3]", "x,y,z"),
        ("NetQuantizeNormal", "[1,0,0]", "x,y,z"),
        ("Rotator(8)", "[0,90,0]", "pitch,yaw,roll"),
        ("Yaw[3]", "[0,90,0]", "value_x,value_y,value_z"),
        ("Yaw", "90", "value"),
    ];
    for engine in ["4.27", "5.7"] {
        for (ty, value, columns) in types {
            let hex = run(&format!("encode --engine {engine} --type {ty}"), value).stdout;
            let csv = run(&format!("decode --engine {engine} --type {ty} -f csv"), hex).stdout;
            assert_eq!(csv.lines().next(), Some(columns), "{ty} in {engine}");
        }
    }
}

#[test]
fn what_is_written_for_excel_keeps_long_ids_and_reads_back() {
    let trace = "frame,uid,x,y,z,yaw\n0,76561198000000002,1,2,3,0\n6,76561198000000002,1,2,3,0\n";
    let message = stdout("encode --engine 5.7", trace);
    let capture = sample().pcap();
    for (command, input) in [
        ("decode --engine 5.7", message.as_bytes()),
        ("decode --type Sync", &capture),
        ("predict --uid 76561198000000002", &capture),
        ("predict --interval 6", trace.as_bytes()),
    ] {
        let [csv, excel] = ["csv", "excel"].map(|it| stdout(&format!("{command} -f {it}"), input));
        let as_text = csv.replace("76561198000000002", r#""=""76561198000000002""""#);
        assert!(as_text != csv && excel == format!("\u{feff}{as_text}"), "{command}: {excel}");
        assert_eq!(stdout("encode --engine 5.7", excel), stdout("encode --engine 5.7", csv));
    }
    let hex = stdout("encode --engine 5.7 --type u16 -f excel", "1");
    assert!(hex.ends_with("u16,16,\"=\"\"0100\"\"\"\n"), "{hex}");
    assert_eq!(stdout("decode --type u16 -f csv", hex), "value\n1\n");
}
