//! The compact message against the sync message, for the same 100 players.

use std::hint::black_box;
use std::time::Instant;

use posewire::compact::{Receiver, Sender};
use posewire::{NetVersion, Player};
use rand::{Rng, SeedableRng};

use crate::race::{PARTS, Race, Ratio};

const MESSAGES: usize = 2000;
const PLAYERS: usize = 100;
const VERSION: NetVersion = NetVersion::UE5_7;

/// Players on a 4 km map, who change pace at random, so that no shape can be foreseen. Each
/// teleports about once a minute.
fn workload() -> Vec<Vec<Player>> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut players =
        Vec::from_iter((0..PLAYERS as u64).map(|uid| Player { uid, ..Player::default() }));
    let mut next = |number: usize| {
        for player in &mut players {
            if number == 0 || random.random_ratio(1, 300) {
                player.location =
                    [200_000, 200_000, 2_000].map(|far| random.random_range(-far..=far));
            }
            let pace = [0, 60, 150, 400][random.random_range(0..4)];
            let climb = if random.random_ratio(1, 4) { 90 } else { 0 };
            for (component, reach) in player.location.iter_mut().zip([pace, pace, climb]) {
                *component += random.random_range(-reach..=reach);
            }
            player.yaw = random.random();
        }
        players.clone()
    };
    (0..MESSAGES).map(&mut next).collect()
}

pub fn race() {
    let ratio = Ratio { name: "compact-sync".to_owned(), peer: "decode, Sync", ours: "receive" };
    let Some(race) = Race::of([ratio]) else { return };
    let messages = workload();
    let mut sender = Sender::<PLAYERS>::default();
    let mut receiver = Receiver::<PLAYERS>::default();
    let mut buffer = [0; Sender::<PLAYERS>::MOST_BYTES];
    let mut syncs = Vec::new();
    let mut compacts = Vec::new();
    let mut receivers = Vec::new();
    for (index, players) in messages.iter().enumerate() {
        if index % (MESSAGES / PARTS) == 0 {
            receivers.push(receiver.clone());
        }
        syncs
            .push(Vec::from_iter(posewire::encode(players, VERSION, &mut buffer).unwrap().bytes()));
        let compact = Vec::from_iter(sender.send(players, VERSION, &mut buffer).unwrap().bytes());
        let received = receiver.receive(&compact[..]).unwrap().unwrap();
        assert!(received.players().eq(players.iter().copied()), "the receiver disagrees");
        compacts.push(compact);
    }

    // Bound again so that it is dropped before the inputs that it borrows.
    let mut race = race;
    let mut slots: [Player; PLAYERS] = [Player::default(); PLAYERS];
    race.enter("decode, Sync", &syncs, move |bytes| {
        posewire::decode_into(&bytes[..], black_box(VERSION), black_box(&mut slots)).unwrap().len()
    });
    race.enter_timed("receive", |part| {
        // Each part starts from the state that the messages before it left.
        let mut receiver = receivers[part].clone();
        let part = compacts.chunks(MESSAGES / PARTS).nth(part).unwrap();
        let start = Instant::now();
        for bytes in part {
            black_box(receiver.receive(black_box(&bytes[..])).unwrap().unwrap().slots());
        }
        start.elapsed().as_nanos() as f64 / part.len() as f64
    });
    race.enter("send", &messages, move |players| {
        sender.send(players, VERSION, black_box(&mut buffer)).unwrap().len()
    });
    race.run("Compact messages of 100 players, ns a player", PLAYERS);
}
