//! Whole sync messages, in one call each.

use crate::{Bits, Error, Message, NetVersion, Reader, Record, Writer};

/// Checks that the bits are one sync message, and gives a view of it.
///
/// Like the engine, this accepts non-canonical forms; [`Message::noncanonical`] reports them.
pub fn decode<'a>(bits: impl Into<Bits<'a>>, version: NetVersion) -> Result<Message<'a>, Error> {
    let mut reader = Reader::unwatched(bits.into(), version);
    let message = reader.sync()?;
    reader.finish().map(|()| message)
}

/// Decodes one sync message into the start of `players`, and gives the part that it filled.
///
/// After an error the slice may hold some of the message's records. None of them count.
///
/// ```
/// use posewire::{NetVersion, Player};
///
/// let bytes = [0x02, 0x48, 0x26, 0x4e, 0x2c, 0x07, 0x72, 0, 0, 0, 0];
/// let mut slots: [Player; 100] = [Player::default(); 100];
/// let players = posewire::decode_into(&bytes, NetVersion::UE4_27, &mut slots)?;
/// assert_eq!(players, [Player { uid: 7, location: [100, -200, 300], yaw: 64 }]);
/// # Ok::<(), posewire::Error>(())
/// ```
pub fn decode_into<'a, 'p, R: Record>(
    bits: impl Into<Bits<'a>>,
    version: NetVersion,
    players: &'p mut [R],
) -> Result<&'p mut [R], Error> {
    let mut reader = Reader::unwatched(bits.into(), version);
    let players = reader.sync_into(players)?;
    reader.finish().map(|()| players)
}

/// Encodes one sync message at the start of `buffer`, and gives the bits that it wrote.
///
/// A player that is out of range or not finite is an error. [`Writer::saturating`] sends what the
/// engine would instead.
pub fn encode<'a, R: Record>(
    players: &[R],
    version: NetVersion,
    buffer: &'a mut [u8],
) -> Result<Bits<'a>, Error> {
    let mut writer = Writer::new(buffer, version);
    writer.sync(players)?;
    Ok(writer.finish())
}

/// Exactly how many bits [`encode`] will write.
///
/// ```
/// use posewire::{NetVersion, Player};
///
/// let players = [Player { uid: 7, location: [100, -200, 300], yaw: 64 }];
/// let mut buffer = vec![0; posewire::encoded_bits(&players, NetVersion::UE4_27)?.div_ceil(8)];
/// let bits = posewire::encode(&players, NetVersion::UE4_27, &mut buffer)?;
/// assert_eq!(bits.to_string(), "0248264e2c077200000000/84");
/// # Ok::<(), posewire::Error>(())
/// ```
pub fn encoded_bits<R: Record>(players: &[R], version: NetVersion) -> Result<usize, Error> {
    let mut writer = Writer::measuring(version);
    writer.sync(players)?;
    Ok(writer.position())
}
