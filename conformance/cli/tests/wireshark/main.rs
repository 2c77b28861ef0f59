//! The generated dissector, in tshark (Lua 5.2) and under Lua 5.4.

mod classes;
#[path = "../common/mod.rs"]
mod common;
mod dissection;
mod engines;
mod guide;
mod pdml;
mod traffic;

use std::process::Command;

use dissection::{Dissection, output};
use posewire::NetVersion;
use posewire_capture::Framing;
use traffic::{REPLICATOR, Traffic};

fn replicator() -> Traffic {
    Traffic::new(Framing::new(NetVersion::UE5_7), REPLICATOR)
}

fn count(records: &[serde_json::Value], ty: &str) -> usize {
    records.iter().filter(|record| record["type"] == ty).count()
}

#[test]
fn settings_that_cannot_work_are_refused() {
    for (flags, why) in [
        ("-o x.lua", "add --engine"),
        ("--net-version 5", "5"),
        ("--engine 5.7 --magic-bits 65", "at most 64 bits"),
        ("--engine 5.7 --property A:16=Playr", "Player"),
    ] {
        let run = common::run(&format!("generate wireshark {flags}"), "");
        assert!(run.code == 2 && run.stderr.contains(why), "{flags}: {}", run.stderr);
    }
}

#[test]
#[ignore = "needs luacheck"]
fn the_lua_passes_luacheck() {
    let own = ["tests/wireshark/awkward.wire", "samples/inventory.wire", "samples/arena.wire"];
    let own = own.map(|file| format!("--schema {file}")).join(" ");
    for engine in ["4.27", "5.0", "5.4", "5.7"] {
        let dissection =
            Dissection::new(&[], &format!("--engine {engine} {own} --sync-class \"]]\n\\é"));
        // `min` is what every Lua has.
        let report =
            output(Command::new("luacheck").args(["--std", "min"]).arg(dissection.plugin()));
        assert!(report.contains("OK"));
    }
}

#[test]
#[ignore = "needs tshark, lua5.4 and python3"]
fn each_framing_profile_agrees_with_fragments_and_loss() {
    for engine in ["4.27", "5.0", "5.4", "5.7"] {
        let size = "--players 90 --messages 8 --clients 2 --loss 0.2 --wrap";
        let capture = traffic::independent(&format!("--engine {engine} {size}"));
        let dissection = Dissection::new(&capture, &format!("--engine {engine}"));
        let records = dissection.agreed_records();
        assert!((4..16).contains(&count(&records, "Sync")) && count(&records, "Movement") > 4);
    }
}

#[test]
#[ignore = "needs tshark, lua5.4 and python3"]
fn a_capture_that_starts_in_mid_match_agrees() {
    let capture = traffic::independent("--engine 5.7 --players 90 --messages 6 --mid-match");
    let dissection = Dissection::new(&capture, "--engine 5.7");
    assert!(count(&dissection.agreed_records(), "Sync") >= 3);
    assert_ne!(dissection.tshark("-Y posewire.expert.guessed"), "");
}

#[test]
#[ignore = "needs tshark, lua5.4 and outside data"]
fn real_lyra_traffic_agrees() {
    let capture = std::fs::read(common::real("lyra-5.7.pcapng")).unwrap();
    let dissection = Dissection::new(&capture, "--engine 5.7");
    let values = dissection.agreed_values();
    assert_eq!(count(&values, "Movement"), 234);
    assert!(values.iter().filter(|record| record["guessed"] == true).count() > 400);
    assert_eq!(
        dissection.tshark("-Y 'posewire.expert.malformed or posewire.expert.noncanonical'"),
        ""
    );
    // The login has its header, its kind and its length, and nothing more.
    let login = dissection.tshark("-Y 'posewire.control == 5' -O posewire");
    let after_kind: Vec<&str> =
        login.split("Control message: 5").nth(1).unwrap().trim().lines().collect();
    assert!(after_kind.len() == 2 && after_kind[0].starts_with("Arguments, not shown"), "{login}");
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn users_structs_agree() {
    let structs = [
        ("samples/hit.wire", "HitResult"),
        ("samples/vehicle.wire", "VehicleState"),
        ("samples/inventory.wire", "InventoryChange"),
        ("tests/wireshark/awkward.wire", "Awkward"),
    ];
    for version in [NetVersion(17), NetVersion::UE5_7] {
        let mut traffic = Traffic::new(Framing::new(version), REPLICATOR);
        let mut flags = format!("--net-version {}", version.0);
        let mut sent = 1;
        traffic.queue_players(3);
        for (handle, (file, ty)) in (17..).zip(structs) {
            let layout = traffic::layout(file, ty, version);
            let mut values = traffic::samples(&layout, 40);
            assert_eq!(values.len(), 40);
            if file.starts_with("samples") {
                values.extend(traffic::examples(&layout, &file.replace(".wire", ".json")));
            }
            for value in values {
                traffic.queue(handle, &value.bytes, value.bits);
                traffic.send();
                sent += 1;
            }
            flags += &format!(" --schema {file} --property {REPLICATOR}:{handle}={ty}");
        }
        let dissection = Dissection::new(&traffic.file(7777), &flags);
        assert_eq!(dissection.agreed_records().len(), sent);
        // Every `<-` has been worked out again in Lua, the wide ones too.
        assert_eq!(dissection.tshark("-Y _ws.expert"), "");
        assert!(!dissection.shuffled().contains("posewire.expert"));
    }
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn fragments_out_of_order_twice_or_never_are_told_apart() {
    let mut traffic = replicator();
    let first = traffic.datagrams.len() + 1;
    for order in [&[2, 0, 1][..], &[0, 1, 1, 2], &[0, 2]] {
        traffic.queue_players(180);
        let packets = traffic.framer.flush().unwrap();
        assert_eq!(packets.len(), 3);
        order.iter().for_each(|&index| traffic.capture(&packets[index]));
        // The first packet of each message is the only one that the client misses.
        packets[1..].iter().for_each(|packet| assert!(traffic.framer.arrive(packet)));
    }
    traffic.acknowledge();
    let dissection = Dissection::new(&traffic.file(7777), "--engine 5.7");
    assert_eq!(count(&dissection.agreed_records(), "Sync"), 2);
    for (field, expected) in [
        ("expert.late", &[1, 2][..]),
        ("expert.duplicate", &[5]),
        ("expert.gap", &[0, 8]),
        ("expert.incomplete", &[7, 8]),
        ("expert.unacknowledged", &[1, 3, 7]),
        ("expert.undelivered", &[2, 6]),
        ("reassembled_in", &[0, 1, 3, 4, 5]),
    ] {
        let frames =
            dissection.tshark(&format!("-2 -Y posewire.{field} -T fields -e frame.number"));
        let frames: Vec<usize> =
            frames.lines().map(|n| n.parse::<usize>().unwrap() - first).collect();
        assert_eq!(frames, expected, "{field}");
    }
}

#[test]
#[ignore = "needs tshark"]
fn a_reliable_bunch_waits_for_the_one_before_it() {
    let mut traffic = replicator();
    traffic.framer.open(3, 16, "Door").unwrap();
    let opening = traffic.framer.flush().unwrap().remove(0);
    traffic.framer.close(3, 0).unwrap();
    traffic.send();
    for _ in 0..2 {
        traffic.framer.resend(&opening);
        traffic.send();
    }
    let dissection = Dissection::new(&traffic.file(7777), "--engine 5.7");
    let lines = dissection.tshark("-Y 'posewire.channel == 3'");
    let said: Vec<&str> = lines.lines().map(|line| line.split_once(": ").unwrap().1).collect();
    let waits = "[1 packet missing], [Waits for a reliable bunch]";
    assert_eq!(said, [waits, "Open Door, Close Door", "[Resent] x2"]);
}

#[test]
#[ignore = "needs tshark"]
fn a_preference_gives_a_property_its_type() {
    let capture = include_bytes!("../../samples/hits.pcap");
    let dissection = Dissection::new(capture, "--engine 5.7 --schema samples/hit.wire");
    assert_eq!(dissection.tshark("").matches("BP_Rifle_C handle 17").count(), 2);
    let query = "-Y posewire.hit_result -T fields -e posewire.hit_result.damage";
    let preference = "-o posewire.properties:BP_Rifle:17=HitResult";
    assert_eq!(dissection.tshark(&format!("{preference} {query}")), "37.5\n0\n");
}

#[test]
#[ignore = "needs tshark"]
fn players_can_be_filtered_on_any_port_and_framing() {
    let mut framing = Framing::new(NetVersion::UE5_7);
    framing.magic_bits = 5;
    framing.handler_bits = 1;
    framing.max_packet = 512;
    let mut traffic = Traffic::new(framing, "Radar");
    traffic.queue_players(2);
    traffic.send();
    let flags = "--engine 5.7 --magic-bits 5 --handler-bits 1 --max-packet 512 --sync-class ARadar";
    let dissection = Dissection::new(&traffic.file(9000), flags);
    let fields =
        ["uid", "x", "y", "z", "yaw"].map(|field| format!("-e posewire.player.{field}")).join(" ");
    let filter = "posewire.player.uid == 18446744073709551614 && !posewire.expert.guessed";
    let query = format!("-Y '{filter}' -T fields {fields}");
    assert_eq!(dissection.tshark(&query), "");
    for way in ["-o posewire.port:9000", "-d udp.port==9000,posewire"] {
        let expected =
            "18446744073709551615,18446744073709551614\t0,1\t-200,-200\t300,300\t90,90\n";
        assert_eq!(dissection.tshark(&format!("{way} {query}")), expected);
    }
}

#[test]
#[ignore = "needs tshark"]
fn the_port_preference_leaves_decode_as_alone() {
    let dissection = Dissection::new(&replicator().file(7777), "--engine 5.7");
    let elsewhere = "-o posewire.port:9000";
    let decode_as = "-d udp.port==7777,posewire";
    for (flags, is_dissected) in [
        (String::new(), true),
        (elsewhere.to_owned(), false),
        ("-o posewire.port:0".to_owned(), false),
        ("-d udp.port==7777,echo".to_owned(), false),
        (format!("{elsewhere} {decode_as}"), true),
        (format!("{decode_as} {elsewhere}"), true),
    ] {
        let packets = dissection.tshark(&format!("{flags} -Y posewire"));
        assert_eq!(!packets.is_empty(), is_dissected, "{flags}");
    }
}

#[test]
#[ignore = "needs tshark"]
fn malformed_and_noncanonical_messages_are_expert_info() {
    let mut traffic = replicator();
    // A count of zero in two groups, and a count of 100 with no players.
    for (bytes, bits) in [([1, 0], 16), ([200, 0], 8)] {
        traffic.queue(16, &bytes, bits);
        traffic.send();
    }
    let dissection = Dissection::new(&traffic.file(7777), "--engine 5.7");
    let messages = dissection.tshark("-Y _ws.expert -T fields -e _ws.expert.message");
    let messages: Vec<&str> = messages.lines().collect();
    assert_eq!(messages.len(), 2);
    assert!(
        messages[0].starts_with("Not canonical: PackedInt.more[0] is 1, where a writer puts 0")
    );
    assert!(
        messages[1].starts_with("A sync message is malformed: count_too_large"),
        "{messages:?}"
    );
}

#[test]
#[ignore = "needs tshark, lua5.4 and python3"]
fn damaged_packets_are_marked_and_raise_no_error() {
    let capture = traffic::independent("--engine 5.7 --players 3 --messages 4 --clients 100");
    let mut file = posewire_capture::CaptureWriter::new(Vec::new()).unwrap();
    let mut entropy = traffic::entropy(2);
    for datagram in posewire_capture::CaptureReader::new(&capture[..]).unwrap() {
        let mut datagram = datagram.unwrap();
        for _ in 0..entropy() % 3 {
            let bit = entropy() as usize % (8 * datagram.payload.len());
            datagram.payload[bit / 8] ^= 1 << (bit % 8);
        }
        file.write(Default::default(), datagram.from, datagram.to, &datagram.payload).unwrap();
    }
    let dissection = Dissection::new(&file.into_inner(), "--engine 5.7");
    for pdml in [dissection.tshark("-2 -T pdml -J posewire"), dissection.shuffled()] {
        assert!(
            pdml.matches("posewire.expert.malformed").count() > 50
                && !pdml.contains("_ws.lua.error")
        );
    }
}

#[test]
#[ignore = "needs tshark"]
fn compact_messages_place_the_players_that_decode_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("client.pcap");
    let words =
        "simulate samples/skirmish.toml --message compact --loss 15 --burst 800 -c client.1";
    assert_eq!(
        common::run_with(words.split(' ').chain(["--pcap", path.to_str().unwrap()]), b"").code,
        0
    );
    let capture = std::fs::read(path).unwrap();
    let line = |record: &str| {
        let record: serde_json::Value = record.parse().unwrap();
        let players = record["value"]["players"].as_array().unwrap();
        let column = |pointer: &str| {
            let cells = players.iter().map(|player| player.pointer(pointer).unwrap().to_string());
            Vec::from_iter(cells).join(",").replace('"', "")
        };
        let columns = ["/uid", "/location/0", "/location/1", "/location/2", "/yaw"].map(column);
        format!("{}\t{}\n", record["unplaced"], columns.join("\t"))
    };
    let decoded = common::stdout("decode -t CompactSync -f json", &capture);
    let expected: String = decoded.lines().map(line).collect();
    assert!(expected.lines().count() > 90 && expected.lines().any(|line| !line.starts_with('0')));
    let fields = ["uid", "x", "y", "z", "yaw"].map(|name| format!("-e posewire.placed.{name}"));
    let dissection = Dissection::new(&capture, "--engine 5.7");
    for passes in ["", "-2"] {
        let shown = format!("{passes} -Y posewire.unplaced -T fields -e posewire.unplaced");
        assert_eq!(dissection.tshark(&format!("{shown} {}", fields.join(" "))), expected);
    }
}
