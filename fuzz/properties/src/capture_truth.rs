//! Whatever befalls a match and its capture, a record is true or is marked as a guess, and what is
//! missing is counted in a note.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::Duration;

use arbitrary::{Result, Unstructured};
use posewire::{Movement, MovementSettings, NetVersion, PackedVector};
use posewire_capture::{
    Datagram, Decoder, Event, Framer, Framing, Options, Packet, Record, Summary,
};

const CHANNELS: [u32; 2] = [2, 3];
const CLASSES: [&str; 3] = ["Hero_C", "Rocket_C", "Crate_C"];
const TICK: Duration = Duration::from_millis(50);
const START: Duration = Duration::from_secs(1_700_000_000);
/// Every location is this far out, so that its bits are plainly a movement.
const FAR: i64 = 100_000;

/// One movement that the server sent. Its `x` is its place among all.
struct Update {
    actor: u64,
    class: &'static str,
    has_arrived: bool,
    /// The capture has an earlier packet of its session, so it can tell if this one is missing.
    is_in_view: bool,
}

#[derive(Default)]
struct World {
    now: Duration,
    updates: Vec<Update>,
    next_actor: u64,
    /// When the capture saw each datagram, and whether it was the server's.
    captured: Vec<(Duration, bool, Vec<u8>)>,
}

/// A run of ticks in which something goes wrong.
#[derive(Default)]
struct Spell(u8);

impl Spell {
    fn holds(&mut self, data: &mut Unstructured<'_>) -> Result<bool> {
        if self.0 == 0 && data.int_in_range(0..=11)? == 11 {
            self.0 = *data.choose(&[1, 1, 1, 2, 3, 25])?;
        }
        let holds = self.0 > 0;
        self.0 = self.0.saturating_sub(1);
        Ok(holds)
    }
}

/// Under any mix of loss, gaps in the capture, doubling, delay, reuse of channels, reconnection and
/// steps of the clock.
pub fn true_records(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let version = *data.choose(&[NetVersion::UE4_27, NetVersion::UE5_4, NetVersion::UE5_7])?;
        let skew = *data.choose(&[None, None, Some(1), Some(5_000)])?;
        let is_translated = data.int_in_range(0..=3)? == 3;
        let clock_step = (data.int_in_range(0..=400)?, *data.choose(&[0, 2, 3_600])?);
        let mut world = World { next_actor: 10, ..World::default() };
        for session in 0..data.int_in_range(1..=3)? {
            // The server's sequences overlap. If the client's did too, nothing would tell them apart.
            let server = data.int_in_range(16_350..=16_400)?;
            world.play(Framer::new(Framing::new(version), server, 5_000 * session), &mut data)?;
            world.now += Duration::from_secs(*data.choose(&[2, 120])?);
        }
        let (records, summary) = decode(world.datagrams(skew, is_translated, clock_step));
        world.check(&records, &summary);
        Ok(())
    };
    let _ = run(Unstructured::new(data));
}

impl World {
    fn play(&mut self, mut framer: Framer, data: &mut Unstructured<'_>) -> Result<()> {
        let round_trip = Duration::from_millis(*data.choose(&[20, 620, 2_020])?);
        let misses_start = data.int_in_range(0..=3)? == 3;
        for (from_server, bytes) in framer.connect().expect("a known version") {
            self.captured.extend((!misses_start).then_some((self.now, from_server, bytes)));
        }
        let mut actors = BTreeMap::new();
        let mut lost: Vec<Packet> = Vec::new();
        let mut is_in_view = false;
        let [mut outage, mut blindness, mut lost_acks] = <[Spell; 3]>::default();
        let ticks = data.int_in_range(8..=60)?;
        for tick in 0..ticks {
            self.now += TICK;
            // A capture cannot know what it missed after its last packet.
            let is_last = tick + 3 >= ticks;
            let arrives = !outage.holds(data)? || is_last;
            let is_captured = !blindness.holds(data)? || is_last;
            if arrives {
                lost.drain(..).for_each(|packet| framer.resend(&packet));
            }
            let channel = *data.choose(&CHANNELS)?;
            // The engine gives a channel to another actor only once its close has arrived.
            if !actors.contains_key(&channel) || arrives && data.int_in_range(0..=5)? == 5 {
                if actors.contains_key(&channel) {
                    framer.close(channel, 0).expect("it fits");
                }
                self.next_actor += 2;
                let class = *data.choose(&CLASSES)?;
                framer.open(channel, self.next_actor, class).expect("it fits");
                actors.insert(channel, (self.next_actor, class));
            }
            let mut movement = Movement::default();
            movement.location = PackedVector::Scaled([FAR + self.updates.len() as i64, FAR, 9_000]);
            framer.movement(channel, &movement, MovementSettings::default()).expect("it fits");
            let (actor, class) = actors[&channel];
            self.updates.push(Update { actor, class, has_arrived: arrives, is_in_view });
            for packet in framer.flush().expect("it fits") {
                if is_captured {
                    self.capture(self.now, true, packet.bytes.clone(), data)?;
                }
                if arrives {
                    framer.arrive(&packet);
                } else {
                    lost.push(packet);
                }
            }
            is_in_view |= is_captured;
            let ack = framer.acknowledge().expect("it fits");
            if arrives && is_captured && !lost_acks.holds(data)? {
                self.capture(self.now + round_trip, false, ack, data)?;
            }
        }
        Ok(())
    }

    fn capture(
        &mut self,
        time: Duration,
        from_server: bool,
        bytes: Vec<u8>,
        data: &mut Unstructured<'_>,
    ) -> Result<()> {
        for _ in 0..*data.choose(&[1, 1, 1, 1, 1, 2])? {
            let delay = *data.choose(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 60, 170, 900])?;
            self.captured.push((time + Duration::from_millis(delay), from_server, bytes.clone()));
        }
        Ok(())
    }

    /// The capture as its file has it: perhaps merged with a second whose clock is `skew`
    /// milliseconds behind, perhaps also after address translation, and with the clock set back.
    fn datagrams(
        &self,
        skew: Option<u64>,
        is_translated: bool,
        (steps_at, step_seconds): (u64, u64),
    ) -> Vec<Datagram> {
        let mut captured = self.captured.clone();
        for skew in skew.map(Duration::from_millis).into_iter() {
            let second = self.captured.iter().cloned();
            captured
                .extend(second.map(|(time, from_server, bytes)| (time + skew, from_server, bytes)));
        }
        captured.sort_by_key(|(time, ..)| *time);
        let client: SocketAddr = ([10, 0, 0, 2], 50_000).into();
        let servers: [SocketAddr; 2] =
            [([10, 0, 0, 1], 7777).into(), ([172, 17, 0, 2], 7777).into()];
        let mut datagrams = Vec::new();
        for (time, from_server, bytes) in captured {
            for &server in &servers[..1 + usize::from(is_translated)] {
                let number = datagrams.len() as u64 + 1;
                let step = Duration::from_secs(if number > steps_at { step_seconds } else { 0 });
                let (from, to) = if from_server { (server, client) } else { (client, server) };
                datagrams.push(Datagram::new(
                    number,
                    Some(START + time - step),
                    from,
                    to,
                    bytes.clone(),
                ));
            }
        }
        datagrams
    }

    fn check(&self, records: &[Record], summary: &Summary) {
        let mut seen = BTreeSet::new();
        let mut undelivered = 0;
        for record in records {
            let Event::Movement { movement, .. } = &record.event else { continue };
            let index = match movement.location {
                PackedVector::Scaled([x, FAR, 9_000]) => (x - FAR) as usize,
                _ if record.guessed => continue,
                _ => panic!("invented: {record:?}"),
            };
            assert!(seen.insert(index), "given twice: {record:?}");
            let update = &self.updates[index];
            if !record.guessed {
                assert_eq!(record.actor, Some(update.actor), "{record:?}");
                assert!(record.class.as_deref().is_none_or(|it| it == update.class), "{record:?}");
                undelivered += u64::from(!update.has_arrived);
            }
        }
        let notes = summary.notes();
        assert!(undelivered <= noted(&notes, &["no acknowledgement"]), "{undelivered}: {notes:#?}");
        let is_absent =
            |(index, update): &(usize, &Update)| update.is_in_view && !seen.contains(index);
        let absent = self.updates.iter().enumerate().filter(is_absent).count() as u64;
        let kinds = ["missing from the capture", "says never arrived", "not read", "no sign"];
        assert!(absent <= noted(&notes, &kinds), "{absent} absent: {notes:#?}");
    }
}

/// The sum of the counts in the notes that have one of these phrases.
fn noted(notes: &[String], phrases: &[&str]) -> u64 {
    let count = |note: &String| {
        let after = note.strip_prefix("not read, ").or(note.split(": ").nth(1))?;
        after.split([' ', '.']).next()?.parse::<u64>().ok()
    };
    notes.iter().filter(|note| phrases.iter().any(|it| note.contains(it))).filter_map(count).sum()
}

fn decode(datagrams: Vec<Datagram>) -> (Vec<Record>, Summary) {
    let mut decoder = Decoder::new(Options::default()).expect("the defaults");
    datagrams.into_iter().for_each(|datagram| decoder.push(datagram));
    decoder.finish();
    (decoder.records().collect(), decoder.summary())
}
