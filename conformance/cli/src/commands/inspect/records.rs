//! A capture's summary, for JSON and CSV.

use posewire::MovementSettings;
use posewire_capture::{ClassSummary, ConnectionSummary, Summary, Traffic};
use posewire_input::hex;
use serde_json::{Value as Json, json};

use crate::output::connection_name;

pub fn of(summary: &Summary) -> Vec<Json> {
    let mut records = Vec::new();
    for connection in &summary.connections {
        records.push(connection_record(summary, connection));
        records.extend(connection.faults.iter().map(|(cause, tally)| {
            json!({
                "type": "fault",
                "connection": connection_name(connection.client),
                "cause": cause.name(),
                "count": tally.count,
                "first_packet": tally.first_packet,
            })
        }));
    }
    records.extend(summary.classes.iter().map(class_record));
    records.push(json!({
        "type": "total",
        "connections": summary.connections.len(),
        "faults": summary.faults(),
        "unrelated": summary.unrelated,
    }));
    records
}

fn connection_record(summary: &Summary, connection: &ConnectionSummary) -> Json {
    json!({
        "type": "connection",
        "connection": connection_name(connection.client),
        "server": connection_name(connection.server),
        "engine": summary.engine(connection),
        "net_version": connection.framing.version.0,
        "seconds": seconds(connection),
        "from_start": connection.saw_start,
        "sessions": connection.sessions,
        "magic_bits": connection.framing.magic_bits,
        "handler_bits": connection.framing.handler_bits,
        "max_packet": connection.framing.max_packet,
        "messages": connection.messages,
        "lost_messages": connection.lost_messages,
        "from_server": traffic_record(connection.from_server),
        "from_client": traffic_record(connection.from_client),
    })
}

fn traffic_record(traffic: Traffic) -> Json {
    json!({
        "packets": traffic.packets,
        "bytes": traffic.bytes,
        "missing": traffic.missing,
        "unacknowledged": traffic.unacknowledged,
        "unconfirmed": traffic.unconfirmed,
        "duplicates": traffic.duplicates,
        "reordered": traffic.reordered,
        "fragments": traffic.fragments,
        "broken_bunches": traffic.broken_bunches,
    })
}

fn class_record(class: &ClassSummary) -> Json {
    let first_unknown = class.first_unknown.as_ref().map(|unknown| {
        json!({
            "handle": unknown.handle,
            "packet": unknown.packet,
            "bits": unknown.bits_after,
            "hex": hex::format(&unknown.sample),
        })
    });
    json!({
        "type": "class",
        "class": class.name.as_deref(),
        "channels": class.channels,
        "bits": class.bits,
        "skipped_bits": class.skipped_bits,
        "bits_from_client": class.bits_from_client,
        "records": class.records,
        "movement": movement_settings(class),
        "misfits": class.misfits,
        "first_unknown": first_unknown,
    })
}

pub fn seconds(connection: &ConnectionSummary) -> f64 {
    connection.times.map_or(0.0, |(first, last)| (last - first).as_secs_f64())
}

/// As `--movement` takes them.
pub fn movement_settings(class: &ClassSummary) -> Option<String> {
    let MovementSettings { location_scale, angle_bits, velocity_scale } = class.movement?;
    Some(format!("{location_scale},{angle_bits},{velocity_scale}"))
}
