//! A capture's summary, for reading.

use std::io::Write;

use posewire_capture::{ClassSummary, ConnectionSummary, Summary, Traffic};
use posewire_input::hex;

use super::records::{movement_settings, seconds};
use crate::failure::Result;
use crate::output::{self, Output, Table, connection_name};

pub fn write(out: &mut Output, summary: &Summary) -> Result {
    let faults = summary
        .connections
        .iter()
        .flat_map(|connection| connection.faults.iter().map(move |fault| (connection, fault)));
    let mut unread = Table::new(["client", "count", "first packet", "cause"]);
    for (connection, (cause, tally)) in faults {
        unread.push([
            connection_name(connection.client),
            tally.count.to_string(),
            tally.first_packet.to_string(),
            cause.description().to_owned(),
        ]);
    }
    let sections = [
        ("Connections", connections(summary)),
        ("Packets", packets(summary)),
        ("What the server sent, by class (`posewire profile` takes these apart)", classes(summary)),
        (
            "Where reading stopped, at a handle whose type is unknown (give one with --property)",
            unknown_handles(summary),
        ),
        ("Not read", unread),
    ];
    for (title, table) in sections.iter().filter(|(_, table)| !table.is_empty()) {
        writeln!(out, "{title}")?;
        table.write_aligned(out, &["starting with"])?;
        writeln!(out)?;
    }
    Ok(writeln!(
        out,
        "{} not read; {} of other traffic",
        summary.faults(),
        output::counted(summary.unrelated as usize, "UDP datagram")
    )?)
}

fn connections(summary: &Summary) -> Table {
    let mut table = Table::new([
        "client",
        "server",
        "engine",
        "seconds",
        "from the start",
        "sync messages",
        "lost",
    ]);
    for connection in &summary.connections {
        table.push([
            connection_name(connection.client),
            connection_name(connection.server),
            summary.engine(connection),
            format!("{:.1}", seconds(connection)),
            if connection.saw_start { "yes" } else { "no" }.to_owned(),
            connection.messages.to_string(),
            connection.lost_messages.to_string(),
        ]);
    }
    table
}

fn packets(summary: &Summary) -> Table {
    let columns = [
        "client",
        "from",
        "packets",
        "bytes",
        "kB/s",
        "missing",
        "not acked",
        "twice",
        "reordered",
        "fragments",
        "broken",
    ];
    let mut table = Table::new(columns);
    for connection in &summary.connections {
        for (from, traffic) in
            [("server", connection.from_server), ("client", connection.from_client)]
        {
            let Traffic {
                packets,
                bytes,
                missing,
                unacknowledged,
                duplicates,
                reordered,
                fragments,
                broken_bunches,
                ..
            } = traffic;
            let start = [
                connection_name(connection.client),
                from.to_owned(),
                packets.to_string(),
                bytes.to_string(),
                rate(8 * bytes, seconds(connection)),
            ];
            let counts =
                [missing, unacknowledged, duplicates, reordered, fragments, broken_bunches];
            table.push(start.into_iter().chain(counts.map(|count| count.to_string())));
        }
    }
    table
}

fn rate(bits: u64, seconds: f64) -> String {
    if seconds > 0.0 { format!("{:.1}", bits as f64 / 8000.0 / seconds) } else { String::new() }
}

fn class_name(class: &ClassSummary) -> String {
    class.name.as_deref().unwrap_or("(not named in the capture)").to_owned()
}

fn classes(summary: &Summary) -> Table {
    let mut table = Table::new([
        "class",
        "channels",
        "bits",
        "share",
        "kB/s a client",
        "skipped bits",
        "records",
        "movement",
    ]);
    let total = |of: fn(&ConnectionSummary) -> u64| summary.connections.iter().map(of).sum::<u64>();
    let all = total(|connection| 8 * connection.from_server.bytes);
    let seconds = summary.connections.iter().map(seconds).sum();
    let size = |bits: u64| {
        [
            bits.to_string(),
            format!("{:.1}%", 100.0 * bits as f64 / all.max(1) as f64),
            rate(bits, seconds),
        ]
    };
    for class in &summary.classes {
        let movement = if class.misfits > 0 {
            format!("{} did not fit", class.misfits)
        } else {
            movement_settings(class).unwrap_or_default()
        };
        let end = [class.skipped_bits.to_string(), class.records.to_string(), movement];
        table.push(
            [class_name(class), class.channels.to_string()]
                .into_iter()
                .chain(size(class.bits))
                .chain(end),
        );
    }
    if all > 0 {
        let rest = all.saturating_sub(summary.classes.iter().map(|class| class.bits).sum());
        table.push(
            ["(packet headers, control, not read)".to_owned(), String::new()]
                .into_iter()
                .chain(size(rest)),
        );
    }
    table
}

fn unknown_handles(summary: &Summary) -> Table {
    const SHOWN_BYTES: usize = 16;
    let mut table = Table::new(["class", "handle", "packet", "bits after it", "starting with"]);
    for (class, unknown) in
        summary.classes.iter().filter_map(|class| Some((class, class.first_unknown.as_ref()?)))
    {
        let start = match unknown.sample.len().min(SHOWN_BYTES) {
            0 if unknown.bits_after > 0 => "(hidden)".to_owned(),
            shown => hex::format(&unknown.sample[..shown]),
        };
        table.push([
            class_name(class),
            unknown.handle.to_string(),
            unknown.packet.to_string(),
            unknown.bits_after.to_string(),
            start,
        ]);
    }
    table
}
