//! Traffic in the shape of a real game's, made by our own framer from the description of Lyra.
//!
//! A client joins and plays for a second. Half of the bits are exported paths, and the rest is
//! openings, movement, the properties of actors and subobjects, and calls.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use posewire::NetVersion;
use posewire_capture::CaptureWriter;
use posewire_properties::game::{Sender, Update};
use posewire_spec::run::{Program, Tape};
use posewire_spec::{Layout, Schema, Stream};
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value as Json, json};

pub const DESCRIPTION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/lyra-5.7.wire");

const VERSION: NetVersion = NetVersion::UE5_7;
const HERO: &str = "B_Hero_ShooterMannequin_C";
const STATE: &str = "LyraPlayerState";
const ABILITIES: &str = "LyraAbilitySystemComponent";
const PROPS: [&str; 5] =
    ["B_Rifle_C", "B_Pistol_C", "B_WeaponSpawner_C", "B_AbilitySpawner_C", "LyraTeamPublicInfo"];

const PLAYERS: u32 = 5;
const FIRST_ID: u32 = 1000;
const ACTORS: u32 = 35;
const PATHS_FOR_EACH: u32 = 11;
const FRAMES: u32 = 80;
const TICK: Duration = Duration::from_millis(10);
/// Each client joins this long after the one before.
const JOINING: Duration = Duration::from_millis(50);

/// One connection's datagrams, each with its time and whether the server sent it.
pub type Connection = Vec<(Duration, bool, Vec<u8>)>;

struct Game<'a> {
    schema: &'a Schema,
    sender: Sender<'a>,
    random: Pcg64,
}

/// The same connection for many clients, as a pcap file.
pub fn repeated(connection: &Connection, clients: u32) -> Vec<u8> {
    let server = SocketAddr::from(([10, 0, 0, 1], 7777));
    let mut all = Vec::new();
    for client in 0..clients {
        let address = SocketAddr::from((Ipv4Addr::from(0x0a01_0000 + client), 50000));
        for (time, from_server, bytes) in connection {
            let (from, to) = if *from_server { (server, address) } else { (address, server) };
            all.push((*time + JOINING * client, from, to, bytes));
        }
    }
    all.sort_by_key(|(time, ..)| *time);
    let mut file = CaptureWriter::new(Vec::new()).unwrap();
    for (time, from, to, bytes) in all {
        file.write(time, from, to, bytes).unwrap();
    }
    file.into_inner()
}

pub fn connection() -> Connection {
    let description = std::fs::read_to_string(DESCRIPTION).unwrap();
    let schema = &Schema::standard().with_files(&[("lyra-5.7.wire", &description)]).unwrap();
    let sender = Sender::new(schema, VERSION);
    let mut game = Game { schema, sender, random: Pcg64::seed_from_u64(1) };
    let mut connection: Connection = Vec::new();
    for tick in 0..ACTORS + FRAMES {
        match tick.checked_sub(ACTORS) {
            None => game.open(tick),
            Some(frame) => game.play(frame),
        }
        game.sender.flush();
        // A client that stands still sends little.
        let keeps_client = tick == 0 || tick % 20 == 14;
        let sent = game.sender.datagrams.drain(..);
        let kept = sent.filter(|(from_server, _)| *from_server || keeps_client);
        connection.extend(kept.map(|(from_server, bytes)| (TICK * tick, from_server, bytes)));
    }
    connection
}

fn channel(actor: u32) -> u32 {
    2 + actor
}

fn place(hero: u32, frame: u32) -> [f64; 3] {
    [2919.94 - 6.01 * f64::from(frame), 1122.85 * f64::from(hero) - 2000.0, -443.96]
}

/// A call may refer only to objects that exist.
fn about_a_hero(value: Json) -> Json {
    match value {
        Json::Object(object) if object.get("id").is_some_and(Json::is_string) => {
            json!({ "id": FIRST_ID })
        }
        Json::Object(object) => {
            object.into_iter().map(|(key, it)| (key, about_a_hero(it))).collect()
        }
        Json::Array(items) => items.into_iter().map(about_a_hero).collect(),
        other => other,
    }
}

impl Game<'_> {
    /// The heroes come first, and then their player states.
    fn open(&mut self, actor: u32) {
        for path in 0..PATHS_FOR_EACH {
            self.sender.object(&format!("/Game/Weapons/Rifle/Asset_{actor}_{path}"));
        }
        let class = match actor / PLAYERS {
            0 => HERO,
            1 => STATE,
            _ => PROPS[actor as usize % PROPS.len()],
        };
        let mut updates = vec![self.changes(class, 12)];
        if class == STATE {
            updates.push(self.of_subobject(actor, 0, ABILITIES, 8));
            updates.push(self.of_subobject(actor, 1, "LyraHealthSet", 4));
        }
        let id = u64::from(FIRST_ID + 2 * actor);
        self.sender.open(channel(actor), id, class, place(actor, 0), &updates);
    }

    fn play(&mut self, frame: u32) {
        for hero in (3 * frame..3 * frame + 3).map(|turn| turn % PLAYERS) {
            let movement = json!({
                "location": place(hero, frame),
                "rotation": [0, 5 * frame, 0],
                "velocity": [-600, 7, 0],
            });
            let mut update = self.changes(HERO, 2);
            update.properties.insert(0, ("ReplicatedMovement".into(), movement));
            self.sender.update(channel(hero), &[update]);
        }
        let state = PLAYERS + frame % PLAYERS;
        let updates = [
            self.of_subobject(state, 0, ABILITIES, 3),
            self.of_subobject(state, 1, "LyraHealthSet", 2),
        ];
        self.sender.update(channel(state), &updates);
    }

    fn of_subobject(&mut self, actor: u32, index: u32, class: &str, most: usize) -> Update {
        let id = u64::from(2000 + 10 * actor + 2 * index);
        Update { subobject: Some((id, class.to_owned())), ..self.changes(class, most) }
    }

    /// Random values for some properties that `AActor` lacks, and for one call or array if the
    /// class is a component that has any.
    fn changes(&mut self, class: &str, most: usize) -> Update {
        let class_of = |name| self.schema.class(name, VERSION.0).unwrap().unwrap();
        let inherited = class_of("Actor").properties;
        let class = class_of(class);
        let mut own = class.properties.clone();
        own.retain(|property| inherited.iter().all(|other| other.name != property.name));
        while own.len() > most {
            own.remove(self.random.next_u32() as usize % own.len());
        }
        let mut update = Update::default();
        for property in own {
            let layout = class.property_layout(property.handle).and_then(Result::ok);
            let value = layout.and_then(|layout| self.value(&layout));
            update.properties.extend(value.map(|value| (property.name, value)));
        }
        let mut fields = class.fields.iter().filter(|field| !field.name.starts_with("Server"));
        if class.name == ABILITIES
            && let Some(field) = fields.nth(self.random.next_u32() as usize % 20)
            && let Some(Ok(layout)) = class.field_layout(field.index)
        {
            let value = self.value(&layout).map(about_a_hero);
            update.fields.extend(value.map(|value| (field.name.clone(), value)));
        }
        update
    }

    /// One of a usual size, that an engine could send.
    fn value(&mut self, layout: &Layout) -> Option<Json> {
        let mut tries = (0..20).filter_map(|_| layout.sample_valid(&mut || self.random.next_u64()));
        let program = Program::new(layout);
        let is_usual = |value: &_| {
            let Ok(written) = layout.write(value) else { return false };
            let stream = Stream::new(&written.bytes, 0, Some(written.bits)).unwrap();
            written.bits < 300 && program.read(stream, &mut Tape::default()).handles_rise()
        };
        let value = tries.find(|value| is_usual(value) && layout.shows_exactly(value))?;
        Some(layout.clone().showing_private().show(&value))
    }
}
