//! The generated layouts that the capture crate reads and writes.
//!
//! What they read is compared by field name, through serde. Their values borrow from bits, so a
//! value to write is first read from the interpreter's bits for it.

use posewire::generated::*;
use posewire::runtime::{Sink, Source};
use posewire::{Bits, Error, NetVersion, Reader, Writer};
use posewire_spec::Layout;
use serde::Serialize;
use serde_json::{Value as Json, json};

/// Whether a type is one of these, which can only be given values that have bits.
pub fn has(layout: &Layout) -> bool {
    read(&mut Reader::new(&[], NetVersion(0)), layout).is_some()
}

pub(super) fn read(reader: &mut Reader<'_>, layout: &Layout) -> Option<Result<Json, Error>> {
    Transfer { from: reader, to: None }.by_name(layout)
}

pub(super) fn write(
    writer: &mut Writer<'_>,
    layout: &Layout,
    json: &Json,
) -> Option<Result<(), Error>> {
    let encoded = layout.write(&layout.from_wire_json(json).ok()?).ok()?;
    let bits = Bits::new(&encoded.bytes, 0, encoded.bits)?;
    let mut reader = Reader::new(bits, NetVersion(layout.net_version()));
    let written = Transfer { from: &mut reader, to: Some(writer) }.by_name(layout)?;
    Some(written.map(drop))
}

/// Reads a value, and writes it again if there is a writer.
struct Transfer<'a, 'read, 'write> {
    from: &'a mut Reader<'read>,
    to: Option<&'a mut Writer<'write>>,
}

impl<'read> Transfer<'_, 'read, '_> {
    fn by_name(self, layout: &Layout) -> Option<Result<Json, Error>> {
        let (name, arguments) = layout.declared().filter(|_| layout.is_standard())?;
        Some(match (name, &arguments[..]) {
            ("FName", []) => self.json(read_f_name, write_f_name),
            ("SpelledName", []) => self.json(read_spelled_name, write_spelled_name),
            ("ObjectHead", &[exporting]) => self.json(
                |r| read_object_head(r, exporting as u8),
                |w, head| write_object_head(w, head, exporting as u8),
            ),
            ("ObjectPath", &[has_checksum]) => self.json(
                |r| read_object_path(r, has_checksum as u8),
                |w, path| write_object_path(w, path, has_checksum as u8),
            ),
            ("Prefix", &[magic_bits, session_ids]) => self.json(
                |r| read_prefix(r, magic_bits as u8, session_ids as u8),
                |w, prefix| write_prefix(w, prefix, magic_bits as u8, session_ids as u8),
            ),
            ("HandshakeStart", []) => self.json(read_handshake_start, write_handshake_start),
            ("PacketHeader", &[from_server]) => self.json(
                |r| read_packet_header(r, from_server as u8),
                |w, header| write_packet_header(w, header, from_server as u8),
            ),
            ("BunchHeader", &[max_packet]) => self.json(
                |r| read_bunch_header(r, max_packet as u16),
                |w, header| write_bunch_header(w, header, max_packet as u16),
            ),
            ("CompactSync", []) => self.json(read_compact_sync, write_compact_sync),
            ("CompactEntry", []) => self.json(read_compact_entry, write_compact_entry),
            ("CompactFull", []) => self.json(read_compact_full, write_compact_full),
            ("CompactLow", &[shape]) => self.json(
                |r| read_compact_low(r, shape as u8),
                |w, low| write_compact_low(w, low, shape as u8),
            ),
            ("Hello", []) => self.json(read_hello, write_hello),
            ("ExportsHeader", []) => self.json(read_exports_header, write_exports_header),
            ("MappedIds", []) => self.json(read_mapped_ids, write_mapped_ids),
            ("SpawnVector", []) => {
                self.value(read_spawn_vector, write_spawn_vector).map(spawn_vector_json)
            }
            ("Spawn", []) => self.value(read_spawn, write_spawn).map(spawn_json),
            ("BlockHeader", []) => self.json(read_block_header, write_block_header),
            _ => return None,
        })
    }

    fn json<T: Copy + Serialize>(
        self,
        read: impl FnOnce(&mut Source<'read>) -> Result<T, Error>,
        write: impl Fn(&mut Sink<'_>, T) -> Result<(), Error>,
    ) -> Result<Json, Error> {
        self.value(read, write).map(|value| json!(value))
    }

    fn value<T: Copy>(
        self,
        read: impl FnOnce(&mut Source<'read>) -> Result<T, Error>,
        write: impl Fn(&mut Sink<'_>, T) -> Result<(), Error>,
    ) -> Result<T, Error> {
        let value = self.from.read(read)?;
        if let Some(writer) = self.to {
            writer.write(|w| write(w, value))?;
        }
        Ok(value)
    }
}

/// These floats may be NaN, which JSON has no number for, so they go as their bits.
fn spawn_vector_json(vector: SpawnVector) -> Json {
    json!({
        "packed": vector.packed,
        "singles": vector.singles.map(|xyz| xyz.map(|real| format!("0x{:08x}", real.to_bits()))),
        "doubles": vector.doubles.map(|xyz| xyz.map(|real| format!("0x{:016x}", real.to_bits()))),
    })
}

fn spawn_json(spawn: Spawn) -> Json {
    json!({
        "location": spawn_vector_json(spawn.location),
        "rotation": spawn.rotation,
        "scale": spawn_vector_json(spawn.scale),
        "velocity": spawn_vector_json(spawn.velocity),
    })
}

#[cfg(test)]
mod tests {
    use posewire_spec::Schema;

    use super::*;

    fn swapped(header: PacketHeader<'_>) -> PacketHeader<'_> {
        PacketHeader { acked: header.sequence, sequence: header.acked, ..header }
    }

    /// Such a codec writes back the very bits that it read, so only the names can give it away.
    #[test]
    fn two_fields_that_are_swapped_both_ways_are_seen() {
        let version = NetVersion::UE5_7;
        let layout = Schema::standard().layout("PacketHeader(1)", version.0).unwrap();
        let header =
            json!({ "acked": 700, "sequence": 9, "history": [7], "has_frame_time": false });
        let value = layout.from_wire_json(&header).unwrap();
        let encoded = layout.write(&value).unwrap();
        let bits = Bits::new(&encoded.bytes, 0, encoded.bits).unwrap();

        let right = read(&mut Reader::new(bits, version), &layout).unwrap().unwrap();
        assert_eq!(layout.from_wire_json(&right).unwrap(), value);

        let mut buffer = [0; 16];
        let mut writer = Writer::new(&mut buffer, version);
        let transfer = Transfer { from: &mut Reader::new(bits, version), to: Some(&mut writer) };
        let wrong = transfer.json(
            |r| read_packet_header(r, 1).map(swapped),
            |w, header| write_packet_header(w, swapped(header), 1),
        );
        assert_eq!(writer.finish(), bits);
        assert_ne!(layout.from_wire_json(&wrong.unwrap()).unwrap(), value);
    }
}
