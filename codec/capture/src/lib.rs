//! From a capture of Unreal Engine traffic to players and movement, as a stream; and the way back.
//!
//! ```
//! use posewire::{NetVersion, Player};
//! use posewire_capture::{CaptureReader, CaptureWriter, Decoder, Event, Framer, Framing, Options};
//!
//! // A server sends one message, which takes two datagrams.
//! let players = [Player { uid: 7, location: [100_000, -200, 300], yaw: 64 }; 100];
//! let mut framer = Framer::new(Framing::new(NetVersion::UE5_7), 0, 0);
//! framer.open(2, 10, "PlayerSyncInfoReplicator")?;
//! framer.sync(2, posewire::encode(&players, NetVersion::UE5_7, &mut [0; 2000])?)?;
//! let mut file = CaptureWriter::new(Vec::new())?;
//! for packet in framer.flush()? {
//!     file.write(Default::default(), "10.0.0.1:7777".parse()?, "10.0.0.2:50000".parse()?, &packet.bytes)?;
//! }
//!
//! // The decoder is told nothing about the engine, the server or the channel.
//! let file = file.into_inner();
//! let mut decoder = Decoder::new(Options::default())?;
//! for datagram in CaptureReader::new(&file[..])? {
//!     decoder.push(datagram?);
//! }
//! decoder.finish();
//! let is_whole = |event| matches!(event, Event::Sync { players, .. } if players.len() == 100);
//! assert!(decoder.records().any(|record| is_whole(record.event)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bit_buffer;
mod catalog;
mod error;
mod file;
mod framer;
mod framing;
mod limits;
mod options;
#[doc(hidden)]
pub mod profile;
mod read;
mod record;
#[doc(hidden)]
pub mod render;
mod replaced;
mod summary;

use posewire::generated;

#[doc(hidden)]
pub use bit_buffer::BitBuffer;
pub use error::Error;
pub use file::{CaptureReader, CaptureWriter, Datagram, is_capture};
pub use framer::{Framer, Packet};
pub use framing::Framing;
pub use options::{Options, Property};
pub use read::{Bunch, Decoder, Explanation, reassemble};
pub use record::{Compact, Event, Loss, Record, Subobject};
pub use summary::{Cause, ClassSummary, ConnectionSummary, Summary, Tally, Traffic, UnknownHandle};
