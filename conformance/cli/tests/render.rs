//! What the renderer does with records that are out of the ordinary.

mod common;

use common::traffic::sample;
use common::{run, stdout};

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
