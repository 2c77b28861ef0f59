//! A capture of every actor of a scenario, where `simulate` frames only pawns and the sync message.

use std::net::SocketAddr;
use std::time::Duration;

use posewire::{Bits, Movement, MovementSettings, NetVersion, PackedVector};
use posewire_capture::{CaptureWriter, Framer, Framing};
use posewire_model::graph::{CloseReason, Turn};
use posewire_sim::scenario::{Run, Scenario};

const VERSION: NetVersion = NetVersion::UE5_7;
const SETTINGS: MovementSettings =
    MovementSettings { location_scale: 100, angle_bits: 8, velocity_scale: 1 };

pub fn capture(scenario: &str) -> Vec<u8> {
    let scenario = Scenario::parse(scenario).unwrap();
    let mut run = Run::new(&scenario).unwrap();
    let mut file = CaptureWriter::new(Vec::new()).unwrap();
    let server: SocketAddr = "10.0.0.1:7777".parse().unwrap();
    let new_framer = |_| Framer::new(Framing::new(VERSION), 100, 200);
    let mut framers: Vec<Framer> = (0..scenario.connection_count()).map(new_framer).collect();
    for frame in 0..scenario.frames() {
        let turns = run.step().unwrap().turns.clone();
        for (turn, framer) in turns.iter().zip(&mut framers) {
            let mut datagrams = if frame == 0 { framer.connect().unwrap() } else { Vec::new() };
            queue(framer, turn, &run);
            for packet in framer.flush().unwrap() {
                framer.arrive(&packet);
                datagrams.push((true, packet.bytes));
            }
            datagrams.push((false, framer.acknowledge().unwrap()));

            let time = Duration::from_secs(frame.into()) / scenario.tick_rate();
            let client = SocketAddr::from(([10, 1, 0, turn.connection.0 as u8 + 1], 50_000));
            for (from_server, bytes) in datagrams {
                let (from, to) = if from_server { (server, client) } else { (client, server) };
                file.write(time, from, to, &bytes).unwrap();
            }
        }
    }
    file.into_inner()
}

/// An actor with a cull distance sends its movement, and any other a property of its own.
fn queue(framer: &mut Framer, turn: &Turn, run: &Run<'_>) {
    for sent in turn.sent.iter().filter(|sent| sent.bits > 0) {
        let actor = run.graph().world().actor(sent.actor).unwrap();
        let channel = 2 + sent.actor.0;
        if sent.opened {
            let class = &run.scenario().setup().classes[actor.class].name;
            framer.open(channel, 2 * u64::from(channel), class).unwrap();
        }
        if actor.settings().cull_distance > 0.0 {
            let mut movement = Movement::default();
            let location = run.location(sent.actor).unwrap();
            movement.location = PackedVector::quantize(location, 100, 30, VERSION).value;
            movement.velocity = PackedVector::quantize([1.0, 0.0, 0.0], 1, 24, VERSION).value;
            framer.movement(channel, &movement, SETTINGS).unwrap();
        } else {
            framer.properties(channel, &[(30, Bits::from(&[0xff; 6][..]))]).unwrap();
        }
    }
    for close in &turn.closed {
        framer.close(2 + close.actor.0, u8::from(close.reason == CloseReason::Dormant)).unwrap();
    }
}
