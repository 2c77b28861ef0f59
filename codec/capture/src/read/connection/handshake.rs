//! The shapes of a handshake (`packet.handshake`).
//!
//! Its flag is one bit, which half of all other traffic has too. So the shape must fit.

use posewire::{Bits, NetVersion, Reader};

use crate::generated::{self, HandshakeStart};

const COOKIE_BITS: usize = 160;
/// Restart flag, secret's index, timestamp and cookie.
const OLD_BITS: usize = 1 + 1 + 64 + COOKIE_BITS;
const FEATURE_BITS: usize = 16;
const MOST_FILLER_BITS: usize = 128;
const LAST_KIND: u8 = 6;
const LAST_LIKELY_VERSION: u8 = 15;

/// Which of a connection's first packets a handshake is, going by its timestamp.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Initial,
    /// A challenge, or the response that repeats it.
    Challenge,
    Ack,
}

/// Whether what lies between the prefix and the stop bit can be a handshake of any kind.
pub fn fits(body: Bits<'_>, session_ids: bool) -> bool {
    if session_ids {
        return start(&mut reader(body)).is_some();
    }
    // A request to restart is the flag alone, and its answer adds the first cookie.
    [1, OLD_BITS, OLD_BITS + COOKIE_BITS].contains(&body.len())
}

/// The step, if every field is as an engine would write it when a client connects.
pub fn step(body: Bits<'_>, session_ids: bool) -> Option<Step> {
    if !session_ids {
        return timed(body.skip(2).filter(|_| body.len() == OLD_BITS)?, 64);
    }
    let mut reader = reader(body);
    let start = start(&mut reader).filter(|start| start.version > 0)?;
    let expected = [Step::Initial, Step::Challenge, Step::Challenge, Step::Ack]
        .get(usize::from(start.kind))?;
    [FEATURE_BITS, 0].into_iter().find_map(|features| {
        timed(reader.rest().skip(features + 1)?, 64).filter(|step| step == expected)
    })
}

/// The same for an engine before 4.25, which has one or two flags and a time of 32 bits.
pub fn ancient_step(body: Bits<'_>) -> Option<Step> {
    let flags = body.len().checked_sub(32 + COOKIE_BITS).filter(|flags| matches!(flags, 1 | 2))?;
    timed(body.skip(flags)?, 32)
}

fn start(reader: &mut Reader<'_>) -> Option<HandshakeStart> {
    reader.read(generated::read_handshake_start).ok().filter(|start| {
        start.kind <= LAST_KIND
            && start.least_version <= start.version
            && start.version <= LAST_LIKELY_VERSION
    })
}

/// From a timestamp of `width` bits, a cookie and any filler.
fn timed(bits: Bits<'_>, width: u8) -> Option<Step> {
    let mut reader = reader(bits);
    let raw = reader.unsigned(width).ok()?;
    let cookie = reader.bits(COOKIE_BITS).ok()?;
    let seconds = if width == 32 { f32::from_bits(raw as u32).into() } else { f64::from_bits(raw) };
    match seconds {
        _ if reader.rest().len() > MOST_FILLER_BITS + FEATURE_BITS => None,
        0.0 => cookie.bytes().all(|byte| byte == 0).then_some(Step::Initial),
        -1.0 => Some(Step::Ack),
        // The server's time since it started.
        1e-3..1e8 => Some(Step::Challenge),
        _ => None,
    }
}

/// No field of a handshake depends on the version.
fn reader(bits: Bits<'_>) -> Reader<'_> {
    Reader::new(bits, NetVersion::UE5_7)
}
