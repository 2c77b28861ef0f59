//! `posewire predict CAPTURE`

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::net::SocketAddr;

use posewire::generated::PLAYER__YAW_BITS;
use posewire_capture::{Decoder, Event, Record};
use posewire_model::predict::{Kind, Pose, Sample};
use posewire_sim::diagnosis::{Diagnosis, Incident, NoPawnGuess, Received};
use posewire_spec::Schema;
use serde_json::json;

use super::arguments::Arguments;
use super::print::{some_of, write_shown};
use crate::capture;
use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::limits::SUGGESTED_UIDS;
use crate::output::{Format, Output, Table, connection_name, counted};
use crate::prediction::{cell, figure, rounded};

const CLIENT_FPS: f64 = 60.0;

/// What the capture says, on each connection, about the player.
#[derive(Default)]
struct PlayerHistory {
    connections: BTreeMap<SocketAddr, Connection>,
    /// The first on which the player is in a message.
    chosen: Option<SocketAddr>,
    /// Its server and session. A client that connects again starts with a new predictor.
    session: Option<(SocketAddr, u32)>,
    has_other_sessions: bool,
    uids: BTreeSet<u64>,
    no_pawn: NoPawnGuess,
    lacks_times: bool,
}

#[derive(Default)]
struct Connection {
    messages: Vec<Received>,
    is_after_loss: bool,
    session: Option<(SocketAddr, u32)>,
}

impl PlayerHistory {
    fn take(&mut self, record: Record, uid: Option<u64>) {
        let session = (record.server, record.session);
        if self.chosen == Some(record.connection) && self.session != Some(session) {
            self.has_other_sessions = true;
            return;
        }
        let players = match record.event {
            Event::Sync { players, .. } => players,
            Event::Lost(_) | Event::Gap(_) => {
                self.connections
                    .entry(record.connection)
                    .and_modify(|known| known.is_after_loss = true);
                return;
            }
            _ => return,
        };
        let connection = self.connections.entry(record.connection).or_default();
        if self.chosen.is_some_and(|chosen| chosen != record.connection) {
            return;
        }
        if connection.session.replace(session).is_some_and(|former| former != session) {
            connection.messages.clear();
        }
        let mut received =
            Received::new(record.packet, record.steady_time.unwrap_or_default().as_secs_f64());
        received.is_after_loss = std::mem::take(&mut connection.is_after_loss);
        for player in players {
            let yaw = posewire::angle_to_degrees(player.yaw.into(), PLAYER__YAW_BITS);
            let pose = Pose { location: player.location.to_floats(1), yaw };
            self.no_pawn.watch(Sample { uid: player.uid, pose });
            self.uids.extend((self.uids.len() < SUGGESTED_UIDS).then_some(player.uid));
            if Some(player.uid) == uid {
                self.chosen = Some(record.connection);
                self.session = Some(session);
                received.poses.push(pose);
            }
        }
        self.lacks_times |= record.time.is_none();
        connection.messages.extend(uid.map(|_| received));
    }
}

pub fn run(arguments: &Arguments, source: Source) -> Result {
    let is_for_a_trace = arguments.picks_pawns()
        || arguments.tick_rate.is_some()
        || arguments.message.is_given()
        || arguments.network.is_given();
    if is_for_a_trace || arguments.predictor.is_some_and(|kind| kind != Kind::Published) {
        return Err(Failure::cannot_run(
            "a capture is replayed through `published` as it arrived: leave out the options for a trace, \
             or add --interval N to take its pawns as one",
        ));
    }
    let name = source.name.clone();
    let settings = arguments.tuning.settings()?;
    let mut out = arguments.output.open()?;
    let mut history = read_history(arguments, source)?;
    let wrong = |why: &dyn std::fmt::Display| Failure::wrong(format!("{name}: {why}"));
    let known = some_of(history.uids.iter());
    let (uid, connection) = match (arguments.uid, history.chosen) {
        _ if history.uids.is_empty() => {
            let whose = if arguments.connection.is_some() { " to that client" } else { "" };
            return Err(wrong(&format!(
                "no sync message{whose} was found; `posewire inspect` shows what is there, \
                 and --interval N tries the design on the capture's pawns"
            )));
        }
        _ if history.lacks_times => {
            return Err(wrong(&"its packets have no times, so there are no arrivals to replay"));
        }
        (None, _) => {
            return Err(Failure::cannot_run(format!(
                "a capture needs --uid; this one has {known}"
            )));
        }
        (Some(uid), None) => {
            return Err(wrong(&format!("there is no player {uid}; the UIDs are: {known}")));
        }
        (Some(uid), Some(connection)) => (uid, connection),
    };
    if history.connections.len() > 1 {
        let all = some_of(history.connections.keys());
        note(format!("this is the view from {connection}; --connection picks among {all}"));
    }
    if history.has_other_sessions {
        note("the client has several sessions; this is the first in which the player appears");
    }
    let guessed = history.no_pawn.location().filter(|_| arguments.no_pawn.is_none());
    if let Some([x, y, z]) = guessed {
        note(format!("taking {x},{y},{z} for the no-pawn location; --no-pawn gives another"));
    }

    let received = history.connections.remove(&connection).unwrap_or_default().messages;
    let messages = received.len();
    let client_fps = arguments.client_fps.unwrap_or(CLIENT_FPS);
    let diagnosis =
        Diagnosis::new(received, client_fps, settings).map_err(|error| wrong(&error))?;
    let frames = || diagnosis.shown().map(|(frame, _)| frame);
    let present = frames().next().unwrap_or(0)..=frames().last().unwrap_or(0);
    arguments.write_plot(present, client_fps, |frames| diagnosis.plot(uid, frames))?;

    let incidents = diagnosis.incidents(arguments.no_pawn.or(guessed));
    let client = connection_name(connection);
    match arguments.output.format() {
        Format::Csv => {
            write_shown(&mut out, diagnosis.shown().map(|(frame, pose)| (frame, uid, pose)))?
        }
        Format::Json => incidents
            .iter()
            .try_for_each(|incident| write_record(&mut out, uid, &client, incident))?,
        Format::Table => {
            let messages = counted(messages, "message");
            let period = diagnosis.period() * 1e3;
            writeln!(
                out,
                "Player {uid} as {client} shows it at {client_fps} fps; {messages}, {period:.0} ms apart"
            )?;
            write_table(&mut out, &incidents)?;
        }
    }
    out.finish()
}

fn read_history(arguments: &Arguments, source: Source) -> Result<PlayerHistory> {
    let mut decoder = arguments.capture.decoder(arguments.version.given(), &Schema::standard())?;
    let mut history = PlayerHistory::default();
    let is_wanted =
        |record: &Record| arguments.connection.is_none_or(|client| client.is(record.connection));
    capture::read(source, &mut decoder, &mut |decoder: &mut Decoder| {
        decoder.records().filter(is_wanted).for_each(|record| history.take(record, arguments.uid));
        Ok(true)
    })?;
    decoder.summary().cautions().iter().for_each(note);
    Ok(history)
}

fn write_record(out: &mut Output, uid: u64, client: &str, incident: &Incident) -> Result {
    out.json(&json!({
        "type": incident.effect.name(),
        "uid": uid.to_string(),
        "connection": client,
        "packet": incident.packet,
        "frame": incident.frame,
        "seconds": rounded(incident.seconds),
        "duration": rounded(incident.duration),
        "messages": incident.messages,
        "distance": figure(incident.distance),
        "cause": incident.cause.name(),
        "clause": incident.cause.clause(),
        "why": incident.why,
    }))
}

fn write_table(out: &mut Output, incidents: &[Incident]) -> Result {
    if incidents.is_empty() {
        return Ok(writeln!(out, "No jumps or stalls.")?);
    }
    let mut table = Table::new(["second", "packet", "seen", "cm", "ms", "cause", "why"]);
    let mut counts = BTreeMap::<_, usize>::new();
    for incident in incidents {
        *counts.entry(incident.cause).or_default() += 1;
        let run = if incident.messages > 1 {
            format!(" (at {} messages)", incident.messages)
        } else {
            String::new()
        };
        table.push([
            format!("{:.2}", incident.seconds),
            incident.packet.to_string(),
            incident.effect.name().to_owned(),
            cell(incident.distance, 0),
            cell(Some(incident.duration * 1e3).filter(|&ms| ms > 0.0), 0),
            incident.cause.name().to_owned(),
            format!("{}{run}", incident.why),
        ]);
    }
    table.write_aligned(out, &[])?;
    let counts: Vec<_> =
        counts.iter().map(|(cause, count)| format!("{} {count}", cause.name())).collect();
    Ok(writeln!(out, "In all: {}", counts.join(", "))?)
}
