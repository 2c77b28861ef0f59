//! Every limit of the reader. Together they bound its memory, however long the capture.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The network versions whose framing is known.
pub(crate) const NET_VERSIONS: RangeInclusive<u32> = 14..=43;

/// One block of a capture file.
pub(crate) const BLOCK_BYTES: usize = 8 << 20;
/// Interfaces in one section of a pcapng file.
pub(crate) const INTERFACES: usize = 4096;
/// Headers around one datagram: each Ethernet or IP header, VLAN tag and MPLS label is one.
pub(crate) const LAYERS: usize = 24;
/// What zstd may refer back to. Its levels up to 19 need no more.
pub(crate) const ZSTD_WINDOW_BYTES: u64 = 8 << 20;
/// Kinds of packet that were passed over and get a note each. The rest share one.
pub(crate) const UNREAD_KINDS: usize = 12;

/// Connections that are followed at once. Past this, the one that has been quiet longest is dropped.
pub(crate) const CONNECTIONS: usize = 2048;
/// Names, channels and buffered fragments of all connections, with the same remedy.
pub(crate) const STATE_BYTES: usize = 24 << 20;
/// The same for one connection. Past this, what more it would store is counted as a fault.
pub(crate) const CONNECTION_BYTES: usize = 8 << 20;
/// What an entry in a table is reckoned to cost, beside any text.
pub(crate) const ENTRY_BYTES: usize = 96;
/// Dropped connections, and classes, that keep a row in the summary.
pub(crate) const SUMMARY_ROWS: usize = 4096;

/// Packets wait this long, in capture time, for their acknowledgements and for any that they overtook.
pub(crate) const WAIT: Duration = Duration::from_millis(500);
/// They wait this long while the engine that sent them is still unknown.
pub(crate) const WAIT_FOR_DETECTION: Duration = Duration::from_secs(3);
pub(crate) const WAITING_PACKETS: usize = 16_384;
pub(crate) const WAITING_BYTES: usize = 8 << 20;
/// Packets of one connection that detection tries at a time, or are searched for one that was overtaken.
pub(crate) const LOOK_AHEAD: usize = 64;

/// A joined payload, as in the engine.
pub(crate) const BUNCH_BITS: usize = 8 << 16;
/// A reliable bunch waits for this many packets, or this many others, before its gap is given up.
pub(crate) const RELIABLE_WAIT: usize = 256;
/// A higher handle is taken for a misreading. The largest classes of shipped games have hundreds.
pub(crate) const HANDLE: u32 = 4096;
/// The most fields that are tried for a class whose number of them is not known.
pub(crate) const GUESSED_FIELDS: u32 = 512;
/// Blocks of one class on which the engine's classes are tried as its parent.
pub(crate) const TRIALS: u32 = 256;
/// Classes of which one connection remembers what it has found.
pub(crate) const CLASSES: usize = 4096;
/// Subobjects whose class one connection remembers.
pub(crate) const SUBOBJECTS: usize = 4096;
/// A longer path loses its start.
pub(crate) const PATH_BYTES: usize = 1000;
/// Longer names are cut.
pub(crate) const NAME_CHARS: usize = 200;
