//! Real traffic, against the values that another program logged.

use serde_json::Value as Json;

use crate::answer_key::{lines, plain};
use crate::common::{real, run};
use crate::{Decoded, decode, description};

/// All that the bodies of the capture's blocks hold.
const BODY_BITS: u64 = 98_970;

fn capture() -> Vec<u8> {
    std::fs::read(real("lyra-5.7.pcapng")).unwrap()
}

fn truth() -> Decoded {
    decode(&capture(), Some(&description("lyra-5.7.wire")), "")
}

fn unnamed_bits(decoded: &Decoded) -> u64 {
    let unnamed = decoded.of_type("unread").chain(decoded.of_type("field"));
    unnamed.map(|record| record["bits"].as_u64().unwrap()).sum()
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_values_match_the_answer_key() {
    let truth = truth();
    assert!(truth.is_exact && unnamed_bits(&truth) == 0, "{}", truth.notes);
    let with_record = |record| lines(record).into_iter().map(move |line| (record, line));
    let found: Vec<_> = truth.records.iter().flat_map(with_record).collect();
    let key = std::fs::read_to_string(real("lyra-5.7.values.jsonl")).unwrap();
    assert_eq!((found.len(), key.lines().count()), (1599, 1599));
    for ((record, (name, handle, value)), line) in found.iter().zip(key.lines()) {
        let expected: Json = serde_json::from_str(line).unwrap();
        for key in ["packet", "actor", "class", "subobject"] {
            assert_eq!(record[key], expected[key], "{line}");
        }
        assert!(expected["name"] == *name && expected["handle"] == *handle, "{name}: {line}");
        assert_eq!(record["index"], expected["field"], "{line}");
        assert_eq!(*value, plain(&expected["value"]), "{line}");
    }
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_blocks_all_end_exactly() {
    let explained = run("explain --schema samples/lyra-5.7.wire -f json", capture());
    let fields = explained.stdout.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let names: Vec<String> =
        fields.filter_map(|it| Some(it["field"].as_str()?.to_owned())).collect();
    let is_block =
        |name: &&String| name.rsplit('.').next().unwrap().split(' ').next() == Some("block");
    assert_eq!((explained.code, names.iter().filter(is_block).count()), (0, 477));
    assert!(!names.iter().any(|name| name.starts_with("channel") && name.ends_with("the rest")));
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_is_mostly_named_with_no_description() {
    let bare = decode(&capture(), None, "");
    let truth = truth();
    assert!(bare.is_exact && 100 * unnamed_bits(&bare) < 12 * BODY_BITS, "{}", bare.notes);
    // On this capture, even the guesses are right.
    let mut unmarked = bare;
    unmarked.records.iter_mut().for_each(|record| record["guessed"] = Json::Null);
    unmarked.assert_sure_only_of(&truth);
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_floats_are_not_taken_for_bytes() {
    let bare = run("decode --strict --property B_Hero_ShooterMannequin:28=u8 -f json", capture());
    let mut wrong = bare.stdout.lines().filter(|line| line.contains(r#""type":"u8""#));
    assert!(bare.code == 1 && wrong.all(|line| line.contains(r#""guessed":true"#)));
}
