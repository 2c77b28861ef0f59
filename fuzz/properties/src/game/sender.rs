//! Writes a game's traffic from its description, with every bit inside a bunch from the schema.

use std::collections::HashMap;
use std::rc::Rc;

use posewire::{Bits, NetVersion};
use posewire_capture::{BitBuffer, Framer, Framing};
use posewire_spec::class::Class;
use posewire_spec::{Layout, Precision, Schema};
use serde_json::{Value as Json, json};

const LEVEL: &str = "PersistentLevel";

/// What one bunch says about one object. Values are in the shown form.
#[derive(Clone, Debug, Default)]
pub struct Update {
    /// The id and the class of a subobject, if it is not about the actor.
    pub subobject: Option<(u64, String)>,
    /// Each property's name and value.
    pub properties: Vec<(String, Json)>,
    /// The same for RPCs and fast arrays.
    pub fields: Vec<(String, Json)>,
}

/// Both ends of one connection. It panics on a value that its class cannot hold.
pub struct Sender<'a> {
    schema: &'a Schema,
    version: NetVersion,
    framer: Framer,
    /// The ids of the objects whose paths have been sent or are about to be.
    ids: HashMap<String, u64>,
    exports: Vec<Json>,
    /// The class on each channel.
    classes: HashMap<u32, String>,
    /// Each class and layout is worked out once.
    described: HashMap<String, Rc<Class>>,
    layouts: HashMap<String, Layout>,
    /// Each datagram so far, with whether the server sent it.
    pub datagrams: Vec<(bool, Vec<u8>)>,
}

impl<'a> Sender<'a> {
    /// A connection that has just been made.
    pub fn new(schema: &'a Schema, version: NetVersion) -> Self {
        let mut framer = Framer::new(Framing::new(version), 100, 9000);
        let datagrams = framer.connect().expect("a known version");
        Self {
            schema,
            version,
            framer,
            ids: Default::default(),
            exports: Default::default(),
            classes: Default::default(),
            described: Default::default(),
            layouts: Default::default(),
            datagrams,
        }
    }

    /// A reference to an asset or a class, whose path goes with the server's next bunch.
    pub fn object(&mut self, path: &str) -> Json {
        // Static objects have odd ids, and 1 is reserved.
        let next_id = 3 + 2 * self.ids.len() as u64;
        let id = *self.ids.entry(path.to_owned()).or_insert(next_id);
        if id == next_id {
            let mut export = json!({ "id": id, "outer": { "id": 0 }, "path": path });
            let class = self.schema.class(path.trim_start_matches("Default__"), self.version.0);
            if let Some(checksum) = class.and_then(|class| class.ok()?.checksum) {
                export["has_checksum"] = true.into();
                export["checksum"] = checksum.into();
            }
            self.exports.push(export);
        }
        json!({ "id": id })
    }

    /// Opens a channel for a spawned actor, whose id must be even.
    pub fn open(&mut self, channel: u32, actor: u64, class: &str, at: [f64; 3], first: &[Update]) {
        self.classes.insert(channel, class.to_owned());
        let opening = json!({
            "actor": { "id": actor },
            "archetype": self.object(&format!("Default__{class}")),
            "level": self.object(LEVEL),
            "spawn": { "location": { "packed": at }, "scale": {}, "velocity": {} },
        });
        let mut content = self.write("Opening", &opening);
        content.append(self.blocks(channel, true, first).bits());
        self.send(channel, true, &content);
    }

    /// A bunch from the server.
    pub fn update(&mut self, channel: u32, updates: &[Update]) {
        let content = self.blocks(channel, true, updates);
        self.send(channel, false, &content);
    }

    /// A packet from the client, with calls.
    pub fn call(&mut self, channel: u32, updates: &[Update]) {
        let content = self.blocks(channel, false, updates);
        let datagram = self.framer.client_bunch(channel, content.bits()).expect("it fits a packet");
        self.datagrams.push((false, datagram));
    }

    /// Closes a channel, as its actor is destroyed.
    pub fn close(&mut self, channel: u32) {
        self.framer.close(channel, 0).expect("a small bunch");
    }

    /// Ends the server's frame. The client acknowledges each packet.
    pub fn flush(&mut self) {
        for packet in self.framer.flush().expect("a known version") {
            self.framer.arrive(&packet);
            self.datagrams.push((true, packet.bytes));
            self.datagrams.push((false, self.framer.acknowledge().expect("a known version")));
        }
    }

    fn send(&mut self, channel: u32, opens: bool, content: &BitBuffer) {
        let exports = std::mem::take(&mut self.exports);
        let exports = (!exports.is_empty()).then(|| self.write("Exports", &exports.into()));
        self.framer.server_bunch(channel, opens, exports, content.bits()).expect("under 64 KiB");
    }

    fn blocks(&mut self, channel: u32, from_server: bool, updates: &[Update]) -> BitBuffer {
        let mut blocks = BitBuffer::default();
        for update in updates {
            let class = update.subobject.as_ref().map_or(&self.classes[&channel], |(_, it)| it);
            let work_out = || self.schema.class(class, self.version.0).expect(class).expect(class);
            let class = self.described.entry(class.clone()).or_insert_with(|| work_out().into());
            let class = class.clone();
            let mut block = json!({
                "has_properties": !update.properties.is_empty(),
                "body": self.body(&class, update).bits().to_string(),
            });
            if let Some((id, class)) = &update.subobject {
                block["subobject"] = json!({ "id": id });
                if from_server {
                    block["class"] = self.object(class);
                }
            }
            blocks.append(self.write(&format!("Block({})", u8::from(from_server)), &block).bits());
        }
        blocks
    }

    fn body(&mut self, class: &Class, update: &Update) -> BitBuffer {
        let mut body = BitBuffer::default();
        if !update.properties.is_empty() {
            let property = |(name, value): &(String, Json)| {
                let property = class.properties.iter().find(|it| it.name == *name).expect(name);
                json!({ "handle": property.handle, "value": { name: value } })
            };
            let list = update.properties.iter().map(property).collect();
            // The flag for per-property checksums, which no game sets.
            body.append(self.write("flag", &false.into()).bits());
            body.append(self.write(&format!("Properties<{}>", class.name), &list).bits());
        }
        for (name, value) in &update.fields {
            let index = class.fields.iter().find(|it| it.name == *name).expect(name).index;
            let payload = self.write(&format!("{}.{name}", class.name), value);
            let field = json!({ "index": index, "payload": payload.bits().to_string() });
            let count = class.field_count.expect("a whole description");
            body.append(self.write(&format!("Field({count})"), &field).bits());
        }
        body
    }

    fn write(&mut self, ty: &str, shown: &Json) -> BitBuffer {
        let work_out = || self.schema.layout(ty, self.version.0).expect(ty);
        let layout = self.layouts.entry(ty.to_owned()).or_insert_with(work_out);
        let value = layout.quantize(shown, Precision::Double).expect(ty).value;
        let encoded = layout.write(&value).expect(ty);
        Bits::new(&encoded.bytes, 0, encoded.bits).expect("its own length").into()
    }
}
