//! A type for one handle, as `--property` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use posewire_capture::{Event, Property};
use posewire_spec::Schema;

use super::{LYRA, TRUTH, VERSION, is_exact, is_sampled, schema, wants_every_mistake};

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

/// The wrong types that pass `--strict`, among a sample of those with these widths.
fn passing(schema: Option<&Arc<Schema>>, widths: &[usize], step: usize) -> Vec<String> {
    let held = held();
    let all = held.iter().flat_map(|held| widths.iter().map(move |&width| (held, width)));
    let wrong = all.filter(|(held, width)| !held.is_always(*width)).enumerate();
    let sample = wrong.filter(|(number, _)| is_sampled(*number, step)).map(|(_, it)| it);
    let passes = |(held, width): &(&Held, usize)| {
        is_exact(schema.cloned(), held.given(&format!("u{width}")))
    };
    sample
        .filter(passes)
        .map(|(held, width)| format!("{}:{}=u{width}", held.class, held.handle))
        .collect()
}

/// Those of the types that C++ has.
const USUAL_WIDTHS: [usize; 5] = [1, 8, 16, 32, 64];

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_other_width_beside_a_description() {
    assert_eq!(passing(Some(&schema(&LYRA)), &USUAL_WIDTHS, 11), [""; 0]);
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_usual_width_with_no_description() {
    assert_eq!(passing(None, &USUAL_WIDTHS, 3), [""; 0]);
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_most_odd_widths_with_no_description() {
    let passed = passing(None, &Vec::from_iter(1..=64), 97);
    println!("{} pass: {passed:?}", passed.len());
    let most = if wants_every_mistake() { 70 } else { 2 };
    assert!(passed.len() <= most, "{passed:?}");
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
        assert!(is_exact(None, held.given(&ty)), "{}:{}={ty}", held.class, held.handle);
    }
}
