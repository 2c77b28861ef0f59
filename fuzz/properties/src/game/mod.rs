//! Random classes with random values go through the framer, and the decoder gives them back.

mod random;
mod sender;

use std::sync::Arc;

use arbitrary::{Result, Unstructured};
use posewire::NetVersion;
use posewire_capture::{Datagram, Decoder, Event, Options, Record};
use posewire_spec::Schema;
use serde_json::Value as Json;

use crate::capture::ends;
use random::{Class, Maker, flattened};
pub use sender::{Sender, Update};

const VERSIONS: [NetVersion; 3] = [NetVersion::UE4_27, NetVersion::UE5_4, NetVersion::UE5_7];
const CHANNEL: u32 = 4;
const ACTOR: u64 = 20;
const COMPONENT: u64 = 22;

/// Whether the server sent it, its subobject, its name and its value.
type Told = (bool, Option<u64>, String, Json);

/// Every property, call and array change comes back once, in order, and not as a guess.
pub fn game_classes(data: &[u8]) {
    let _ = round_trip(&mut Maker::new(&mut Unstructured::new(data)));
}

fn round_trip(maker: &mut Maker<'_, '_>) -> Result<()> {
    let version = *maker.data.choose(&VERSIONS)?;
    let base = maker.class(&engine_class("Actor"))?;
    let actor = maker.class(&base)?;
    let component = maker.class(&engine_class("ActorComponent"))?;
    let schema = Schema::standard().with_files(&[("game.wire", &maker.text)]);
    let schema = Arc::new(schema.unwrap_or_else(|error| panic!("{error}")));

    let mut sender = Sender::new(&schema, version);
    let mut told = Vec::new();
    for frame in 0..maker.data.int_in_range(1..=3)? {
        for from_server in [true, false] {
            let subobject = Some((COMPONENT, component.name.clone()));
            let updates = [
                update(maker, &actor, from_server)?,
                Update { subobject, ..update(maker, &component, from_server)? },
            ];
            told.extend(updates.iter().flat_map(|update| tellings(update, from_server)));
            match (from_server, frame) {
                (true, 0) => sender.open(CHANNEL, ACTOR, &actor.name, [1.0, 2.0, 3.0], &updates),
                (true, _) => sender.update(CHANNEL, &updates),
                (false, _) => sender.call(CHANNEL, &updates),
            }
            sender.flush();
        }
    }

    let mut options = Options::default();
    options.schema = Some(schema.clone());
    options.version = Some(version);
    options.all = true;
    let mut decoder = Decoder::new(options).expect("a known version");
    for (number, (from_server, bytes)) in (1..).zip(sender.datagrams) {
        let (from, to) = ends(from_server);
        decoder.push(Datagram::new(number, None, from, to, bytes));
    }
    decoder.finish();
    let mut heard: Vec<Told> = decoder.records().filter_map(telling).collect();
    // Each direction keeps its own order.
    heard.sort_by_key(|telling| telling.0);
    told.sort_by_key(|telling| telling.0);
    assert_eq!(heard, told, "{}", maker.text);
    Ok(())
}

fn engine_class(name: &str) -> Class {
    Class { name: name.into(), properties: Vec::new(), fast_arrays: Vec::new(), calls: Vec::new() }
}

fn update(maker: &mut Maker<'_, '_>, class: &Class, from_server: bool) -> Result<Update> {
    let mut update = Update::default();
    for (name, ty) in flattened(&class.properties).into_iter().filter(|_| from_server) {
        if maker.data.arbitrary()? {
            update.properties.push((name, maker.changed(&ty)?));
        }
    }
    for (name, item) in class.fast_arrays.iter().filter(|_| from_server) {
        update.fields.push((name.clone(), maker.fast_array(item)?));
    }
    // A client's calls must fit one packet, so it makes only one on each object.
    let calls = class.calls.iter().filter(|(_, by_server, _)| *by_server == from_server);
    for (name, _, parameters) in calls.take(if from_server { usize::MAX } else { 1 }) {
        update.fields.push((name.clone(), maker.arguments(parameters)?));
    }
    Ok(update)
}

fn tellings(update: &Update, from_server: bool) -> impl Iterator<Item = Told> {
    let subobject = update.subobject.as_ref().map(|(id, _)| *id);
    let values = update.properties.iter().chain(&update.fields);
    values.map(move |(name, value)| (from_server, subobject, name.clone(), value.clone()))
}

fn telling(record: Record) -> Option<Told> {
    assert!(!record.guessed, "{record:?}");
    if matches!(record.event, Event::Open | Event::Control { .. }) {
        return None;
    }
    let (Some(name), Some(json)) = (&record.name, &record.json) else { panic!("{record:?}") };
    let subobject = record.subobject.as_ref().map(|subobject| subobject.id);
    Some((record.from_server, subobject, name.to_string(), serde_json::from_str(json).ok()?))
}
