//! Streams of compact messages, across a link that does its worst.

use arbitrary::{Result, Unstructured};
use posewire::compact::{Receiver, Sender, Settings, Slot};
use posewire::generated::{CompactEntry, CompactFull, CompactLow, CompactSync};
use posewire::{Bits, NetVersion, Player, Reader};
use posewire_model::compact as model;

const SLOTS: usize = 20;
const VERSION: NetVersion = NetVersion::UE5_7;

struct Sent {
    bytes: Vec<u8>,
    bits: usize,
    /// By UID.
    truth: Vec<Player>,
}

/// The codec and the model, side by side.
struct Server {
    sender: Sender<SLOTS>,
    model: model::Sender,
    players: Vec<Player>,
    sent: Vec<Sent>,
}

#[derive(Default)]
struct Client {
    receiver: Receiver<SLOTS>,
    model: model::Receiver,
    /// The index of the last message taken.
    last: Option<usize>,
    /// How many were taken with none missing between them.
    run: usize,
    has_everyone: bool,
}

/// No player is ever placed wrongly, everyone is placed whenever the chapter promises it, and the
/// codec agrees with the model on every message sent and received.
pub fn compact_streams(data: &[u8]) {
    // Running out of choices only ends the stream.
    _ = play(&mut Unstructured::new(data));
}

fn play(choices: &mut Unstructured<'_>) -> Result<()> {
    let mut settings = Settings::default();
    settings.losses = *choices.choose(&[2, 2, 0, 1, 5, 15])?;
    settings.refresh = *choices.choose(&[25, 25, 1, 2, 7, 255])?;
    settings.first_number = *choices.choose(&[0, 120, 65_530, (1 << 31) - 9, u32::MAX - 9])?;
    let mut server = Server {
        sender: Sender::new(settings).unwrap(),
        model: model::Sender::new(settings.losses, settings.refresh, settings.first_number),
        players: Vec::new(),
        sent: Vec::new(),
    };
    let mut client = Client::default();
    while !choices.is_empty() {
        change(&mut server.players, choices)?;
        server.send();
        match choices.int_in_range(0..=31)? {
            0..6 => continue,
            // An outage, in which the first player walks on.
            6 => (0..*choices.choose(&[2, 3, 4, 16, 17, 255])?).for_each(|_| {
                server.players.iter_mut().take(1).for_each(|player| step(player, [90, -7, 0]));
                server.send();
            }),
            7..10 => client.take(&server, choices.choose_index(server.sent.len())?, settings),
            10 => client.take(&server, server.sent.len().saturating_sub(2), settings),
            11 => client.refuse(server.sent.last().unwrap(), choices)?,
            12 => client = Client::default(),
            13 => client.clone_and_feed(choices.arbitrary()?),
            _ => {}
        }
        client.take(&server, server.sent.len() - 1, settings);
    }
    Ok(())
}

fn step(player: &mut Player, by: [i32; 3]) {
    player.location = [0, 1, 2].map(|axis| player.location[axis].wrapping_add(by[axis]));
}

/// Players come, go, swap places in the list, walk and jump.
fn change(players: &mut Vec<Player>, choices: &mut Unstructured<'_>) -> Result<()> {
    for _ in 0..choices.int_in_range(0..=4)? {
        let index = choices.int_in_range(0..=players.len().saturating_sub(1))?;
        // There are few UIDs, so that players come back. Half of them are wide.
        let uid = choices.int_in_range(0..=31_u64)?.rotate_right(1);
        let is_new = players.iter().all(|player| player.uid != uid);
        match (choices.int_in_range(0..=15)?, players.len()) {
            (0..3, ..SLOTS) if is_new => players.push(Player { uid, ..Player::default() }),
            (_, 0) => {}
            (3, _) => _ = players.swap_remove(index),
            (4, _) if is_new => players[index].uid = uid,
            (5, _) => players[index].location = choices.arbitrary()?,
            (6, _) => players[index].location = [i32::MAX, i32::MIN, -1_000_000],
            _ => {
                let reach = 1_i32 << choices.int_in_range(0..=13_u32)?;
                let mut by = [0; 3];
                for component in by.iter_mut().take(choices.int_in_range(1..=3)?) {
                    *component = choices.int_in_range(-reach..=reach)?;
                }
                step(&mut players[index], by);
                players[index].yaw = choices.arbitrary()?;
            }
        }
    }
    Ok(())
}

impl Server {
    fn send(&mut self) {
        let mut buffer = [0; Sender::<SLOTS>::MOST_BYTES];
        // A send that fails must leave no trace, and the model is not told of it.
        assert!(self.sender.send(&self.players, VERSION, &mut buffer[..1]).is_err());
        let bits = self.sender.send(&self.players, VERSION, &mut buffer).unwrap();
        let players: Vec<_> = self.players.iter().copied().map(plain).collect();
        assert_eq!(message(bits), self.model.send(&players));
        let mut truth = self.players.clone();
        truth.sort_by_key(|player| player.uid);
        self.sent.push(Sent { bytes: bits.bytes().collect(), bits: bits.len(), truth });
    }
}

impl Client {
    fn take(&mut self, server: &Server, index: usize, settings: Settings) {
        let Sent { bytes, bits, truth } = &server.sent[index];
        let slots = self.feed(Bits::new(bytes, 0, *bits).unwrap());
        assert_eq!(slots.is_none(), self.last.is_some_and(|last| index <= last), "late");
        let Some(slots) = slots else { return };
        let held: Vec<_> = slots.into_iter().filter(|&slot| slot != model::Slot::Empty).collect();
        assert_eq!(held.len(), truth.len(), "each player is placed, or known not to be");
        let is_placed = |&&player: &&Player| held.contains(&model::Slot::Placed(plain(player)));
        let unplaced = held.iter().filter(|&&slot| slot == model::Slot::Unplaced).count();
        assert_eq!(
            truth.iter().filter(is_placed).count() + unplaced,
            held.len(),
            "a wrong position"
        );

        let missed = index - self.last.map_or(0, |last| last + 1);
        self.run = if missed == 0 { self.run + 1 } else { 1 };
        let had_everyone = self.has_everyone || self.last.is_none();
        let is_promised = had_everyone && missed <= usize::from(settings.losses)
            || self.run >= usize::from(settings.refresh);
        self.has_everyone = unplaced == 0;
        assert!(self.has_everyone || !is_promised, "a player is unplaced for too long");
        self.last = Some(index);
    }

    /// A message that is cut short is an error. The model never sees it.
    fn refuse(&mut self, sent: &Sent, choices: &mut Unstructured<'_>) -> Result<()> {
        let cut = Bits::new(&sent.bytes, 0, choices.choose_index(sent.bits)?).unwrap();
        assert!(self.receiver.receive(cut).is_err());
        Ok(())
    }

    /// Any bytes at all may be a message, so they go to a copy.
    fn clone_and_feed(&self, bytes: [u8; 12]) {
        let receiver = self.receiver.clone();
        let model = self.model.clone();
        let mut copy = Self { receiver, model, ..Self::default() };
        let mut reader = Reader::new(&bytes, VERSION);
        let bits = CompactSync::read(&mut reader).map_or(90, |_| reader.position());
        copy.feed(Bits::new(&bytes, 0, bits).unwrap());
    }

    /// The slots, if the message is taken.
    fn feed(&mut self, bits: Bits<'_>) -> Option<Vec<model::Slot>> {
        let plain_slot = |slot: &Slot| match *slot {
            Slot::Empty => model::Slot::Empty,
            Slot::Unplaced => model::Slot::Unplaced,
            Slot::Placed(player) => model::Slot::Placed(plain(player)),
        };
        let received = self.receiver.receive(bits).ok().flatten();
        let slots = received.map(|taken| taken.slots().iter().map(plain_slot).collect::<Vec<_>>());
        let message = message(bits).filter(|message| message.slots.len() <= SLOTS);
        assert_eq!(slots.as_deref(), message.and_then(|message| self.model.receive(&message)));
        slots
    }
}

fn plain(Player { uid, location, yaw }: Player) -> model::Player {
    model::Player { uid, location, yaw }
}

fn message(bits: Bits<'_>) -> Option<model::Message> {
    let entry = |CompactEntry { shape, low, full }| match (low, full) {
        (Some(CompactLow { x, y, z, yaw }), _) => model::Entry::Low { shape, low: [x, y, z], yaw },
        (_, Some(CompactFull { uid, location, yaw })) => {
            model::Entry::Full(model::Player { uid, location, yaw })
        }
        (None, None) => model::Entry::Empty,
    };
    let mut reader = Reader::new(bits, VERSION);
    let CompactSync { number, losses, slots } = CompactSync::read(&mut reader).ok()?;
    reader.finish().ok()?;
    Some(model::Message { number, losses, slots: slots.iter().map(entry).collect() })
}
