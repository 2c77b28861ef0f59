//! Packets, down to the bit.

use std::fmt::Write;
use std::ops::RangeInclusive;

use posewire_capture::{Cause, Decoder, Explanation, Framing, Options, Property};

use crate::content::declared::declaring;
use crate::content::{DOOR, GAME, call, class};
use crate::support::bits::*;
use crate::support::{Capture, Match, Talk, VERSION, described, known};

fn explained(
    capture: &Capture,
    options: Options,
    packets: RangeInclusive<u64>,
) -> Vec<Explanation> {
    capture.read_with(Decoder::new(options).unwrap().explaining(packets)).explanations
}

/// A line for each field whose path starts so.
fn outline(explanation: &Explanation, start: &str) -> String {
    let mut text = format!("packet {}\n", explanation.packet);
    for field in explanation.fields.iter().filter(|field| field.path.starts_with(start)) {
        assert!(field.path.ends_with(&field.name));
        let value = field.value.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
        let meaning = field.meaning.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let indent = " ".repeat(field.depth);
        writeln!(
            text,
            "{:>10} {indent}{}{value}{meaning} [{}]",
            format!("{:?}", field.bits),
            field.path,
            field.clause
        )
        .unwrap();
    }
    text
}

#[test]
fn a_packets_fields_cover_it_and_hold_its_bits() {
    let mut framing = Framing::new(VERSION);
    framing.magic_bits = 40;
    framing.handler_bits = 3;
    let capture = Match::new(framing).with_messages(1, 1).with_walk(1).capture;
    let explanations = explained(&capture, Options::default(), 1..=99);
    assert_eq!(explanations.len(), capture.datagrams.len());
    for (explanation, datagram) in explanations.iter().zip(&capture.datagrams) {
        assert_eq!((explanation.framing, explanation.fault), (framing, None));
        assert_eq!(explanation.from_server, datagram.from.port() == 7777);
        let digits: String =
            of_bytes(&datagram.payload).iter().map(|&bit| if bit { '1' } else { '0' }).collect();
        let own = explanation
            .fields
            .iter()
            .take_while(|it| !it.path.starts_with("channel") && it.path != "exports");
        let mut end = 0;
        for field in own {
            assert!(field.raw.is_empty() || field.raw == digits[field.bits.clone()], "{field:?}");
            if field.depth == 0 {
                assert_eq!(field.bits.start, end, "{field:?}");
                end = field.bits.end;
            }
        }
        assert_eq!(end, digits.len());
    }
    insta::assert_snapshot!([1, 7].map(|index| outline(&explanations[index], "")).concat());
}

#[test]
fn what_is_in_a_bunch_is_named() {
    let game = GAME.replace("Count  : u8", r#"Count : u5 cpp "uint8""#);
    let description = format!("{game} replace tag_bits = 4  tags {{ A.One  A.Two }}");
    let mut talk = Talk::new();
    let hinge = subobject_block(5, None, properties(&[(3, uint(90, 8))]));
    talk.open_checksummed(DOOR, "Door", class(&description, "Door").checksum, Run::new());
    talk.say("exports @3", [exports(&[export(5, "Hinge", None)]), hinge].concat());
    let values = properties(&[(13, packed(5)), (18, uint(3, 5))]);
    let payload =
        [uint(1, 16), packed(5), actor_block(true, [values, call("Knock", flag(false))].concat())]
            .concat();
    talk.say("first @3", payload[..16].to_vec());
    talk.say("last mapped @3", payload[16..].to_vec());
    talk.say(
        "open @4 #1",
        [opening(40, 41, None), uint(255, 8), actor_block(false, field(2, 20, uint(7, 3)))]
            .concat(),
    );
    talk.open(5, "HeroPlayerState", update(&[(16, float(2.5)), (99, uint(255, 8))]));
    let mut options = described(&description);
    let tag = options.schema.as_ref().unwrap().layout("GameplayTag", VERSION.0).unwrap();
    options.properties.push(Property::new("Door", 18, tag));
    let explanations = explained(&talk.capture, options, 2..=6);
    let text: String = explanations.iter().map(|it| outline(it, "channel")).collect();
    insta::assert_snapshot!(outline(&explanations[0], "exports") + &text);
}

#[test]
fn a_fault_is_shown_where_reading_stops() {
    let mut talk = Talk::with_replicator();
    talk.set(2, &[(20, uint(255, 8))]);
    talk.send(&[uint(0, 4)]);
    let explanations = explained(&talk.capture, declaring(known(), &[("*", 20, "u32")]), 2..=3);
    assert_eq!(
        explanations.iter().map(|it| it.fault).collect::<Vec<_>>(),
        [Some(Cause::Property), Some(Cause::Packet)]
    );
    insta::assert_snapshot!(
        outline(&explanations[0], "channel") + &outline(&explanations[1], "bunch")
    );
}

#[test]
fn a_login_is_shown_only_if_it_is_asked_for() {
    let mut talk = Talk::greeted();
    let login = [uint(5, 8), string("0"), string("hunter22"), uint(3, 8), string("")].concat();
    talk.answer(0, &[bunch("@0 #2 =255", login)]);
    for show_private in [false, true] {
        let mut options = known();
        options.show_private = show_private;
        let text = outline(&explained(&talk.capture, options, 2..=2)[0], "channel");
        assert!(text.contains("Login") && text.contains("hunter22") == show_private, "{text}");
    }
}

#[test]
fn a_bunch_with_no_payload_has_no_field_for_one() {
    let has_field = |payload| {
        let mut talk = Talk::new();
        talk.say("first @3", payload);
        explained(&talk.capture, known(), 1..=1)[0].fields.iter().any(|it| it.name == "payload")
    };
    assert_eq!([uint(7, 8), Run::new()].map(has_field), [true, false]);
}
