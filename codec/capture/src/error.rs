//! What stops a capture from being read or written at all. Bad packets are counted instead.

use std::io;

/// A fault in a capture file, in the options, or in what is to be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The reader or writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input does not start as pcap or pcapng does.
    #[error(
        "this is not a pcap or pcapng file; in Wireshark, use File > Save As and choose pcapng"
    )]
    NotACapture,
    /// The file ends in the middle of a packet.
    #[error("the file is cut off after packet {0}")]
    CutOff(u64),
    /// The file's own structure is broken.
    #[error("the file is damaged after packet {0}: {1}")]
    Damaged(u64, String),
    /// The framing of this network version is not known.
    #[error(
        "the framing of network version {0} is unknown: posewire reads 14 to 44 (UE 4.25 to 5.8). \
         To try a layout that it knows, give the nearest version"
    )]
    UnknownVersion(u32),
    /// An option is outside its range.
    #[error("{0}")]
    BadOption(&'static str),
    /// A value could not be framed.
    #[error(transparent)]
    Codec(#[from] posewire::Error),
    /// A payload is more than the engine would join.
    #[error("a bunch of {0} bits is past the engine's limit of 64 KiB")]
    BunchTooLarge(usize),
}
