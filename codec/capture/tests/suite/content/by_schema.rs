//! What the codec reads quickly, the schema reads alike: to explain it, or if a type is replaced.

use posewire_capture::Decoder;

use super::{DOOR, GAME, call, class};
use crate::support::bits::*;
use crate::support::{Talk, described};

fn varied() -> Talk {
    let mut talk = Talk::new();
    talk.open_checksummed(
        DOOR,
        "Portal",
        class(GAME, "Door").checksum,
        update(&[(16, float(2.5))]),
    );
    let nest = |outer, id| export_within(outer, id, "N", None);
    let deep = (51..=65).step_by(2).fold(packed(0), nest);
    talk.say("exports @3", [exports(&[deep]), update(&[(13, packed(65))])].concat());
    let names = [export(5, &"x".repeat(201), None), export(7, "HingeComponent", Some(0))];
    let blocks = [
        subobject_block(42, Some(7), properties(&[(3, uint(90, 8))])),
        [uint(0, 2), packed(5), flag(false), flag(true), uint(0, 8)].concat(),
        actor_block(true, [flag(true), packed(0)].concat()),
        // Only the shortest form of the next handle bears a value out.
        actor_block(true, [flag(false), packed(2), flag(true), uint(1, 16)].concat()),
    ];
    talk.say("exports @3", [exports(&names), blocks.concat()].concat());
    talk.answer(7, &[bunch("@3", actor_block(false, call("Push", uint(7, 9))))]);
    talk
}

#[test]
fn every_way_of_reading_gives_the_same_records() {
    let capture = varied().capture;
    let story = format!(
        r#"Health=2.5, Owner={{"id":"65","path":"N.N:N.N.N.N.N.N"}}, HingeComponent: Angle=90, {}: Close(0), unread 9, unread 17 at 2, call Push{{"Force":3}}?"#,
        "x".repeat(200)
    );
    assert_eq!(capture.read(described(GAME)).updates(), story);
    let explaining = Decoder::new(described(GAME)).unwrap().explaining(1..=4);
    assert_eq!(capture.read_with(explaining).updates(), story);
    for same in ["replace NetGuid = PackedInt", "replace PropertyHandle = PackedInt"] {
        let found = capture.read(described(&format!("{same} {GAME}"))).updates();
        assert_eq!(found.replace(r#""id":65"#, r#""id":"65""#), story, "{same}");
    }
}
