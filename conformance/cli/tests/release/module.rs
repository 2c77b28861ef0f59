//! A module that the release generated compiles on today's codec, and gives the same answers.

use std::fmt::{Debug, Write};

use posewire::runtime::{Result, Sink, Source};
use posewire::{Bits, Error, NetVersion, Reader, Writer};

#[rustfmt::skip]
#[path = "0.1.0/game.rs"]
mod game;

const VERSIONS: [NetVersion; 2] = [NetVersion(17), NetVersion(43)];
const STREAMS_PER_TYPE: usize = 2000;

/// SplitMix64. It is written out because the stored answers depend on its every bit.
struct Noise(u64);

impl Noise {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    /// From a few bytes to more than any fast path's window, with few, half or most bits set.
    fn bytes(&mut self) -> Vec<u8> {
        let longest = [12, 100, 500][self.below(3)];
        let len = 1 + self.below(longest);
        let density = self.below(3);
        let byte = |_| {
            let [a, b, ..] = self.next().to_le_bytes();
            [a & b, a, a | b][density]
        };
        (0..len).map(byte).collect()
    }
}

/// FNV-1a of the text that is written to it.
struct Digest(u64);

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        for byte in text.bytes() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        Ok(())
    }
}

fn fault(error: Error) -> String {
    format!("{} at {} under {}", error.kind().name(), error.bit_offset(), error.clause())
}

/// Writes at any offset and version, into a buffer that may be too short.
fn written(noise: &mut Noise, write: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<Vec<u8>> {
    let mut buffer = vec![0; [8, 100, 2000, 2000][noise.below(4)]];
    let mut writer = Writer::at(&mut buffer, noise.below(8), VERSIONS[noise.below(2)]);
    writer.write(write)?;
    Ok(writer.finish().bytes().collect())
}

/// Reads noise and writes back each value. Gives a line of counts, and a digest of every answer.
fn answers<T: Copy + Debug>(
    name: &str,
    read: impl Fn(&mut Source<'static>) -> Result<T>,
    write: impl Fn(&mut Sink<'_>, T) -> Result<()>,
) -> String {
    let mut noise = Noise(1);
    let mut digest = Digest(0xcbf2_9ce4_8422_2325);
    let (mut values, mut canonical, mut writes) = (0, 0, 0);
    let mut rewritten = None;
    for _ in 0..STREAMS_PER_TYPE {
        // Noise is seldom canonical, so what was just written is read too, with noise after it.
        let (bytes, offset) = match rewritten.take() {
            Some(bytes) => ([bytes, noise.bytes()].concat(), 0),
            None => (noise.bytes(), noise.below(8)),
        };
        let is_noise = offset > 0;
        let len = bytes.len() * 8 - offset;
        let bits = Bits::new(bytes.leak(), offset, len).unwrap();
        let mut reader = Reader::new(bits, VERSIONS[noise.below(2)]);
        let value = match reader.read(&read) {
            Ok(value) => value,
            Err(error) => {
                writeln!(digest, "{}", fault(error)).unwrap();
                continue;
            }
        };
        let noncanonical = reader.noncanonical().map(fault);
        let bytes = written(&mut noise, |sink| write(sink, value)).map_err(fault);
        writeln!(digest, "{value:?} {} {noncanonical:?} {bytes:?}", reader.position()).unwrap();
        values += 1;
        canonical += usize::from(noncanonical.is_none());
        writes += usize::from(bytes.is_ok());
        rewritten = bytes.ok().filter(|_| is_noise);
    }
    format!("{name}: {values} read, {canonical} canonical, {writes} written, {:016x}\n", digest.0)
}

fn all_answers() -> String {
    use game::*;
    [
        answers("Squad", read_squad, write_squad),
        answers("Member", read_member, write_member),
        answers("Trail", read_trail, write_trail),
        answers("Point", read_point, write_point),
        answers("Ledger", read_ledger, write_ledger),
        answers("Entry", read_entry, write_entry),
        answers("Samples", read_samples, write_samples),
        answers("Sample", read_sample, write_sample),
        answers("Tags", read_tags, write_tags),
        answers("Event", read_event, write_event),
        answers("Offset(15) as Offset(6)", |r| read_offset(r, 15), |w, v| write_offset(w, v, 6)),
        answers("Offset(15) as Offset(16)", |r| read_offset(r, 15), |w, v| write_offset(w, v, 16)),
        answers("Offset(0)", |r| read_offset(r, 0), |w, v| write_offset(w, v, 0)),
        answers("Squad, one at a time", members, |w, all| {
            write_squad__from(w, all.iter().copied())
        }),
    ]
    .concat()
}

fn members(source: &mut Source<'static>) -> Result<&'static [game::Member]> {
    let mut members = Vec::new();
    game::read_squad__each(source, |_, member| {
        members.push(member);
        Ok(())
    })?;
    Ok(members.leak())
}

#[test]
fn a_released_module_gives_the_same_answers() {
    let (today, released) = (all_answers(), include_str!("0.1.0/game.answers"));
    assert!(today == released, "today:\n{today}\nthe release:\n{released}");
}
