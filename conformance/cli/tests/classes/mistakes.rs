//! Each wrong width and each swap that can be made in the description of real traffic.
//!
//! There are hundreds, so they run in this process, and each stops at its first fault.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use posewire::NetVersion;
use posewire_capture::{CaptureReader, Decoder, Event, Options, Property, Record};
use posewire_spec::Schema;

use crate::common::real;
use crate::description;

const VERSION: NetVersion = NetVersion::UE5_7;
const TAG_BITS: &str = "replace tag_bits = 9";

/// The sample in two parts, since a `replace` is slow to load.
static SETTINGS: LazyLock<Schema> =
    LazyLock::new(|| Schema::standard().with_files(&[("tags.wire", TAG_BITS)]).unwrap());
static CLASSES: LazyLock<String> =
    LazyLock::new(|| description("lyra-5.7.wire").replace(TAG_BITS, ""));

static CAPTURE: LazyLock<Vec<u8>> =
    LazyLock::new(|| std::fs::read(real("lyra-5.7.pcapng")).unwrap());
static TRUTH: LazyLock<Passed> = LazyLock::new(|| read(Some(schema(&CLASSES)), None).unwrap());

/// What was read with no fault.
struct Passed {
    records: Vec<Record>,
    notes: String,
}

fn schema(classes: &str) -> Arc<Schema> {
    SETTINGS.clone().with_files(&[("lyra.wire", classes)]).unwrap().into()
}

/// `None` if `--strict` would fail.
fn read(schema: Option<Arc<Schema>>, property: Option<Property>) -> Option<Passed> {
    let mut options = Options::default();
    options.all = true;
    options.version = Some(VERSION);
    options.schema = schema;
    options.properties.extend(property);
    let mut decoder = Decoder::new(options).unwrap();
    let mut records = Vec::new();
    for datagram in CaptureReader::new(&CAPTURE[..]).unwrap() {
        decoder.push(datagram.unwrap());
        records.extend(decoder.records());
        if records.last().is_some_and(|last| last.guessed) && !decoder.summary().is_exact() {
            return None;
        }
    }
    decoder.finish();
    records.extend(decoder.records());
    let summary = decoder.summary();
    summary.is_exact().then(|| Passed { records, notes: summary.notes().join("\n") })
}

/// A line of the description that declares a property or a struct's member.
struct Member {
    line: usize,
    name: &'static str,
    ty: &'static str,
}

fn members() -> Vec<Member> {
    let member = |(line, text): (usize, &'static str)| {
        let (name, ty) = text.strip_prefix("    ")?.split_once(" : ")?;
        Some(Member { line, name: name.trim(), ty }).filter(|it| !it.name.contains(' '))
    };
    CLASSES.lines().enumerate().filter_map(member).collect()
}

fn is_sent(member: &Member) -> bool {
    let has_name = |text: &str| text.split(['.', '"']).any(|word| word == member.name);
    let holds =
        |it: &Record| [it.name.as_deref(), it.json.as_deref()].into_iter().flatten().any(has_name);
    TRUTH.records.iter().any(holds)
}

/// Whether a mistake is a fault. One that is not must be owned up to.
fn is_caught(lines: &[&str]) -> bool {
    let Some(passed) = read(Some(schema(&lines.join("\n"))), None) else { return true };
    assert!(passed.notes.contains("checked only by width"), "{}", passed.notes);
    assert!(passed.notes.contains("the parameters of calls"), "{}", passed.notes);
    false
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_other_width_in_a_description() {
    let mut passed = Vec::new();
    let mut trials = 0;
    for member in members().iter().filter(|member| is_sent(member)) {
        // C++ has no `u7`, so with that one only the bits can tell.
        for other in ["u7", if member.ty == "u16" { "u8" } else { "u16" }] {
            let changed = format!("    {} : {other}", member.name);
            let mut lines: Vec<&str> = CLASSES.lines().collect();
            lines[member.line] = &changed;
            passed.extend((!is_caught(&lines)).then(|| format!("{} : {other}", member.name)));
            trials += 1;
        }
    }
    assert!(trials > 80, "{trials}");
    // In the one call that has this parameter, the reference does take 16 bits.
    assert_eq!(passed, ["Instigator : u16"]);
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_two_properties_swapped() {
    let mut passed = Vec::new();
    let mut trials = 0;
    for pair in members().windows(2) {
        let [first, second] = pair else { unreachable!() };
        if first.line + 1 == second.line && pair.iter().any(is_sent) {
            let mut lines: Vec<&str> = CLASSES.lines().collect();
            lines.swap(first.line, second.line);
            passed.extend((!is_caught(&lines)).then_some([first.name, second.name]));
            trials += 1;
        }
    }
    assert!(trials > 20, "{trials}");
    // These are all in `FLyraVerbMessage`, which is only ever a parameter.
    let parameters = [
        ["Verb", "Instigator"],
        ["Instigator", "Target"],
        ["InstigatorTags", "TargetTags"],
        ["TargetTags", "ContextTags"],
    ];
    assert_eq!(passed, parameters);
}

/// One type of another width for each property that is sent, on an actor or on a subobject.
fn wrong_types() -> Vec<Property> {
    let mut places = BTreeMap::new();
    for record in &TRUTH.records {
        let Event::Member { handle, bits, .. } = record.event else { continue };
        let class = match &record.subobject {
            Some(subobject) => subobject.name.clone().or(subobject.class.clone()),
            None => record.class.clone(),
        };
        let place =
            places.entry(record.name.clone()).or_insert((class.unwrap(), handle, BTreeSet::new()));
        place.2.insert(bits);
    }
    let standard = Schema::standard();
    let wrong = |(class, handle, widths): (Arc<str>, u32, BTreeSet<usize>)| {
        // The wider ones can take in the next properties whole.
        let other = if widths.contains(&16) { [32, 64][handle as usize % 2] } else { 16 };
        Property::new(&*class, handle, standard.layout(&format!("u{other}"), VERSION.0).unwrap())
    };
    assert!(places.len() > 40);
    places.into_values().map(wrong).collect()
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_other_width_for_one_handle() {
    let described = schema(&CLASSES);
    for property in wrong_types() {
        let what = format!("{}:{}={}", property.class, property.handle, property.layout.name());
        assert!(read(Some(described.clone()), Some(property.clone())).is_none(), "{what}");
        // With no description, nothing may be known of the handle or of what follows it.
        if let Some(passed) = read(None, Some(property)) {
            let is_typed = |record: &&Record| matches!(record.event, Event::Property { .. });
            let typed: Vec<&Record> = passed.records.iter().filter(is_typed).collect();
            assert!(typed.iter().all(|record| record.guessed), "{what}");
            assert!(!typed.is_empty() || passed.notes.contains("was never tried"), "{what}");
        }
    }
}
