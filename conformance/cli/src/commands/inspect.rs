//! `posewire inspect`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use posewire_capture::{ClassSummary, ConnectionSummary, Decoder, Summary, Traffic};
use posewire_input::hex;
use serde_json::{Value as Json, json};

use crate::capture;
use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::options;
use crate::output::{self, Format, Output, Table, connection_name};

/// A capture's connections, loss, and bandwidth by actor class
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A pcap or pcapng file, perhaps gzipped [default: standard input]
    file: Option<PathBuf>,

    /// The input is UDP payloads in hex, one a line
    #[arg(long)]
    datagrams: bool,

    #[command(flatten)]
    version: options::Version,

    #[command(flatten)]
    schemas: options::Schemas,

    /// Fail if any packet cannot be read
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    capture: capture::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire inspect match.pcapng
  posewire inspect match.pcapng --port 7778 --engine 5.4 --format json";

pub fn run(arguments: &Arguments) -> Result {
    let mut decoder = arguments
        .capture
        .decoder(arguments.version.given(), &arguments.schemas.load()?)?
        .summary_only();
    let mut source = Source::open(arguments.file.as_deref())?;
    let name = source.name.clone();
    if !arguments.datagrams && !capture::is_capture(&mut source)? {
        return Err(Failure::wrong(format!(
            "{name}: {}; for UDP payloads in hex, add --datagrams",
            posewire_capture::Error::NotACapture
        )));
    }
    let is_whole = capture::read(source, &mut decoder, &mut |_: &mut Decoder| Ok(true))?;
    let summary = decoder.summary();
    let mut out = arguments.output.open()?;
    match arguments.output.format() {
        Format::Table => tables(&mut out, &summary)?,
        Format::Json => records(&summary).iter().try_for_each(|record| out.json(record))?,
        Format::Csv => {
            let mut table = Table::default();
            records(&summary)
                .iter()
                .flat_map(|record| output::rows("value", record))
                .for_each(|row| table.push_named(row));
            table.write_csv(&mut out)?;
        }
    }
    out.finish()?;
    summary.problems().iter().for_each(note);
    let packets: u64 = summary
        .connections
        .iter()
        .map(|c| c.from_server.packets + c.from_client.packets - c.handshakes)
        .sum();
    match summary.faults() {
        faults if faults >= packets && (faults > 0 || summary.connections.is_empty()) => {
            Err(Failure::wrong(format!("{name}: nothing could be read")))
        }
        faults if arguments.strict && (faults > 0 || !is_whole) => Err(Failure::not_strict(&name)),
        _ => Ok(()),
    }
}

fn seconds(connection: &ConnectionSummary) -> f64 {
    connection.times.map_or(0.0, |(first, last)| (last - first).as_secs_f64())
}

fn tables(out: &mut Output, summary: &Summary) -> Result {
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
        ("What the server sent, by class", classes(summary)),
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
    let (all, seconds) = (
        total(|connection| 8 * connection.from_server.bytes),
        summary.connections.iter().map(seconds).sum(),
    );
    let size = |bits: u64| {
        [
            bits.to_string(),
            format!("{:.1}%", 100.0 * bits as f64 / all.max(1) as f64),
            rate(bits, seconds),
        ]
    };
    for class in &summary.classes {
        let movement = class
            .movement
            .map(|m| format!("{},{},{}", m.location_scale, m.angle_bits, m.velocity_scale));
        let movement = if class.misfits > 0 {
            format!("{} did not fit", class.misfits)
        } else {
            movement.unwrap_or_default()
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
        let start = hex::format(&unknown.sample[..unknown.sample.len().min(SHOWN_BYTES)]);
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

fn records(summary: &Summary) -> Vec<Json> {
    let traffic = |t: Traffic| {
        json!({ "packets": t.packets, "bytes": t.bytes, "missing": t.missing, "unacknowledged": t.unacknowledged,
            "duplicates": t.duplicates, "reordered": t.reordered, "fragments": t.fragments, "broken_bunches": t.broken_bunches })
    };
    let mut records = Vec::new();
    for c in &summary.connections {
        let client = connection_name(c.client);
        records.push(json!({ "type": "connection", "connection": client, "server": connection_name(c.server), "engine": summary.engine(c),
            "net_version": c.framing.version.0, "seconds": seconds(c), "from_start": c.saw_start, "messages": c.messages,
            "lost_messages": c.lost_messages, "from_server": traffic(c.from_server), "from_client": traffic(c.from_client) }));
        records.extend(c.faults.iter().map(|(cause, tally)| {
            json!({ "type": "fault", "connection": client, "cause": cause.name(), "count": tally.count, "first_packet": tally.first_packet })
        }));
    }
    records.extend(summary.classes.iter().map(|c| {
        let movement = c.movement.map(|m| format!("{},{},{}", m.location_scale, m.angle_bits, m.velocity_scale));
        let unknown = c.first_unknown.as_ref().map(|u| json!({ "handle": u.handle, "packet": u.packet, "bits": u.bits_after, "hex": hex::format(&u.sample) }));
        json!({ "type": "class", "class": c.name.as_deref(), "channels": c.channels, "bits": c.bits, "skipped_bits": c.skipped_bits,
            "bits_from_client": c.bits_from_client, "records": c.records, "movement": movement, "misfits": c.misfits, "first_unknown": unknown })
    }));
    records.push(json!({ "type": "total", "connections": summary.connections.len(), "faults": summary.faults(), "unrelated": summary.unrelated }));
    records
}
