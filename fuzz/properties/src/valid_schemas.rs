//! Whatever schema the checker accepts, the interpreter goes both ways and the generator succeeds.

use arbitrary::Unstructured;
use posewire_spec::Schema;
use posewire_spec::run::{Compiler, Tape};
use posewire_spec::{Layout, Stream, Value};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::generators::generates_rust_and_cpp;
use super::maker::arbitrary_schema;
use super::runner::runs_as_interpreted;
use posewire_conformance::cases::random;

const STREAMS: usize = 12;

/// The bytes choose a valid schema. In each of its types, what is written reads back, and bits are
/// canonical exactly if they are what their value writes. A compiled program reads them alike.
pub fn valid_schemas(data: &[u8]) {
    let text = arbitrary_schema(&mut Unstructured::new(data));
    let schema = Schema::standard().with_files(&[("made.wire", &text)]).expect(&text);
    let mut random = Pcg64::seed_from_u64(data.len() as u64);
    let mut compiler = Compiler::default();
    let mut tape = Tape::default();
    generates_rust_and_cpp(&schema);
    for signature in schema.own_signatures() {
        let name = signature.split('(').next().unwrap_or_default();
        let Ok(layout) = schema.layout(&signature, 0) else { continue };
        for layout in layout.distinct_versions().into_iter().map(|version| layout.at(version)) {
            let context = format!("{name} at version {} in\n{text}", layout.net_version());
            let program = compiler.compile(&layout);
            for offset in 0..STREAMS {
                reads_back(&layout, &random::value(&layout, &mut random), &context);
                let sound = random::stream(&layout, &mut random);
                let bits = random::damaged(&layout, &sound, &mut random);
                for bits in [&sound, &bits] {
                    let bytes = bits.bytes(offset, true);
                    let stream = Stream::new(&bytes, offset, Some(bits.len())).expect("its bits");
                    runs_as_interpreted(&program, stream, &mut tape, &context);
                }
                writes_back(&layout, &bits.bytes(0, false), bits.len(), &context);
            }
        }
    }
}

fn reads_back(layout: &Layout, value: &Value, context: &str) {
    let json = layout.to_wire_json(value);
    assert_eq!(layout.from_wire_json(&json).as_ref(), Ok(value), "{json}: {context}");
    let Ok(written) = layout.write(value) else { return };
    let stream = Stream::new(&written.bytes, 0, Some(written.bits)).expect("its own bits");
    let again = layout.read(stream).map(|decoded| (decoded.value, decoded.noncanonical));
    assert_eq!(again, Ok((value.clone(), None)), "{json}: {context}");
}

fn writes_back(layout: &Layout, bytes: &[u8], bits: usize, context: &str) {
    let stream = Stream::new(bytes, 0, Some(bits)).expect("the bytes hold their bits");
    let Ok(decoded) = layout.read(stream) else { return };
    let (least, most) = layout.size_bounds();
    assert!(least <= bits && most.is_none_or(|most| bits <= most), "{bytes:02x?}: {context}");
    let is_same = layout.write(&decoded.value).is_ok_and(|it| it.bits == bits && it.bytes == bytes);
    assert_eq!(is_same, decoded.noncanonical.is_none(), "{bytes:02x?}/{bits}: {context}");
    reads_back(layout, &decoded.value, context);
}
