//! Properties, arrays, calls and subobjects, read with the classes of a schema.

use posewire::{Bits, NetVersion};
use posewire_capture::Framing;
use posewire_spec::{Encoded, Precision, Schema};
use serde_json::{Value as Json, json};

use crate::dissection::Dissection;
use crate::traffic::Traffic;
use crate::{common, count};

const ARENA: &[u8] = include_bytes!("../../samples/arena.pcap");

fn encoded(ty: &str, value: Json) -> Encoded {
    let layout = Schema::standard().layout(ty, 43).unwrap();
    layout.write(&layout.quantize(&value, Precision::Double).unwrap().value).unwrap()
}

/// A capture in which an actor of this class is sent one list of properties.
fn capture(class: &str, properties: &[(u32, Encoded)]) -> Vec<u8> {
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), class);
    let properties = properties.iter();
    let bits = properties.map(|(handle, it)| (*handle, Bits::new(&it.bytes, 0, it.bits).unwrap()));
    traffic.framer.properties(2, &bits.collect::<Vec<_>>()).unwrap();
    traffic.send();
    traffic.file(7777)
}

/// Dissects a capture with a schema, whose file lasts while `check` runs.
fn with_schema(capture: &[u8], schema: &str, check: impl FnOnce(Dissection)) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, schema).unwrap();
    let flags = format!("--engine 5.7 --schema {}", file.path().display());
    check(Dissection::new(capture, &flags));
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn a_described_game_agrees() {
    let dissection = Dissection::new(ARENA, "--engine 5.7 --schema samples/arena.wire");
    let values = dissection.agreed_values();
    assert!(["property", "array", "call", "Movement"].iter().all(|ty| count(&values, ty) > 3));
    assert!(values.iter().any(|record| record["from"] == "client"));
    assert!(values.iter().any(|record| record["subobject"].is_object()));
    assert!(values.iter().any(|record| record["value"].to_string().contains("Score.Kills")));
    assert_eq!(
        dissection.tshark("-Y 'posewire.expert.malformed or posewire.skipped && posewire.handle'"),
        ""
    );
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn the_same_guesses_are_made_of_a_parent_and_of_a_tag() {
    let guess = |dissection: Dissection| {
        let record = dissection.agreed_values().pop().unwrap();
        assert_eq!(record["guessed"], true);
        record["value"].clone()
    };
    let named = capture("HeroPlayerState", &[(26, encoded("FString", json!("Alfa")))]);
    assert_eq!(guess(Dissection::new(&named, "--engine 5.7")), "Alfa");
    // Two tags of nine bits, each after its flag. They could not both have the usual sixteen.
    let tags = encoded("u27", json!(2 << 1 | (2 * 300 + 1) << 7 | (2 * 511 + 1) << 17));
    let door = "class Door : Actor { Tags : FGameplayTagContainer }";
    with_schema(&capture("Door", &[(16, tags)]), door, |it| {
        assert_eq!(guess(it), json!([300, 511]))
    });
}

#[test]
#[ignore = "needs tshark, lua5.4 and outside data"]
fn real_lyra_traffic_agrees_with_its_description() {
    let capture = std::fs::read(common::real("lyra-5.7.pcapng")).unwrap();
    let dissection = Dissection::new(&capture, "--engine 5.7 --schema samples/lyra-5.7.wire");
    let values = dissection.agreed_values();
    let counts = ["property", "Movement", "array", "call"].map(|ty| count(&values, ty));
    assert_eq!(counts, [919, 234, 62, 47]);
    assert_eq!(dissection.tshark("-Y posewire.expert.malformed"), "");
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn an_account_id_is_hidden_unless_it_is_asked_for() {
    let account = encoded("NetId", json!({ "service": 1, "bytes": "", "text": "account-77" }));
    // No class of the engine's has this handle, so no guess reads it.
    let capture = capture("HeroPlayerState", &[(60, account)]);
    let schema = "class HeroPlayerState : Actor { 60 Account : FUniqueNetIdRepl }";
    with_schema(&capture, schema, |dissection| {
        assert!(dissection.agreed_values().iter().any(|record| record["value"] == "(hidden)"));
        assert!(!dissection.tshark("-V").contains("account-77"));
        assert!(dissection.tshark("-V -o posewire.show_private:TRUE").contains("account-77"));
    });
    let undescribed = Dissection::new(&capture, "--engine 5.7");
    assert_eq!(undescribed.tshark("-Y posewire.unknown"), "");
    assert_ne!(undescribed.tshark("-Y posewire.unknown -o posewire.show_private:TRUE"), "");
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn no_guess_shows_a_part_of_an_account_id() {
    // Its third byte passes for a handle, so the bits before that pass for a `Score`.
    let account = encoded("NetId", json!({ "service": 1, "bytes": "076576119812345678" }));
    let properties = [(16, account), (130, encoded("u8", json!(1)))];
    let dissection = Dissection::new(&capture("PlayerStateSeat", &properties), "--engine 5.7");
    assert!(dissection.agreed_values().iter().all(|record| record["handle"] != 16));
    assert!(dissection.tshark("-V -o posewire.show_private:TRUE").contains("Score"));
}

#[test]
#[ignore = "needs tshark"]
fn unread_bits_are_hidden_if_they_hold_an_id_at_a_far_handle() {
    let account = encoded("NetId", json!({ "service": 1, "bytes": "076576119812345678" }));
    let properties = [(30, encoded("u8", json!(255))), (130, account)];
    let dissection = Dissection::new(&capture("BP_Seat_C", &properties), "--engine 5.7");
    assert_eq!(dissection.tshark("-Y posewire.unknown"), "");
    assert_ne!(dissection.tshark("-Y posewire.unknown -o posewire.show_private:TRUE"), "");
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn a_guess_that_reads_a_whole_block_is_made_though_some_bits_look_like_an_id() {
    // The ping passes for a handle, and the next handle and its string for an id.
    let properties = [
        (16, encoded("f32", json!(2.5))),
        (18, encoded("u8", json!(20))),
        (26, encoded("FString", json!("Player"))),
    ];
    let dissection = Dissection::new(&capture("HeroPlayerState", &properties), "--engine 5.7");
    assert_eq!(dissection.agreed_values().pop().unwrap()["value"], "Player");
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn handles_that_fall_within_an_array_are_a_fault() {
    let change = |handle| json!({ "handle": handle, "value": { "(element)": 7 } });
    let coins =
        encoded("ArrayChanges<u8>", json!({ "length": 3, "changes": [change(3), change(1)] }));
    let schema = "class Door : Actor { Coins : Array<u8> }";
    with_schema(&capture("Door", &[(16, coins)]), schema, |dissection| {
        assert!(dissection.tshark("-V").contains("handles must rise within an array"));
    });
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn a_wrong_type_is_a_fault_and_what_came_before_it_stays() {
    let properties = [(16, encoded("i32", json!(-5))), (17, encoded("f32", json!(1.1)))];
    let schema = "class Door : Actor { Code : i32  Angle : u8 }";
    with_schema(&capture("Door", &properties), schema, |dissection| {
        let fields = "-e posewire.door.code -e posewire.door.angle -e posewire.cause";
        let shown = dissection.tshark(&format!("-Y posewire.expert.malformed -T fields {fields}"));
        assert_eq!(shown, "-5\t\tproperty\n");
    });
}

#[test]
#[ignore = "needs tshark and lua5.4"]
fn a_replaced_type_is_read_as_it_is_replaced() {
    let schema = "replace NetQuantize = u12  class Door : Actor { Hinge : FVector_NetQuantize }";
    with_schema(&capture("Door", &[(16, encoded("u12", json!(2000)))]), schema, |dissection| {
        assert!(dissection.agreed_values().iter().any(|record| record["value"] == 2000));
    });
}

#[test]
#[ignore = "needs tshark"]
fn the_preference_takes_plain_types() {
    let properties = [(16, encoded("i32", json!(-5))), (17, encoded("f32", json!(1.5)))];
    let dissection = Dissection::new(&capture("Door", &properties), "--engine 5.7");
    let preference = "-o 'posewire.properties:Door:16=i32 Door:17=f32'";
    let query = "-Y posewire.i32 -T fields -e posewire.i32 -e posewire.f32";
    assert_eq!(dissection.tshark(&format!("{preference} {query}")), "-5\t1.5\n");
}

#[test]
#[ignore = "needs tshark"]
fn the_first_releases_filters_still_match() {
    let offset = encoded("PackedVector(100,30)", json!([1.5, 2, 3]));
    let own = [(1, encoded("flag", json!(true))), (7, offset), (14, encoded("u3", json!(3)))];
    let door = Dissection::new(&capture("Door", &own), "--engine 5.7");
    let arena = Dissection::new(ARENA, "--engine 5.7");
    for (dissection, filter) in [
        (&door, "posewire.flag == 1 && posewire.role == 3 && posewire.packed_vector.x == 1.5"),
        (&door, "posewire.block && posewire.block_header.is_actor && posewire.length > 0"),
        (&door, "posewire.block_header.has_properties && posewire.checksums == 0"),
        (&door, "posewire.exports && posewire.exports_header > 0 && posewire.object_head.has_path"),
        (&door, "posewire.object_path && posewire.object_path.path == \"Default__Door\""),
        (&door, "posewire.object && posewire.object_head.id == 14 && posewire.spawn"),
        (&arena, "posewire.stable_name == 0 && posewire.destroyed == 0 && posewire.outer_is_actor"),
    ] {
        assert_ne!(dissection.tshark(&format!("-Y '{filter}'")), "", "{filter}");
    }
}
