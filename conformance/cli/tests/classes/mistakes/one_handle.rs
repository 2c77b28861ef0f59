//! A type for one handle, as `--property` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use posewire_capture::{Event, Property, Record};
use posewire_spec::Schema;

use super::{
    LYRA, TRUTH, VERSION, decoded, decoder, is_exact, is_sampled, schema, wants_every_mistake,
};

/// A handle that the capture holds.
struct Held {
    class: Arc<str>,
    handle: u32,
    name: Arc<str>,
    widths: BTreeSet<usize>,
}

/// Unless every mistake is wanted, a property that many classes inherit is tried in one of them.
fn held() -> Vec<Held> {
    let mut all = BTreeMap::new();
    for record in TRUTH.iter() {
        let (Event::Member { handle, bits, .. }
        | Event::Movement { handle: Some(handle), bits, .. }) = record.event
        else {
            continue;
        };
        let class = match &record.subobject {
            Some(subobject) => subobject.name.clone().or(subobject.class.clone()),
            None => record.class.clone(),
        };
        let (class, name) = (class.unwrap(), record.name.clone().unwrap());
        let key = (class.clone(), handle);
        let new = Held { class, handle, name, widths: BTreeSet::new() };
        all.entry(key).or_insert(new).widths.insert(bits);
    }
    let mut seen = BTreeSet::new();
    let is_wanted = |it: &Held| seen.insert((it.name.clone(), it.handle)) || wants_every_mistake();
    let held: Vec<Held> = all.into_values().filter(is_wanted).collect();
    assert!(held.len() > 50);
    held
}

impl Held {
    fn given(&self, ty: &str) -> Option<Property> {
        let layout = Schema::standard().layout(ty, VERSION.0).unwrap();
        Some(Property::new(&*self.class, self.handle, layout))
    }

    fn is_always(&self, width: usize) -> bool {
        self.widths.iter().eq([&width])
    }
}

/// How a wrong type is reported, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Report {
    FailsStrict,
    FailsStrictWithAll,
    Note,
}

/// Panics unless the type is reported. One that passes `--strict` must give only guesses.
fn report(schema: Option<&Arc<Schema>>, held: &Held, width: usize) -> Report {
    let given = held.given(&format!("u{width}"));
    if !is_exact(schema.cloned(), given.clone()) {
        return Report::FailsStrict;
    }
    let decoder = |all| {
        decoder(schema.cloned(), |options| {
            options.properties.extend(given.clone());
            options.all = all;
        })
    };
    let name = format!("{}:{} ", held.class, held.handle);
    let (records, summary) = decoded(decoder(false));
    let mut values = records.iter().filter(|it| matches!(it.event, Event::Property { .. }));
    assert!(values.all(|it| it.guessed), "{name}as u{width} is believed");
    assert!(summary.notes().iter().any(|it| it.contains(&name)), "{name}as u{width} has no note");
    if decoded(decoder(true)).1.is_exact() { Report::Note } else { Report::FailsStrictWithAll }
}

/// How many wrong types get each report, among a sample of those with these widths.
fn reports(schema: Option<&Arc<Schema>>, widths: &[usize], step: usize) -> BTreeMap<Report, usize> {
    let held = held();
    let all = held.iter().flat_map(|held| widths.iter().map(move |&width| (held, width)));
    let wrong = all.filter(|(held, width)| !held.is_always(*width)).enumerate();
    let mut counts = BTreeMap::new();
    for (_, (held, width)) in wrong.filter(|(number, _)| is_sampled(*number, step)) {
        *counts.entry(report(schema, held, width)).or_default() += 1;
    }
    println!("{counts:?}");
    counts
}

/// Those of the types that C++ has.
const USUAL_WIDTHS: [usize; 5] = [1, 8, 16, 32, 64];

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_makes_any_other_width_a_fault_beside_a_description() {
    let counts = reports(Some(&schema(&LYRA)), &USUAL_WIDTHS, 11);
    assert!(counts.keys().eq(&[Report::FailsStrict]));
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_other_width_with_no_description() {
    for (widths, step) in [(USUAL_WIDTHS.to_vec(), 3), (Vec::from_iter(1..=64), 97)] {
        let counts = reports(None, &widths, step);
        let percent =
            |report| 100 * counts.get(&report).unwrap_or(&0) / counts.values().sum::<usize>();
        assert!(percent(Report::FailsStrict) >= 50 && percent(Report::Note) <= 5);
    }
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_bears_out_each_right_type_with_no_description() {
    for held in held() {
        let ty = match held.widths.first() {
            Some(&width) if held.is_always(width) => format!("flag[{width}]"),
            _ if held.widths.iter().eq(&[8, 16]) => "Object".to_owned(),
            _ => continue,
        };
        let decoder = decoder(None, |options| {
            options.properties.extend(held.given(&ty));
            options.all = true;
        });
        assert!(decoded(decoder).1.is_exact(), "{}:{}={ty}", held.class, held.handle);
    }
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_says_nothing_against_a_handle_that_it_does_not_hold() {
    for (class, handle, ty) in
        [("LyraPlayerState", 30, "i32"), ("B_Hero_ShooterMannequin", 51, "i8")]
    {
        let layout = Schema::standard().layout(ty, VERSION.0).unwrap();
        assert!(is_exact(None, Some(Property::new(class, handle, layout))), "{class}:{handle}");
    }
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_gives_no_false_value_beside_a_wrong_type() {
    let is_true = |shown: &Record| {
        let mut same_packet = TRUTH.iter().filter(|it| it.packet == shown.packet);
        same_packet.any(|it| it.name == shown.name && it.json == shown.json)
    };
    // Both handles are `AActor`'s, whose properties also show the engine's version.
    for (handle, ty) in [(5, "u8"), (12, "u16")] {
        let layout = Schema::standard().layout(ty, VERSION.0).unwrap();
        let decoder = decoder(None, |options| {
            options.properties.push(Property::new("B_Hero_ShooterMannequin", handle, layout));
            options.version = None;
            options.all = true;
        });
        let (records, _) = decoded(decoder);
        let is_sure = |it: &&Record| matches!(it.event, Event::Member { .. }) && !it.guessed;
        let sure: Vec<&Record> = records.iter().filter(is_sure).collect();
        assert!(sure.len() > 100 && sure.into_iter().all(is_true), "handle {handle}");
    }
}
