//! What one client draws, held against the truth.

use posewire_model::graph::ConnectionId;
use posewire_model::predict::{Client, Kind, Pose, Time, distance};

use super::Accuracy;
use super::frame::Frame;
use super::players::uid;
use crate::score::Stretch;

pub(super) struct Screen {
    pub client: Client,
    kind: Kind,
    /// By player, for those who are connected.
    markers: Vec<Option<Marker>>,
}

#[derive(Clone, Copy, Default)]
struct Marker {
    /// In the frame before: the way from the truth to the marker, and whether it was a pawn.
    last: Option<([f64; 3], bool)>,
    /// Frames since the pawn gave way to prediction, during the first second.
    since_hand_over: Option<usize>,
    predicted_path: Stretch,
}

impl Screen {
    pub fn new(kind: Kind, frame: &Frame<'_>) -> Self {
        let markers = vec![None; frame.players.all.len()];
        Self { client: Client::new(Some(frame.options.no_pawn)), kind, markers }
    }

    /// Learns at once who has joined and who has left.
    pub fn update_players(&mut self, frame: &Frame<'_>) {
        for (index, (player, marker)) in frame.players.all.iter().zip(&mut self.markers).enumerate()
        {
            match (player.is_connected, marker.is_some()) {
                (true, false) => {
                    self.client.join(uid(index), self.kind.build(frame.options.settings))
                }
                (false, true) => self.client.leave(uid(index)),
                _ => continue,
            }
            *marker = player.is_connected.then(Marker::default);
        }
    }

    /// Reads every other player once.
    pub fn show(
        &mut self,
        frame: &Frame<'_>,
        own: ConnectionId,
        now: Time,
        pawn_of: impl Fn(usize) -> Option<Pose>,
        accuracy: &mut Accuracy,
    ) {
        // To a client that has just joined, everyone has just spawned.
        let has_settled = now.seconds >= 1.0;
        let second = frame.tick_rate() as usize;
        for (index, (player, marker)) in frame.players.all.iter().zip(&mut self.markers).enumerate()
        {
            let Some(marker) = marker.as_mut().filter(|_| index != own.index()) else { continue };
            let pawn = pawn_of(index);
            let shown = self.client.read(uid(index), pawn, now);
            let truth = player.pawn.filter(|_| player.is_scored && has_settled);
            match truth.zip(shown) {
                Some((truth, shown)) => marker.score(
                    truth.pose.location,
                    shown.location,
                    pawn.is_some(),
                    second,
                    accuracy,
                ),
                None => {
                    accuracy.unseen += u64::from(truth.is_some());
                    *marker = Marker::default();
                }
            }
        }
    }
}

impl Marker {
    fn score(
        &mut self,
        truth: [f64; 3],
        shown: [f64; 3],
        is_pawn: bool,
        second: usize,
        accuracy: &mut Accuracy,
    ) {
        let error = distance(truth, shown);
        let offset = [0, 1, 2].map(|axis| shown[axis] - truth[axis]);
        match self.last.replace((offset, is_pawn)) {
            Some((before, true)) if !is_pawn => {
                accuracy.jump_from_pawn.add(distance(before, offset));
                self.since_hand_over = Some(0);
            }
            Some((before, false)) if is_pawn => accuracy.jump_to_pawn.add(distance(before, offset)),
            _ => {}
        }
        if is_pawn {
            self.since_hand_over = None;
            self.predicted_path = Stretch::default();
            return accuracy.near.add(error);
        }
        accuracy.roughness.add(&mut self.predicted_path, shown);
        match self.since_hand_over {
            Some(frames) => accuracy.add_hand_over(frames, error),
            None => accuracy.far.add(error),
        }
        self.since_hand_over =
            self.since_hand_over.map(|frames| frames + 1).filter(|&frames| frames < second);
    }
}
