//! One JSON record a line.

use std::collections::HashMap;
use std::io::Write;

use posewire::{PackedVector, Player};
use posewire_capture::{Event, Record};
use posewire_spec::{Layout, Schema};
use serde_json::{Value as Json, json};

use super::{cause, push_int, push_location, seconds, type_name};
use crate::commands::decode::add_value;
use crate::failure::{Failure, Result};
use crate::output::json_text;

pub struct Records {
    schema: Schema,
    layouts: HashMap<(String, u32), Layout>,
}

impl Records {
    pub fn new(schema: Schema) -> Self {
        Self { schema, layouts: HashMap::new() }
    }

    pub fn write(&mut self, text: &mut Vec<u8>, record: &Record, yaws: &[String]) -> Result {
        let connection = Some(record.connection)
            .filter(|client| !client.ip().is_unspecified())
            .map(|client| client.to_string());
        let (class, ty) = (record.class.as_deref(), type_name(&record.event));
        let mut rest = json!({ "connection": connection, "channel": record.channel, "actor": record.actor.map(id), "class": class, "type": ty });
        for (key, is_so) in [("guessed", record.guessed), ("undelivered", record.undelivered)] {
            if is_so {
                rest[key] = json!(true);
            }
        }
        let plain_players = self.describe(&mut rest, record)?;
        // The time is written as it stands: a float would lose its last digits.
        let (time, rest) = (record.time.map_or("null".to_owned(), seconds), json_text(&rest));
        write!(
            text,
            "{{\"packet\":{},\"time\":{time},{}",
            record.packet,
            &rest[1..rest.len() - 1]
        )?;
        if let Some(players) = plain_players {
            push_players(text, players, yaws);
        }
        Ok(writeln!(text, "}}")?)
    }

    /// Adds the event's own keys, but for ordinary players: those are left for a faster writer.
    fn describe<'a>(
        &mut self,
        json: &mut Json,
        record: &'a Record,
    ) -> Result<Option<&'a [Player<PackedVector>]>> {
        let is_plain = |player: &Player<PackedVector>| matches!(player.location, PackedVector::Scaled(ints) if ints.iter().all(|int| int.abs() < 1 << 50));
        match &record.event {
            Event::Sync { players, bits, noncanonical, .. } => {
                json["bits"] = json!(bits);
                if let Some(error) = noncanonical {
                    json["noncanonical"] =
                        json!({ "bit": error.bit_offset(), "clause": error.clause() });
                }
                if players.iter().all(is_plain) {
                    return Ok(Some(players));
                }
                self.add(json, "Sync".to_owned(), record, &json!({ "players": players }))?;
            }
            Event::Movement { movement, settings, bits, .. } => {
                let settings =
                    [settings.location_scale, settings.angle_bits, settings.velocity_scale];
                json["bits"] = json!(bits);
                self.add(
                    json,
                    format!("Movement({},{},{})", settings[0], settings[1], settings[2]),
                    record,
                    &json!(movement),
                )?;
                json["settings"] = json!(settings);
            }
            Event::Property { handle, layout, value, bits, .. } => {
                (json["handle"], json["bits"]) = (json!(handle), json!(bits));
                add_value(json, layout, value);
            }
            Event::Absent(uid) => json["uid"] = json!(uid.to_string()),
            Event::Gap(packets) => json["packets"] = json!(packets),
            event => cause(event).into_iter().for_each(|cause| json["cause"] = json!(cause)),
        }
        Ok(None)
    }

    fn add(&mut self, json: &mut Json, ty: String, record: &Record, wire: &Json) -> Result {
        let key = (ty, record.version.0);
        if !self.layouts.contains_key(&key) {
            self.layouts.insert(
                key.clone(),
                self.schema.layout(&key.0, key.1).map_err(Failure::cannot_run)?,
            );
        }
        let layout = &self.layouts[&key];
        add_value(json, layout, &layout.from_wire_json(wire).map_err(Failure::cannot_run)?);
        Ok(())
    }
}

/// A number, unless a reader of JSON could not keep it exact.
fn id(id: u64) -> Json {
    if id < 1 << 53 { json!(id) } else { json!(id.to_string()) }
}

fn push_players(text: &mut Vec<u8>, players: &[Player<PackedVector>], yaws: &[String]) {
    text.extend_from_slice(br#","value":{"players":["#);
    for (index, player) in players.iter().enumerate() {
        text.extend_from_slice(if index == 0 { br#"{"uid":""# } else { br#",{"uid":""# });
        push_int(text, player.uid);
        text.extend_from_slice(br#"","location":["#);
        push_location(text, player.location);
        text.extend_from_slice(br#"],"yaw":"#);
        text.extend_from_slice(yaws[usize::from(player.yaw)].as_bytes());
        text.push(b'}');
    }
    text.extend_from_slice(b"]}");
}
