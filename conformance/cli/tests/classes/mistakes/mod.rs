//! Each wrong width and each swap that can be made in what is said of real traffic.
//!
//! A sample of them is tried. With `POSEWIRE_EVERY_MISTAKE` set all are, which takes some minutes.

mod descriptions;
mod one_handle;
mod restated;

use std::sync::{Arc, LazyLock};

use posewire::NetVersion;
use posewire_capture::{CaptureReader, Decoder, Options, Property, Record, Summary};
use posewire_spec::Schema;

use crate::common::real;
use crate::description;

const VERSION: NetVersion = NetVersion::UE5_7;
const TAG_BITS: &str = "replace tag_bits = 9";

/// The sample in two parts, since a `replace` is slow to load.
static SETTINGS: LazyLock<Schema> =
    LazyLock::new(|| Schema::standard().with_files(&[("tags.wire", TAG_BITS)]).unwrap());
static LYRA: LazyLock<String> =
    LazyLock::new(|| description("lyra-5.7.wire").replace(TAG_BITS, ""));

static CAPTURE: LazyLock<Vec<u8>> =
    LazyLock::new(|| std::fs::read(real("lyra-5.7.pcapng")).unwrap());
static TRUTH: LazyLock<Vec<Record>> = LazyLock::new(truth);

fn wants_every_mistake() -> bool {
    std::env::var_os("POSEWIRE_EVERY_MISTAKE").is_some()
}

/// Whether to try the mistake with this number, where the sample takes one in `step`.
fn is_sampled(number: usize, step: usize) -> bool {
    number.is_multiple_of(step) || wants_every_mistake()
}

fn schema(classes: &str) -> Arc<Schema> {
    SETTINGS.clone().with_files(&[("lyra.wire", classes)]).unwrap().into()
}

fn decoder(schema: Option<Arc<Schema>>, change: impl FnOnce(&mut Options)) -> Decoder {
    let mut options = Options::default();
    options.version = Some(VERSION);
    options.schema = schema;
    change(&mut options);
    Decoder::new(options).unwrap()
}

fn truth() -> Vec<Record> {
    decoded(decoder(Some(schema(&LYRA)), |options| options.all = true)).0
}

fn decoded(mut decoder: Decoder) -> (Vec<Record>, Summary) {
    CaptureReader::new(&CAPTURE[..]).unwrap().for_each(|it| decoder.push(it.unwrap()));
    decoder.finish();
    (decoder.records().collect(), decoder.summary())
}

/// Whether the capture passes `--strict`.
fn is_exact(schema: Option<Arc<Schema>>, property: Option<Property>) -> bool {
    let mut decoder = decoder(schema, |options| options.properties.extend(property));
    for (count, datagram) in (1..).zip(CaptureReader::new(&CAPTURE[..]).unwrap()) {
        decoder.push(datagram.unwrap());
        if count % 32 == 0 && decoder.summary().connections.iter().any(|it| !it.faults.is_empty()) {
            return false;
        }
    }
    decoder.finish();
    decoder.summary().is_exact()
}
