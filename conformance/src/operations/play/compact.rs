//! Plays a stream of compact messages: with the codec, or with the model and the interpreter.

use posewire::compact::{self as codec, MOST_SLOTS};
use posewire::{Bits, NetVersion};
use posewire_model::compact::{self as model, Entry, Message, Player, Slot};
use posewire_spec::{Layout, Stream};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::check::Own;
use crate::operations::types::Types;

/// The layout is the same at every version, and this one saturates no location.
const VERSION: NetVersion = NetVersion::UE5_7;

#[derive(Deserialize)]
struct SendRequest {
    losses: u8,
    refresh: u8,
    first_number: u32,
    messages: Vec<Vec<Json>>,
}

#[derive(Deserialize)]
struct ReceiveRequest {
    messages: Vec<Sent>,
}

#[derive(Deserialize)]
struct Sent {
    hex: String,
    bits: usize,
}

enum Outcome {
    Faulty,
    Late,
    Taken(Vec<Slot>),
}

pub fn send(input: &Json, own: Own, types: &Types) -> Result<Json, String> {
    let request = SendRequest::deserialize(input).map_err(|error| error.to_string())?;
    let mut settings = codec::Settings::default();
    settings.losses = request.losses;
    settings.refresh = request.refresh;
    settings.first_number = request.first_number;
    let mut by_codec = codec::Sender::new(settings).map_err(|error| error.to_string())?;
    let mut by_model = model::Sender::new(request.losses, request.refresh, request.first_number);
    let layout = types.layout("CompactSync", VERSION.0)?;
    let mut sent = Vec::new();
    for players in &request.messages {
        let players: Option<Vec<Player>> = players.iter().map(player_of).collect();
        let players = players.ok_or("a player needs a uid, a location and a yaw")?;
        let message = match own {
            Own::Codec => send_by_codec(&mut by_codec, &players),
            Own::Interpreter => by_model.send(&players).and_then(|m| written(&m, &layout)),
        };
        sent.push(message.unwrap_or_else(|| json!("refused")));
    }
    Ok(json!({ "sent": sent }))
}

pub fn receive(input: &Json, own: Own, types: &Types) -> Result<Json, String> {
    let request = ReceiveRequest::deserialize(input).map_err(|error| error.to_string())?;
    let mut by_codec = codec::Receiver::default();
    let mut by_model = model::Receiver::default();
    let layout = types.layout("CompactSync", VERSION.0)?;
    let mut received = Vec::new();
    for Sent { hex, bits } in &request.messages {
        let bytes = hex::decode(hex).map_err(|error| error.to_string())?;
        let stream = Stream::new(&bytes, 0, Some(*bits)).ok_or("there are too few bytes")?;
        let outcome = match own {
            Own::Codec => receive_by_codec(&mut by_codec, posewire_bridge::codec::bits_of(stream)),
            Own::Interpreter => match read(stream, &layout).map(|m| by_model.receive(&m)) {
                None => Outcome::Faulty,
                Some(None) => Outcome::Late,
                Some(Some(slots)) => Outcome::Taken(slots.to_vec()),
            },
        };
        received.push(outcome.to_json());
    }
    Ok(json!({ "received": received }))
}

fn send_by_codec(sender: &mut codec::Sender<MOST_SLOTS>, players: &[Player]) -> Option<Json> {
    let convert = |&Player { uid, location, yaw }| posewire::Player { uid, location, yaw };
    let players: Vec<posewire::Player> = players.iter().map(convert).collect();
    let mut buffer = vec![0; codec::Sender::<MOST_SLOTS>::MOST_BYTES];
    let bits = sender.send(&players, VERSION, &mut buffer).ok()?;
    Some(json!({ "hex": format!("{bits:x}"), "bits": bits.len() }))
}

fn receive_by_codec(receiver: &mut codec::Receiver<MOST_SLOTS>, bits: Bits<'_>) -> Outcome {
    let convert = |slot: &codec::Slot| match *slot {
        codec::Slot::Empty => Slot::Empty,
        codec::Slot::Unplaced => Slot::Unplaced,
        codec::Slot::Placed(posewire::Player { uid, location, yaw }) => {
            Slot::Placed(Player { uid, location, yaw })
        }
    };
    match receiver.receive(bits) {
        Err(_) => Outcome::Faulty,
        Ok(None) => Outcome::Late,
        Ok(Some(received)) => Outcome::Taken(received.slots().iter().map(convert).collect()),
    }
}

/// A message's `hex` and `bits`, by the interpreter.
pub fn written(message: &Message, layout: &Layout) -> Option<Json> {
    let entry = |entry: &Entry| match *entry {
        Entry::Empty => json!({ "shape": 15 }),
        Entry::Full(player) => json!({ "shape": 14, "full": player_json(player) }),
        Entry::Low { shape, low: [x, y, z], yaw } => {
            json!({ "shape": shape, "low": { "x": x, "y": y, "z": z, "yaw": yaw } })
        }
    };
    let slots: Json = message.slots.iter().map(entry).collect();
    let json = json!({ "number": message.number, "losses": message.losses, "slots": slots });
    let encoded = layout.write(&layout.from_wire_json(&json).ok()?).ok()?;
    Some(json!({ "hex": hex::encode(&encoded.bytes), "bits": encoded.bits }))
}

/// A message, by the interpreter, unless it has a fault.
pub fn read(stream: Stream<'_>, layout: &Layout) -> Option<Message> {
    let entry = |entry: &Json| {
        if let Some(full) = entry.get("full") {
            return player_of(full).map(Entry::Full);
        }
        let Some(low) = entry.get("low") else { return Some(Entry::Empty) };
        let shape = field(entry, "shape")?;
        let yaw = field(low, "yaw")?;
        Some(Entry::Low { shape, low: [field(low, "x")?, field(low, "y")?, field(low, "z")?], yaw })
    };
    let json = layout.to_wire_json(&layout.read(stream).ok()?.value);
    let slots = json["slots"].as_array()?.iter().map(entry).collect::<Option<_>>()?;
    Some(Message { number: field(&json, "number")?, losses: field(&json, "losses")?, slots })
}

fn field<'a, T: Deserialize<'a>>(json: &'a Json, name: &str) -> Option<T> {
    T::deserialize(json.get(name)?).ok()
}

fn player_of(json: &Json) -> Option<Player> {
    let uid = field::<&str>(json, "uid")?.parse().ok()?;
    Some(Player { uid, location: field(json, "location")?, yaw: field(json, "yaw")? })
}

pub fn player_json(Player { uid, location, yaw }: Player) -> Json {
    json!({ "uid": uid.to_string(), "location": location, "yaw": yaw })
}

impl Outcome {
    fn to_json(&self) -> Json {
        let slots = match self {
            Self::Faulty => return json!("faulty"),
            Self::Late => return json!("late"),
            Self::Taken(slots) => slots,
        };
        let mut players = Vec::new();
        let mut unplaced = Vec::new();
        for (index, slot) in slots.iter().enumerate() {
            match *slot {
                Slot::Empty => {}
                Slot::Unplaced => unplaced.push(index),
                Slot::Placed(player) => players.push(player_json(player)),
            }
        }
        json!({ "players": players, "unplaced": unplaced })
    }
}
