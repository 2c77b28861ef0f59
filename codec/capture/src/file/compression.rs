//! gzip, zstd and lz4, undone as a stream in bounded memory.
//!
//! A stream that is cut off fails with `UnexpectedEof`, and a damaged one with `InvalidInput`.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::read::MultiGzDecoder;
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::limits;

pub(super) type Input<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstd,
    Lz4,
}

impl Compression {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, 0x08, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Zstd),
            _ if is_skippable(start) => Some(Self::Zstd),
            [0x04, 0x22, 0x4d, 0x18, ..] => Some(Self::Lz4),
            _ => None,
        }
    }

    pub fn undo(self, input: Input<'_>) -> Input<'_> {
        match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(input)),
            Self::Zstd => Box::new(Zstd {
                input: BufReader::new(input),
                frame: FrameDecoder::new(),
                is_cut: false,
            }),
            Self::Lz4 => Box::new(Lz4(lz4_flex::frame::FrameDecoder::new(BufReader::new(input)))),
        }
    }
}

/// A frame of a tool's own data, as `pzstd` writes.
fn is_skippable(start: &[u8]) -> bool {
    matches!(start, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

fn damaged(why: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, why.to_string())
}

/// Any number of frames. The format's own largest block bounds the memory.
struct Lz4<'a>(lz4_flex::frame::FrameDecoder<BufReader<Input<'a>>>);

impl Read for Lz4<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Ok(0) if !buffer.is_empty() && !self.0.get_mut().fill_buf()?.is_empty() => {}
                Err(error) if error.get_ref().is_some_and(|e| e.is::<lz4_flex::frame::Error>()) => {
                    return Err(damaged(format!("lz4: {error}")));
                }
                result => return result,
            }
        }
    }
}

/// Any number of frames (RFC 8878).
struct Zstd<'a> {
    input: BufReader<Input<'a>>,
    frame: FrameDecoder,
    is_cut: bool,
}

impl Read for Zstd<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if self.is_cut {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            if !self.frame.is_finished() {
                self.decode(&[])?;
                continue;
            }
            let stated = self.frame.get_checksum_from_data();
            if stated.is_some() && stated != self.frame.get_calculated_checksum() {
                return Err(damaged("zstd: the checksum is wrong"));
            }
            if self.input.fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.next_frame()?;
        }
        self.frame.read(buffer)
    }
}

impl Zstd<'_> {
    fn next_frame(&mut self) -> io::Result<()> {
        let mut start = [0; 8];
        self.input.read_exact(&mut start)?;
        if is_skippable(&start) {
            let len = u64::from_le_bytes(start) >> 32;
            return io::copy(&mut self.input.by_ref().take(len), &mut io::sink()).map(drop);
        }
        self.frame.set_max_window_size(limits::ZSTD_WINDOW_BYTES);
        let header = Read::chain(&start[..], &mut self.input);
        self.frame.reset(header).map_err(|error| match error {
            FrameDecoderError::WindowSizeTooBig { .. } => damaged(format!(
                "zstd's window is past the limit of {} MiB; unpack it with `zstd -d` first",
                limits::ZSTD_WINDOW_BYTES >> 20
            )),
            error => damaged(format!("zstd: {error}")),
        })?;
        // The shortest headers end inside the bytes that were read ahead.
        let ahead = start.get(self.frame.bytes_read_from_source() as usize..).unwrap_or_default();
        self.decode(ahead)
    }

    /// One block, whose first bytes are `ahead`.
    fn decode(&mut self, ahead: &[u8]) -> io::Result<()> {
        /// An empty last block, and room for a checksum.
        const END: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];
        let one = || BlockDecodingStrategy::UptoBlocks(1);
        let Err(error) = self.frame.decode_blocks(Read::chain(ahead, &mut self.input), one())
        else {
            return Ok(());
        };
        if !self.input.fill_buf()?.is_empty() {
            return Err(damaged(format!("zstd: {error}")));
        }
        // The decoder holds back a window of good bytes until its frame ends.
        self.is_cut = true;
        self.frame.decode_blocks(&END[..], one()).map(drop).map_err(damaged)
    }
}
