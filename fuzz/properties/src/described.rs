//! A game's capture is read with any description of its classes, right or wrong.

use std::sync::{Arc, LazyLock};

use posewire_capture::profile::Profiler;
use posewire_capture::render::{Format, Renderer};
use posewire_capture::{CaptureReader, Datagram, Decoder, Options, Record};
use posewire_spec::Schema;

use super::seeds::Seeds;

const CAPTURE: &[u8] = include_bytes!("../../../conformance/cli/samples/arena.pcap");
const DESCRIPTION: &str = include_str!("../../../conformance/cli/samples/arena.wire");
const CHANGED_ENGINE: &str = include_str!("../../../conformance/cli/samples/changed-engine.wire");

/// The join, and the first seconds of play.
static DATAGRAMS: LazyLock<Vec<Datagram>> =
    LazyLock::new(|| CaptureReader::new(CAPTURE).expect("a capture").flatten().take(80).collect());

/// The bytes are a schema's text and, after a NUL, damage to the capture. Every record can be shown
/// as plain text in each format, and the profile holds every bit.
pub fn described_captures(data: &[u8]) {
    let (text, damage) = data.split_at(data.iter().position(|&it| it == 0).unwrap_or(data.len()));
    let text = String::from_utf8_lossy(text);
    let Ok(schema) = Schema::standard().with_files(&[("game.wire", &text)]) else { return };
    let mut options = Options::default();
    options.schema = Some(Arc::new(schema));
    let datagrams = damaged(damage.get(1..).unwrap_or_default());

    let profiler = Profiler::new((), true);
    let Some(counter) = run(options.clone().profiled_by(&profiler), &datagrams) else { return };
    let connections = counter.summary().connections;
    let bytes: u64 = connections.iter().map(|it| it.from_server.bytes + it.from_client.bytes).sum();
    assert_eq!(profiler.finish().bits(), 8 * bytes);

    options.all = true;
    let mut decoder = run(options, &datagrams).expect("the same schema");
    assert!(decoder.summary().notes().iter().all(|note| !note.is_empty()));
    check_shown(&decoder.records().collect::<Vec<_>>());
}

/// Each four bytes choose a datagram, a place in it, and the bits to flip there.
fn damaged(damage: &[u8]) -> Vec<Datagram> {
    let mut datagrams = DATAGRAMS.clone();
    for &[index, low, high, flipped] in damage.as_chunks().0 {
        let payload = &mut datagrams[usize::from(index) % DATAGRAMS.len()].payload;
        let at = usize::from(u16::from_le_bytes([low, high])) % payload.len();
        payload[at] ^= flipped;
    }
    datagrams
}

/// `None` if the schema replaces a part of the framing with one that the decoder cannot use.
fn run(options: Options, datagrams: &[Datagram]) -> Option<Decoder> {
    let mut decoder = Decoder::new(options).ok()?;
    datagrams.iter().for_each(|datagram| decoder.push(datagram.clone()));
    decoder.finish();
    Some(decoder)
}

fn check_shown(records: &[Record]) {
    for format in [Format::Table, Format::Json, Format::Csv] {
        let mut renderer = Renderer::new(format).with_members(true);
        let mut text = Vec::new();
        records.iter().for_each(|it| renderer.render(it, None, &mut text).expect("memory"));
        for line in String::from_utf8(text).expect("UTF-8").split_terminator('\n') {
            assert!(!line.contains(char::is_control), "{line:?}");
            if format == Format::Json {
                serde_json::from_str::<serde::de::IgnoredAny>(line).expect(line);
            }
        }
    }
}

pub(super) fn seeds() -> Seeds {
    let damage = "\0\x09\x40\0\x01\x14\x18\0\x10";
    let texts = ["", DESCRIPTION, CHANGED_ENGINE];
    texts
        .iter()
        .flat_map(|text| [text.to_string(), format!("{text}{damage}")])
        .map(Vec::from)
        .collect()
}
