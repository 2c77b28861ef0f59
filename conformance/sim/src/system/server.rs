//! One replicator, and the connections that it serves.

use std::rc::Rc;

use posewire_model::cadence::{Countdown, Replicator};
use posewire_model::graph::ConnectionId;
use posewire_model::predict::{Kind, Time};

use super::frame::Frame;
use super::screen::Screen;
use super::session::Session;
use super::{Accuracy, Figures, Log, Message, Options, Traffic};
use crate::wire::{SyncMessage, decode};

pub(super) struct Server {
    interval: u32,
    kinds: Vec<Kind>,
    replicator: Replicator,
    slots: Vec<Slot>,
    traffic: Traffic,
    /// For each kind.
    accuracy: Vec<Accuracy>,
}

/// A connection of the scenario, which a client may leave and join again.
struct Slot {
    id: ConnectionId,
    times_joined: u16,
    client: Option<Client>,
}

struct Client {
    joined_in: u64,
    countdown: Countdown,
    session: Session,
    /// One for each kind, all fed the same arrivals.
    screens: Vec<Screen>,
}

impl Server {
    pub fn new(
        interval: u32,
        kinds: &[Kind],
        connections: impl Iterator<Item = u32>,
        options: &Options,
    ) -> Self {
        Self {
            interval,
            kinds: kinds.to_vec(),
            replicator: Replicator::new(interval, options.no_pawn),
            slots: connections
                .map(|id| Slot { id: ConnectionId(id), times_joined: 0, client: None })
                .collect(),
            traffic: Traffic::default(),
            accuracy: vec![Accuracy::default(); kinds.len()],
        }
    }

    /// Gives the bits of each message with players, which the graph's budgets have yet to hear of.
    pub fn step(
        &mut self,
        frame: &Frame<'_>,
        mut log: Option<&mut Log>,
    ) -> Result<Vec<(ConnectionId, u32)>, String> {
        let (decided, version) = (frame.graph.last_frame(), frame.options.version);
        if decided.pre_replicated.contains(&frame.replicator) {
            self.replicator.collect(frame.number(), frame.players.poses());
        }
        // Encoded at most once a frame, and shared (`cadence.collect`).
        let (mut full, mut empty, mut charges) = (None, None, Vec::new());
        self.traffic.begin_frame(frame.number(), frame.tick_rate());
        for slot in &mut self.slots {
            let Some(connection) = frame.graph.connection(slot.id) else {
                slot.client = None;
                continue;
            };
            let client = match &mut slot.client {
                Some(client) => client,
                vacant => {
                    let session =
                        Session::open(slot.id, slot.times_joined, frame, log.as_deref_mut());
                    slot.times_joined = slot.times_joined.wrapping_add(1);
                    vacant.insert(Client::new(
                        session.map_err(|error| error.to_string())?,
                        &self.kinds,
                        frame,
                    ))
                }
            };
            let turn = decided.turn(slot.id);
            let mut message = None;
            if turn.is_some_and(|turn| turn.sent.iter().any(|sent| sent.actor == frame.replicator))
            {
                let records = self.replicator.message(&mut client.countdown);
                let shared: &mut Option<Rc<SyncMessage>> =
                    if records.is_empty() { &mut empty } else { &mut full };
                if shared.is_none() {
                    let refusal = |error| {
                        format!("a player's location cannot be sent by this engine: {error}")
                    };
                    *shared = Some(Rc::new(SyncMessage::new(records, version).map_err(refusal)?));
                }
                message.clone_from(shared);
                let with_players = message.iter().filter(|_| !records.is_empty());
                charges.extend(with_players.map(|message| (slot.id, message.bits().len() as u32)));
            }
            let sent = client.session.send(frame, connection, message, &mut self.traffic);
            sent.map_err(|error| error.to_string())?;
            client.receive(frame, slot.id, log.as_deref_mut())?;
            client.show(frame, slot.id, &mut self.accuracy);
        }
        Ok(charges)
    }

    pub fn figures(self) -> Vec<Figures> {
        let Self { interval, traffic, .. } = self;
        let figures = |(predictor, accuracy)| Figures {
            interval,
            predictor,
            traffic: traffic.clone(),
            accuracy,
        };
        self.kinds.into_iter().zip(self.accuracy).map(figures).collect()
    }
}

impl Client {
    fn new(session: Session, kinds: &[Kind], frame: &Frame<'_>) -> Self {
        let screens = kinds.iter().map(|&kind| Screen::new(kind, frame)).collect();
        Self { joined_in: frame.number(), countdown: Countdown::default(), session, screens }
    }

    fn now(&self, frame: &Frame<'_>) -> Time {
        Time::at(frame.number() - self.joined_in, frame.tick_rate())
    }

    fn receive(
        &mut self,
        frame: &Frame<'_>,
        connection: ConnectionId,
        mut log: Option<&mut Log>,
    ) -> Result<(), String> {
        self.screens.iter_mut().for_each(|screen| screen.update_players(frame));
        let now = self.now(frame);
        let arrivals =
            self.session.receive(frame, log.as_deref_mut()).map_err(|error| error.to_string())?;
        for (time, message, is_in_time) in arrivals {
            let players =
                decode(message.bits(), frame.options.version).map_err(|error| error.to_string())?;
            if is_in_time {
                self.screens
                    .iter_mut()
                    .for_each(|screen| screen.client.receive(players.iter().copied(), now));
            }
            if let Some(log) = log.as_deref_mut().filter(|_| !players.is_empty()) {
                log.messages.push(Message {
                    connection,
                    address: self.session.address,
                    time,
                    players,
                });
            }
        }
        Ok(())
    }

    fn show(&mut self, frame: &Frame<'_>, own: ConnectionId, accuracy: &mut [Accuracy]) {
        let (now, seconds) = (self.now(frame), frame.seconds());
        for (screen, accuracy) in self.screens.iter_mut().zip(accuracy) {
            screen.show(
                frame,
                own,
                now,
                |player| self.session.proxies.pawn(player, seconds),
                accuracy,
            );
        }
    }
}
