//! The compact messages of a log, read in order as one client would.

use std::collections::HashMap;

use posewire::compact::{MOST_SLOTS, Received, Receiver};
use posewire::{Bits, NetVersion, Player, Reader, angle_to_degrees};
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Result, note};
use crate::output::counted;

/// The shown value of each message. They have all been read once, and have no fault.
pub fn receive(messages: &[Bits<'_>]) -> Result<Vec<Json>> {
    let number = |&bits| Reader::new(bits, NetVersion::UE5_7).packed_int().map_err(Failure::wrong);
    let numbers: Vec<u32> = messages.iter().map(number).collect::<Result<_>>()?;
    let mut receiver = Box::<Receiver<MOST_SLOTS>>::default();
    let mut seen: HashMap<u32, Bits<'_>> = HashMap::new();
    let mut values = Vec::new();
    for (index, (&bits, number)) in messages.iter().zip(&numbers).enumerate() {
        let starts_again =
            index > 0 && matches!(numbers[index - 1..], [before, 0, 1, ..] if before > 1);
        // One stream never gives a number to two different messages.
        let is_reused = seen.get(number).is_some_and(|&earlier| earlier != bits);
        if starts_again || is_reused {
            note("the numbers start again, which is taken for a new stream [compact.number]");
            *receiver = Receiver::default();
            seen.clear();
        }
        seen.insert(*number, bits);
        values.push(match receiver.receive(bits).map_err(Failure::wrong)? {
            Some(received) => shown(received),
            None => json!({ "number": number, "players": [], "unplaced": [], "late": true }),
        });
    }
    let count = |test: fn(&Json) -> bool| values.iter().filter(|value| test(value)).count();
    let partial = count(|value| value["unplaced"].get(0).is_some());
    if partial > 0 {
        let messages = counted(partial, "message");
        note(format!(
            "{messages} cannot place every player, since earlier ones are missing [compact.unplaced]"
        ));
    }
    let late = count(|value| value["late"] == true);
    if late > 0 {
        note(format!(
            "{} came late or twice, and placed nobody [compact.late]",
            counted(late, "message")
        ));
    }
    Ok(values)
}

fn shown(received: Received<'_>) -> Json {
    let player = |Player { uid, location, yaw }| {
        let degrees = angle_to_degrees(u16::from(yaw), 8);
        let yaw = if degrees.fract() == 0.0 { json!(degrees as u16) } else { json!(degrees) };
        json!({ "uid": uid.to_string(), "location": location, "yaw": yaw })
    };
    json!({
        "number": received.number(),
        "players": received.players().map(player).collect::<Json>(),
        "unplaced": received.unplaced().collect::<Json>(),
    })
}

/// The end of a table's title.
pub fn remark(received: &Json) -> String {
    match received["unplaced"].as_array().map_or(0, Vec::len) {
        _ if received["late"] == true => ", late".to_owned(),
        0 => String::new(),
        unplaced => format!(", and {unplaced} that cannot be placed"),
    }
}
