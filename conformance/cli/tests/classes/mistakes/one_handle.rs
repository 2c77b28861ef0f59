//! A type for one handle, as `--property` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use posewire_capture::{Event, Property};
use posewire_spec::Schema;

use super::{
    LYRA, TRUTH, VERSION, decoder, is_exact, is_sampled, records, schema, wants_every_mistake,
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

/// The wrong types that pass `--strict`, among a sample of those with these widths. Each comes with
/// whether it gives a value that is not marked as a guess.
fn passing(schema: Option<&Arc<Schema>>, widths: &[usize], step: usize) -> Vec<(String, bool)> {
    let held = held();
    let all = held.iter().flat_map(|held| widths.iter().map(move |&width| (held, width)));
    let wrong = all.filter(|(held, width)| !held.is_always(*width)).enumerate();
    let sample = wrong.filter(|(number, _)| is_sampled(*number, step)).map(|(_, it)| it);
    let passes = |(held, width): (&Held, usize)| {
        let given = held.given(&format!("u{width}"));
        let name = format!("{}:{}=u{width}", held.class, held.handle);
        is_exact(schema.cloned(), given.clone())
            .then(|| (name, is_believed(schema.cloned(), given)))
    };
    sample.filter_map(passes).collect()
}

fn is_believed(schema: Option<Arc<Schema>>, given: Option<Property>) -> bool {
    let records = records(decoder(schema, |options| options.properties.extend(given)));
    records.iter().any(|it| matches!(it.event, Event::Property { .. }) && !it.guessed)
}

/// Those of the types that C++ has.
const USUAL_WIDTHS: [usize; 5] = [1, 8, 16, 32, 64];

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_other_width_beside_a_description() {
    assert_eq!(passing(Some(&schema(&LYRA)), &USUAL_WIDTHS, 11), []);
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_usual_width_with_no_description() {
    // The bits cannot tell these from a right type that is followed by a value of unknown type.
    let ties = [
        "B_TeamDeathMatchScoring_C:3=u16",
        "B_WeaponInstance_Pistol_C:2=u32",
        "B_WeaponInstance_Rifle_C:2=u32",
        "B_WeaponInstance_Shotgun_C:2=u32",
        "LyraTeamPublicInfo:18=u32",
    ];
    for (given, is_believed) in passing(None, &USUAL_WIDTHS, 3) {
        assert!(ties.contains(&&*given) && !is_believed, "{given}");
    }
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_most_odd_widths_with_no_description() {
    let passed = passing(None, &Vec::from_iter(1..=64), 97);
    let believed = passed.iter().filter(|(_, is_believed)| *is_believed).count();
    println!("{} pass, and {believed} give a value that is no guess: {passed:?}", passed.len());
    let (most, most_believed) = if wants_every_mistake() { (107, 1) } else { (2, 0) };
    assert!(passed.len() <= most && believed <= most_believed, "{passed:?}");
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
