//! Waste is named where it is planted, and nowhere else.

use posewire_properties::game::Sender;

use crate::played::{HERO, SCHEMA, capture, set};
use crate::{of_type, profile};

/// Each finding's kind, count and bits.
fn waste(play: impl FnMut(&mut Sender<'_>, u32)) -> Vec<String> {
    let records = profile(SCHEMA, &capture(21, play));
    let told = |it: &serde_json::Value| format!("{} {} {}", it["kind"], it["count"], it["bits"]);
    of_type(&records, "waste").map(|it| told(it).replace('"', "")).collect()
}

#[test]
fn a_value_that_is_sent_again_unchanged() {
    let twice_each = waste(|sender, frame| set(sender, "Team.TeamID", frame.div_ceil(2)));
    assert_eq!(twice_each, ["unchanged 10 160"]);
    assert_eq!(waste(|sender, frame| set(sender, "Team.TeamID", frame % 2)), [""; 0]);
}

#[test]
fn a_repeat_after_a_missing_packet_proves_nothing() {
    let found = waste(|sender, frame| {
        set(sender, "Team.TeamID", frame % 2);
        if frame == 10 {
            sender.flush();
            sender.datagrams.clear();
        }
    });
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_float_that_holds_only_small_whole_numbers() {
    assert_eq!(waste(|sender, frame| set(sender, "Health", 235 + frame)), ["whole_float 20 480"]);
    assert_eq!(waste(|sender, frame| set(sender, "Health", 236 + frame)), ["whole_float 20 320"]);
    assert_eq!(waste(|sender, frame| set(sender, "Health", 65_516 + frame)), [""; 0]);
    let with_one_half = |frame| if frame == 7 { 0.5 } else { f64::from(frame) };
    assert_eq!(waste(|sender, frame| set(sender, "Health", with_one_half(frame))), [""; 0]);
}

#[test]
fn a_channel_that_keeps_opening_for_one_actor() {
    let reopening = |actor: fn(u32) -> u64| {
        waste(|sender, frame| {
            sender.close(HERO);
            sender.open(HERO, actor(frame), "B_Hero_C", [0.0; 3], &[]);
            // A client that has been sent the actor afresh needs this again.
            set(sender, "Team.TeamID", 1);
        })
    };
    let found = reopening(|_| 10);
    assert!(found.len() == 1 && found[0].starts_with("reopened 19 "), "{found:?}");
    assert_eq!(reopening(|frame| u64::from(10 + 2 * frame)), [""; 0]);
}
