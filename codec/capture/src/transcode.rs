//! Lets the conformance runner reach the generated layouts, which are otherwise private.

use posewire::runtime::{Sink, Source};
use posewire::{Error, NetVersion, Reader};

use crate::bit_buffer::BitBuffer;
use crate::generated::*;

/// Reads a framing type and writes it again, giving the bytes and how many bits they hold.
/// `None` if there is no such type.
#[doc(hidden)]
pub fn transcode<'a>(
    name: &str,
    arguments: &[i64],
    version: NetVersion,
    reader: &mut Reader<'a>,
) -> Option<Result<(Vec<u8>, usize), Error>> {
    fn both<'a, T: Copy>(
        (reader, version): (&mut Reader<'a>, NetVersion),
        read: impl FnOnce(&mut Source<'a>) -> Result<T, Error>,
        write: impl Fn(&mut Sink<'_>, T) -> Result<(), Error>,
    ) -> Result<(Vec<u8>, usize), Error> {
        let (value, mut bits) = (reader.read(read)?, BitBuffer::default());
        bits.write(version, |w| write(w, value))?;
        let len = bits.len();
        Ok((bits.into_bytes(), len))
    }
    let [wide, second] =
        [0, 1].map(|index| arguments.get(index).map_or(0, |&number| number as u16));
    let (at, a, b) = ((reader, version), wide as u8, second as u8);
    Some(match name {
        "FName" => both(at, read_f_name, write_f_name),
        "SpelledName" => both(at, read_spelled_name, write_spelled_name),
        "ObjectHead" => both(at, |r| read_object_head(r, a), |w, v| write_object_head(w, v, a)),
        "ObjectPath" => both(at, |r| read_object_path(r, a), |w, v| write_object_path(w, v, a)),
        "Prefix" => both(at, |r| read_prefix(r, a, b), |w, v| write_prefix(w, v, a, b)),
        "HandshakeStart" => both(at, read_handshake_start, write_handshake_start),
        "PacketHeader" => {
            both(at, |r| read_packet_header(r, a), |w, v| write_packet_header(w, v, a))
        }
        "BunchHeader" => {
            both(at, |r| read_bunch_header(r, wide), |w, v| write_bunch_header(w, v, wide))
        }
        "Hello" => both(at, read_hello, write_hello),
        "ExportsHeader" => both(at, read_exports_header, write_exports_header),
        "MappedIds" => both(at, read_mapped_ids, write_mapped_ids),
        "SpawnVector" => both(at, read_spawn_vector, write_spawn_vector),
        "Spawn" => both(at, read_spawn, write_spawn),
        "BlockHeader" => both(at, read_block_header, write_block_header),
        _ => return None,
    })
}
