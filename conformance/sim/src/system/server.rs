//! One replicator, and the connections that it serves.

use posewire_model::graph::ConnectionId;
use posewire_model::predict::{Kind, Time};

use super::frame::Frame;
use super::outbox::{Outbox, Turn};
use super::screen::Screen;
use super::session::Session;
use super::{Accuracy, Figures, Log, Message, Options, Traffic};
use crate::wire::Decoder;

pub(super) struct Server {
    interval: u32,
    kinds: Vec<Kind>,
    outbox: Outbox,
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
    turn: Turn,
    decoder: Decoder,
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
            outbox: Outbox::new(interval, options),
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
        let decided = frame.graph.last_frame();
        if decided.pre_replicated.iter().any(|&actor| frame.is_replicator(actor)) {
            self.outbox.collect(frame.number(), frame.players.poses())?;
        }
        let mut charges = Vec::new();
        self.traffic.begin_frame(frame.tick_rate());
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
            if frame.replicator.is_some() {
                let is_due =
                    (frame.number() - client.joined_in).is_multiple_of(self.interval.into());
                self.traffic.messages_due += u64::from(is_due);
            }
            if turn.is_some_and(|turn| turn.sent.iter().any(|sent| frame.is_replicator(sent.actor)))
            {
                message = self.outbox.message(&mut client.turn)?;
                let with_players = message.iter().filter(|message| message.has_players());
                charges.extend(with_players.map(|message| (slot.id, message.bits().len() as u32)));
            }
            let sent = client.session.send(frame, connection, message, &mut self.traffic);
            sent.map_err(|error| error.to_string())?;
            client.receive(frame, slot.id, log.as_deref_mut())?;
            client.show(frame, slot.id, &mut self.accuracy);
        }
        Ok(charges)
    }

    /// Forgets what has been measured.
    pub fn end_warm_up(&mut self) {
        self.traffic = Traffic::default();
        self.accuracy.fill(Accuracy::default());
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
        let decoder = Decoder::new(frame.message_kind());
        Self { joined_in: frame.number(), turn: Turn::default(), decoder, session, screens }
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
            let players = self.decoder.decode(message.bits(), frame.options.version);
            let players = players.map_err(|error| error.to_string())?;
            for screen in self.screens.iter_mut().filter(|_| is_in_time) {
                frame.message_kind().apply(&players, &mut screen.client, now);
            }
            if let Some(log) = log.as_deref_mut().filter(|_| message.has_players()) {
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
        let now = self.now(frame);
        let seconds = frame.seconds();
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
