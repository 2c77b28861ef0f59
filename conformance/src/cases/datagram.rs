//! Writes a server's datagram from a short description of each bunch.
//!
//! A bunch is words: its flags, `#` and its reliable sequence, `@` and its channel if that is not 2,
//! `=` and its payload in hex, and `+` and any further bits of it.

use posewire_spec::Precision;
use serde_json::{Value as Json, json};

use crate::operations::Types;
use crate::operations::bits::BitString;

/// The index of the name `Actor`.
const ACTOR_CHANNEL: u32 = 102;

/// One bunch, in words.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    pub fn has(self, flag: &str) -> bool {
        self.0.split(' ').any(|word| word == flag)
    }

    pub fn channel(self) -> u32 {
        self.after('@').and_then(|index| index.parse().ok()).unwrap_or(2)
    }

    pub fn hex(self) -> &'a str {
        self.after('=').unwrap_or_default()
    }

    fn after(self, mark: char) -> Option<&'a str> {
        self.0.split(' ').find_map(|word| word.strip_prefix(mark))
    }

    fn payload(self) -> Option<Vec<bool>> {
        let bytes = hex::decode(self.hex()).ok()?;
        let mut bits = BitString::new(&bytes, 8 * bytes.len()).0;
        bits.extend(self.after('+').unwrap_or_default().chars().map(|digit| digit == '1'));
        Some(bits)
    }

    fn header(self, length: usize) -> Json {
        let sequence: Option<u16> = self.after('#').and_then(|number| number.parse().ok());
        let is_named = sequence.is_some() || self.has("open");
        let mut header = json!({
            "channel": self.channel(),
            "reliable": sequence.is_some(),
            "sequence": sequence,
            "name": is_named.then(|| json!({ "index": ACTOR_CHANNEL })),
            "close_reason": self.has("close").then_some(0),
            "partial": (["first", "partial", "side_data", "last"].iter().any(|flag| self.has(flag))),
            "length": length,
        });
        for flag in ["open", "has_exports", "first", "side_data", "last"] {
            header[flag] = self.has(flag).into();
        }
        header
    }
}

/// The layout of a packet.
#[derive(Clone, Copy)]
pub struct Profile {
    pub net_version: u32,
    pub session_ids: bool,
}

impl Profile {
    /// The packet's bytes in hex, unless the layout cannot say what the words do.
    pub fn datagram(self, sequence: u16, bunches: &[&str], types: &Types) -> Option<String> {
        let write = |ty: &str, value: Json| {
            let layout = types.layout(ty, self.net_version).ok()?;
            let value = layout.quantize(&value, Precision::Double).ok()?.value;
            let written = layout.write(&value).ok()?;
            Some(BitString::new(&written.bytes, written.bits).0)
        };
        let id = self.session_ids.then_some(0);
        let prefix = format!("Prefix(0,{})", u8::from(self.session_ids));
        let header =
            json!({ "acked": 0, "sequence": sequence, "history": [0], "jitter_clock": 1023 });
        let mut bits = write(&prefix, json!({ "session": id, "client": id }))?;
        bits.extend(write("PacketHeader(1)", header)?);
        for bunch in bunches.iter().copied().map(Words) {
            let payload = if bunch.has("has_exports") {
                write("ExportsHeader", json!(0))?
            } else {
                bunch.payload()?
            };
            bits.extend(write("BunchHeader(1024)", bunch.header(payload.len()))?);
            bits.extend(payload);
        }
        bits.extend([true, true]);
        Some(BitString(bits).hex(0, false))
    }
}
