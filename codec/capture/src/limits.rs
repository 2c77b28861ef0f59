//! Every limit of the reader. Together they bound its memory, however long the capture.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The network versions whose framing is known, or for the last, is tried.
pub(crate) const NET_VERSIONS: RangeInclusive<u32> = 14..=44;
/// Before the session ids, and after the handshake flag.
pub(crate) const MAGIC_BITS: u8 = 64;
pub(crate) const HANDLER_BITS: u8 = 64;
/// The sizes of the largest packet that are tried when it is not given.
pub(crate) const SEARCHED_MAX_PACKETS: RangeInclusive<u16> = 256..=2048;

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
/// Names, channels and buffered fragments of all connections, with the same remedy. If none is
/// quiet, the largest forgets its names.
pub(crate) const STATE_BYTES: usize = 24 << 20;
/// The same for one connection. Past this, what more it would store is counted as a fault.
pub(crate) const CONNECTION_BYTES: usize = 8 << 20;
/// What an entry in a table is reckoned to cost, beside any text.
pub(crate) const ENTRY_BYTES: usize = 96;
/// Dropped connections, and classes, that keep a row in the summary.
pub(crate) const SUMMARY_ROWS: usize = 4096;

/// Packets wait this long, in capture time, for any that they overtook.
pub(crate) const WAIT: Duration = Duration::from_millis(500);
/// That wait is shorter if so many are waiting.
pub(crate) const WAITING_PACKETS: usize = 16_384;
pub(crate) const WAITING_BYTES: usize = 4 << 20;
/// They wait this much longer while the engine that sent them is still unknown.
pub(crate) const WAIT_FOR_DETECTION: Duration = Duration::from_secs(3);
/// Or this much, until the client says whether they arrived.
pub(crate) const WAIT_FOR_ACK: Duration = Duration::from_secs(10);
/// Those two waits end when one connection has this many packets overdue.
pub(crate) const PUT_OFF_PACKETS: usize = 1024;
/// They also end when all packets that have not been read take this much.
pub(crate) const HELD_BYTES: usize = 24 << 20;
/// What a waiting packet is reckoned to cost, beside its bytes.
pub(crate) const PACKET_BYTES: usize = 256;
/// A copy of a packet is recognised for this many of its sender's packets.
pub(crate) const REMEMBERED_PACKETS: usize = 4096;
/// A packet whose sequence is this far from the newest belongs to another session.
pub(crate) const SEQUENCE_REACH: usize = 1024;
/// After a gap this long, the client may have connected again, so its names are forgotten.
pub(crate) const GAP_KEEPING_NAMES: u32 = 256;
/// Sessions that are told apart between two addresses, and in a list with no addresses.
pub(crate) const SESSIONS: usize = 4;
pub(crate) const LISTED_SESSIONS: usize = 128;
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
/// The most that are tried before bits count against a given type. No description can have more.
pub(crate) const FIELDS: u32 = 1024;
/// Blocks of one class on which the engine's classes are tried as its parent.
pub(crate) const TRIALS: u32 = 256;
/// Classes of which one connection remembers what it has found.
pub(crate) const CLASSES: usize = 4096;
/// Subobjects whose class one connection remembers.
pub(crate) const SUBOBJECTS: usize = 4096;
/// Names of which connections share one copy. Past this, they start again.
pub(crate) const SHARED_NAMES: usize = 8192;
/// A longer path loses its start.
pub(crate) const PATH_BYTES: usize = 1000;
/// Longer names are cut.
pub(crate) const NAME_CHARS: usize = 200;

/// Rows of a profile. Past this, the new names under each row share one.
pub(crate) const PROFILE_ROWS: usize = 16_384;
/// Names whose row is remembered by their address. Past this, they are looked up again.
pub(crate) const PROFILE_SHORTCUTS: usize = 1 << 15;
/// Last values, actors and clients that it remembers, each. Past this, it forgets values and actors.
pub(crate) const PROFILE_VALUES: usize = 400_000;
/// Those values for one actor and its subobjects. Past this, it remembers no more of them.
pub(crate) const PROFILE_ACTOR_VALUES: usize = 4096;
/// Its buckets of time. Past this, each two become one.
pub(crate) const PROFILE_BUCKETS: usize = 256;
/// Its paths, of which the shortest are dropped, and the points of one, which are thinned.
pub(crate) const PROFILE_TRACKS: usize = 256;
pub(crate) const PROFILE_POINTS: usize = 400;
/// The largest packets that it lists, for each phase.
pub(crate) const PROFILE_PACKETS: usize = 3;
