//! Follows a capture's records.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::time::Duration;

use posewire::generated::PLAYER__YAW_BITS;
use posewire::{PackedVector, Player, angle_to_degrees};
use posewire_capture::{Event, Record, Summary};
use posewire_model::cadence::NO_PAWN;
use posewire_model::predict::{Pose, Sample};

use super::actor::{Actor, ClassName, Span, Stay};
use super::pace::Gaps;
use super::readings::{moved_pose, spawn_pose, value_bits};
use super::track::{Sighting, Track};
use crate::diagnosis::NoPawnGuess;
use crate::limits::{SURVEYED_POSES, SURVEYED_STAYS};

/// The engine's reason for closing the channel of an actor that the client keeps.
const DORMANCY: u8 = 1;
/// A client whose packets end this near the capture's end, in seconds, never left.
const STAYED: f64 = 0.5;

/// Why nothing can be made of a capture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SurveyError(pub(crate) String);

/// Gathers a capture's records. Times are seconds since its first datagram.
#[derive(Default)]
pub struct Survey {
    /// The part of the capture that is wanted. Once it is finished, the part that has traffic.
    pub(crate) span: Span,
    pub(crate) clients: Vec<Client>,
    pub(crate) actors: Vec<Actor>,
    pub(crate) values: BTreeMap<ClassName, Values>,
    pub(crate) messages: Messages,
    client_numbers: HashMap<(SocketAddr, SocketAddr, u32), usize>,
    actor_numbers: HashMap<Identity, usize>,
    /// For a client and an actor, the stay that is not over, and the packet that last opened it.
    current: HashMap<(usize, usize), (usize, Option<u64>)>,
    frame_gaps: Gaps,
    poses: usize,
    stays: usize,
}

/// One session of one client.
pub(crate) struct Client {
    address: SocketAddr,
    pub span: Span,
    last_packet: Option<f64>,
    last_message: Option<f64>,
}

/// The sizes of the values that a class was sent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Values {
    pub all: Amount,
    /// Those that came with an opening.
    pub first: Amount,
    pub openings: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Amount {
    pub bits: u64,
    pub count: u64,
}

/// The sync messages.
#[derive(Default)]
pub(crate) struct Messages {
    pub class: ClassName,
    pub is_compact: bool,
    /// Each one's time and bits.
    pub sizes: Vec<(f64, usize)>,
    pub gaps: Gaps,
    /// By UID.
    pub players: BTreeMap<u64, Track>,
    no_pawn: NoPawnGuess,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// A server gives an actor the same id on every connection.
    Id(SocketAddr, u64, ClassName),
    /// With no opening there is only a client and a channel, until that closes.
    Channel(usize, u32),
}

impl Survey {
    /// Keeps the moves and the sizes from one time to another.
    pub fn new(from: f64, to: f64) -> Self {
        Self { span: [from, to], ..Self::default() }
    }

    /// Takes the next record. `start` is the time of the capture's first datagram.
    pub fn take(&mut self, record: &Record, start: Option<Duration>) -> Result<(), SurveyError> {
        let untimed = || SurveyError("its packets have no times, so it has no rates".to_owned());
        let (time, start) = record.steady_time.zip(start).ok_or_else(untimed)?;
        let seconds = time.saturating_sub(start).as_secs_f64();
        if seconds > self.span[1] {
            return Ok(());
        }
        let client = self.client(record, seconds);
        if let Some(channel) =
            record.channel.filter(|_| !matches!(record.event, Event::Control { .. }))
        {
            self.take_for_actor(record, client, channel, seconds);
        }
        if self.poses > SURVEYED_POSES || self.stays > SURVEYED_STAYS {
            return Err(SurveyError(format!(
                "by {seconds:.0} s it is over the limit of {SURVEYED_POSES} poses or {SURVEYED_STAYS} \
                 openings; take a part of it, with --from and --to or with --connection"
            )));
        }
        Ok(())
    }

    /// Closes what was still open when each client's packets ended.
    pub fn finish(&mut self, summary: &Summary, start: Option<Duration>) {
        let since_start = |time: Duration| time.saturating_sub(start.unwrap_or(time)).as_secs_f64();
        for connection in summary.connections.iter().filter(|it| it.sessions == 1) {
            let client = self.clients.iter_mut().find(|it| it.address == connection.client);
            if let Some((client, (first, last))) = client.zip(connection.times) {
                let last = since_start(last).min(self.span[1]);
                client.span = [since_start(first).min(client.span[0]), last.max(client.span[1])];
            }
        }
        let first = self.clients.iter().map(|it| it.span[0]).fold(f64::INFINITY, f64::min);
        let last = self.clients.iter().map(|it| it.span[1]).fold(0.0, f64::max);
        self.span = [first.max(self.span[0]), last];
        for (&(client, actor), &(stay, _)) in &self.current {
            let left = self.clients[client].span[1];
            if left < last - STAYED {
                self.actors[actor].stays[stay].span[1] = left;
            }
        }
        let no_pawn = self.messages.no_pawn.location().unwrap_or(NO_PAWN);
        self.messages.players.values_mut().for_each(|track| track.forget(no_pawn));
    }

    /// The server's frames a second, as far as its packets show them.
    pub fn tick_rate(&self) -> u32 {
        let rate = |actor: &Actor| {
            let held = actor.held(self.span);
            if held >= 1.0 { actor.movements.max(actor.messages) as f64 / held } else { 0.0 }
        };
        let busiest = self.actors.iter().map(rate).fold(0.0, f64::max);
        self.frame_gaps.tick_rate(busiest)
    }

    fn client(&mut self, record: &Record, seconds: f64) -> usize {
        let key = (record.connection, record.server, record.session);
        let number = *self.client_numbers.entry(key).or_insert(self.clients.len());
        if number == self.clients.len() {
            let address = record.connection;
            let span = [seconds; 2];
            self.clients.push(Client { address, span, last_packet: None, last_message: None });
        }
        let client = &mut self.clients[number];
        client.span[1] = client.span[1].max(seconds);
        if record.from_server && seconds >= self.span[0] {
            self.frame_gaps.add(&mut client.last_packet, seconds);
        }
        number
    }

    fn take_for_actor(&mut self, record: &Record, client: usize, channel: u32, seconds: f64) {
        let identity = match record.actor {
            Some(id) => Identity::Id(record.server, id, record.class.clone()),
            None => Identity::Channel(client, channel),
        };
        let number = *self.actor_numbers.entry(identity).or_insert(self.actors.len());
        if number == self.actors.len() {
            self.actors.push(Actor {
                class: record.class.clone(),
                id: record.actor,
                ..Actor::default()
            });
        }
        let actor = &mut self.actors[number];
        if !record.from_server {
            actor.is_called = true;
            return;
        }
        let (stay, opened_in) = self.current.entry((client, number)).or_insert_with(|| {
            let from = if record.actor.is_some() { seconds } else { self.clients[client].span[0] };
            actor.stays.push(Stay { client, span: [from, f64::INFINITY] });
            self.stays += 1;
            (actor.stays.len() - 1, None)
        });
        let is_wanted = seconds >= self.span[0];
        let values = self.values.entry(record.class.clone()).or_default();
        if let Some(bits) = value_bits(&record.event) {
            values.all.add(bits, is_wanted);
            values.first.add(bits, *opened_in == Some(record.packet));
        }
        let sighting = |(pose, speed)| Sighting { seconds, pose, speed: Some(speed), client };
        let seen = match &record.event {
            Event::Open => {
                *opened_in = Some(record.packet);
                values.openings += 1;
                record.json.as_deref().and_then(spawn_pose).map(sighting)
            }
            Event::Close(DORMANCY) => return actor.has_slept = true,
            Event::Close(_) => {
                actor.stays[*stay].span[1] = seconds;
                self.current.remove(&(client, number));
                self.actor_numbers.remove(&Identity::Channel(client, channel));
                return;
            }
            Event::Movement { movement, settings, .. } => {
                actor.movements += u64::from(is_wanted);
                Some(sighting(moved_pose(movement, *settings)))
            }
            Event::Empty => return actor.messages += u64::from(is_wanted),
            Event::Sync { players, bits, compact, .. } if is_wanted => {
                actor.messages += 1;
                self.messages.class.clone_from(&record.class);
                self.messages.is_compact = compact.is_some();
                self.messages.sizes.push((seconds, *bits));
                self.messages.gaps.add(&mut self.clients[client].last_message, seconds);
                return self.poses += self.messages.place(players, client, seconds);
            }
            _ => None,
        };
        if let Some(sighting) = seen {
            // Of what is before the part that is wanted, only the latest matters.
            if !is_wanted {
                actor.track.clear();
            }
            self.poses += usize::from(actor.track.add(sighting) && is_wanted);
        }
    }
}

impl Amount {
    fn add(&mut self, bits: usize, is_counted: bool) {
        if is_counted {
            self.bits += bits as u64;
            self.count += 1;
        }
    }
}

impl Messages {
    /// Gives how many poses were kept.
    fn place(&mut self, players: &[Player<PackedVector>], client: usize, seconds: f64) -> usize {
        let mut kept = 0;
        for player in players {
            let yaw = angle_to_degrees(player.yaw.into(), PLAYER__YAW_BITS);
            let pose = Pose { location: player.location.to_floats(1), yaw };
            let sighting = Sighting { seconds, pose, speed: None, client };
            if self.players.entry(player.uid).or_default().add(sighting) {
                self.no_pawn.watch(Sample { uid: player.uid, pose });
                kept += 1;
            }
        }
        kept
    }
}
