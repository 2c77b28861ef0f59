//! Messages in, and a pose for each player out.

use std::collections::{BTreeMap, VecDeque};

use super::geometry::wrapped;
use super::{Arrival, Pose, Predictor, Sample, Time};
use crate::limits::{MOST_COORDINATE, MOST_SECONDS};

/// One client's knowledge of the other players.
pub struct Client {
    no_pawn: Option<[f64; 3]>,
    players: BTreeMap<u64, Player>,
    received: u64,
    now: Time,
    period: Period,
}

struct Player {
    predictor: Box<dyn Predictor>,
    /// The number of the last message that placed this player.
    placed_by: Option<u64>,
}

impl Client {
    /// A client that knows no players. `no_pawn` is the location that the server sends for a
    /// player with no pawn, if the game has one.
    pub fn new(no_pawn: Option<[f64; 3]>) -> Self {
        Self {
            no_pawn,
            players: BTreeMap::new(),
            received: 0,
            now: Time::default(),
            period: Period::default(),
        }
    }

    /// A player's state has arrived. Earlier samples for it were dropped (`client.apply`).
    pub fn join(&mut self, uid: u64, predictor: Box<dyn Predictor>) {
        self.players.insert(uid, Player { predictor, placed_by: None });
    }

    /// A player's state has gone.
    pub fn leave(&mut self, uid: u64) {
        self.players.remove(&uid);
    }

    /// How many messages with players in them have come (`client.counter`).
    pub fn received(&self) -> u64 {
        self.received
    }

    /// Applies one message. An empty one changes nothing (`client.empty`).
    pub fn receive(&mut self, message: impl IntoIterator<Item = Sample>, now: Time) {
        let mut message = message.into_iter().peekable();
        if message.peek().is_some() {
            self.receive_everyone(message, now);
        }
    }

    /// Applies a message that leaves nobody valid if it is empty (`compact.client`).
    pub fn receive_everyone(&mut self, message: impl IntoIterator<Item = Sample>, now: Time) {
        let time = self.advance(now);
        let period = self.period.after_message(time.seconds);
        self.received += 1;
        for Sample { uid, pose } in message {
            let Some(player) = self.players.get_mut(&uid) else { continue };
            let has_no_pawn =
                Some(pose.location) == self.no_pawn && !player.predictor.takes_no_pawn_location();
            let continues = player.placed_by.take().is_some_and(|last| last + 1 >= self.received);
            if let Some(pose) = usable(pose).filter(|_| !has_no_pawn) {
                player.predictor.receive(pose, Arrival { time, period, continues });
                player.placed_by = Some(self.received);
            }
        }
    }

    /// Where to show a player: at its pawn if the client has one (`client.pawn`), and nowhere if
    /// the latest message left it out (`client.valid`).
    pub fn read(&mut self, uid: u64, pawn: Option<Pose>, now: Time) -> Option<Pose> {
        let now = self.advance(now);
        let player = self.players.get_mut(&uid)?;
        if let Some(pawn) = pawn.and_then(usable) {
            player.predictor.follow(pawn, now);
            return Some(pawn);
        }
        (player.placed_by == Some(self.received)).then(|| player.predictor.show(now))
    }

    fn advance(&mut self, now: Time) -> Time {
        self.now.frame = self.now.frame.max(now.frame);
        self.now.seconds = self.now.seconds.max(now.seconds).min(MOST_SECONDS);
        self.now
    }
}

/// The raw form of a vector can carry any float (`client.finite`).
fn usable(pose: Pose) -> Option<Pose> {
    let is_near = pose.location.iter().all(|component| component.abs() <= MOST_COORDINATE);
    (is_near && pose.yaw.is_finite()).then(|| Pose { yaw: wrapped(pose.yaw), ..pose })
}

/// The usual time between messages. A median is moved by neither a loss nor a late arrival.
#[derive(Default)]
struct Period {
    last_message: Option<f64>,
    gaps: VecDeque<f64>,
}

impl Period {
    const AT_FIRST: f64 = 0.2;
    const SHORTEST_GAP: f64 = 0.001;
    const GAPS_KEPT: usize = 15;

    fn after_message(&mut self, seconds: f64) -> f64 {
        let gap = self.last_message.replace(seconds).map(|last| seconds - last);
        self.gaps.extend(gap.filter(|&gap| gap >= Self::SHORTEST_GAP));
        if self.gaps.len() > Self::GAPS_KEPT {
            self.gaps.pop_front();
        }
        let mut sorted = Vec::from(self.gaps.clone());
        sorted.sort_by(f64::total_cmp);
        sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or(Self::AT_FIRST)
    }
}
