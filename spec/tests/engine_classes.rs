//! The engine's classes, and Lyra's, have the numbers that real traffic and replays show.
//!
//! The numbers are in `engine_classes.txt`. None of them comes from this crate.

use std::collections::BTreeSet;

use posewire_spec::class::Class;
use posewire_spec::{Schema, Stream};

const LYRA: &str = include_str!("../../conformance/cli/samples/lyra-5.7.wire");
const EXPECTED: &str = include_str!("engine_classes.txt");

fn lyra() -> Schema {
    Schema::standard().with_files(&[("lyra-5.7.wire", LYRA)]).unwrap()
}

fn class(schema: &Schema, name: &str, version: u32) -> Class {
    schema.class(name, version).expect(name).unwrap_or_else(|error| panic!("{error}"))
}

/// What a line of the file says, as this class would say it.
fn actual(class: &Class, key: &str) -> Option<String> {
    let number = |text: &str| text.parse::<u32>().expect(key);
    match key.split_once(' ') {
        Some(("handle", handle)) => {
            let property = class.properties.iter().find(|it| it.handle == number(handle))?;
            Some(property.name.clone())
        }
        Some((_, index)) => {
            Some(class.fields.iter().find(|it| it.index == number(index))?.name.clone())
        }
        None if key == "checksum" => class.checksum.map(|checksum| checksum.to_string()),
        None if key == "fields" => class.field_count.map(|count| count.to_string()),
        None => class.is_complete.then(|| class.properties.len().to_string()),
    }
}

#[test]
fn handles_indexes_and_checksums_are_the_engines() {
    let schema = lyra();
    let mut wrong = Vec::new();
    let sections: Vec<&str> = EXPECTED.split("\n\n").skip(1).collect();
    for section in &sections {
        let (title, lines) = section.split_once('\n').unwrap();
        let (name, versions) = title.split_once(" at ").expect(title);
        for version in versions.split(", ") {
            let class = class(&schema, name, version.parse().unwrap());
            for (key, expected) in lines.lines().map(|line| line.rsplit_once(' ').expect(line)) {
                let actual = actual(&class, key).unwrap_or("unknown".into());
                if actual != expected {
                    wrong.push(format!("{name} at {version}: {key} is {actual}, not {expected}"));
                }
            }
        }
    }
    assert!(sections.len() > 40);
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn every_class_has_its_layouts_on_both_sides_of_each_change() {
    let schema = Schema::standard();
    for version in [11, 14, 16, 17, 22, 27, 32, 33, 37, 43] {
        for name in schema.class_names() {
            let class = class(&schema, name, version);
            class.properties_layout().unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
}

#[test]
fn every_field_has_a_layout_in_5_7() {
    let schema = lyra();
    let mut seen = BTreeSet::new();
    for name in schema.class_names() {
        let class = class(&schema, name, 43);
        assert_eq!(class.unplaced, [""; 0], "{name}");
        for field in class.fields.iter().filter(|field| seen.insert(field.name.clone())) {
            let layout = class.field_layout(field.index).unwrap();
            layout.unwrap_or_else(|error| panic!("{name}.{}: {error}", field.name));
        }
    }
    assert!(seen.len() > 150);
}

#[test]
fn a_checksum_that_is_given_is_continued_by_a_subclass() {
    let text = "class Known { Code : u8 }
        class Given { checksum : u7  checksum = 1234 }
        class Heir : Given { Code : u8 }";
    let schema = Schema::standard().with_files(&[("game.wire", text)]).unwrap();
    let [known, given, heir] = ["Known", "Given", "Heir"].map(|name| class(&schema, name, 43));
    assert_eq!(given.checksum, Some(1234));
    // zlib's CRC-32 from 1234, over `code`, `uint8` and `1` in UTF-32.
    assert_eq!(heir.checksum, Some(2003324149));
    assert!(known.unhashed.is_none() && heir.unhashed.is_some());
    let wrong = Schema::standard().with_files(&[("game.wire", "class Door { checksum = 1 }")]);
    assert!(wrong.unwrap_err().to_string().contains("the description gives checksum 0"));
}

/// How these bits of a type are shown, in a game with these lines.
fn shown(game: &str, ty: &str, bytes: &[u8], bits: usize) -> String {
    let schema = Schema::standard().with_files(&[("game.wire", game)]).unwrap();
    let layout = schema.layout(ty, 17).unwrap();
    let decoded = layout.read(Stream::new(bytes, 0, Some(bits)).unwrap()).unwrap();
    layout.show(&decoded.value).to_string()
}

#[test]
fn a_game_sets_how_its_tags_are_sent() {
    let split = "replace tag_bits = 10  replace tag_first_bits = 4";
    assert_eq!(shown(split, "GameplayTag", &[0b0000_0101], 5), "5");
    assert_eq!(shown(split, "GameplayTag", &[0b0111_0101, 0b100], 11), (5 + 35 * 16).to_string());
    let narrow = "replace tag_bits = 3  replace tag_count_bits = 2";
    assert_eq!(shown(narrow, "GameplayTags", &[0b0011_0010], 6), "[6]");
    let named = "replace GameplayTag = NamedTag";
    assert_eq!(shown(named, "GameplayTags", &[0b1000_0010, 2 * 102], 16), r#"[{"index":102}]"#);
}

#[test]
fn a_group_needs_both_conditions_and_when_is_still_a_name() {
    let text =
        "class Door { when : u8  when net_version >= 17 { A : u8  B : u8 if net_version < 20 } }";
    let schema = Schema::standard().with_files(&[("game.wire", text)]).unwrap();
    assert_eq!([16, 17, 20].map(|at| class(&schema, "Door", at).properties.len()), [1, 3, 2]);
}
