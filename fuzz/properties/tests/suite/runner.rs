//! Compiled programs against the interpreter, on the specification's own types.

use posewire_conformance::cases::random;
use posewire_properties::runs_as_interpreted;
use posewire_spec::run::{Compiler, Names, Program, Tape};
use posewire_spec::{Schema, Stream};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use serde_json::json;

#[test]
fn every_standard_type_runs_as_it_is_interpreted() {
    let schema = Schema::standard();
    let mut compiler = Compiler::default();
    let mut tape = Tape::default();
    let mut random = Pcg64::seed_from_u64(6);
    let with_arguments = ["BoundedInt(27)", "PackedVector(10,24)", "Rotator(16)", "ObjectHead(1)"];
    let types = schema.signatures().filter(|signature| !signature.contains(['(', '<']));
    for ty in types.chain(with_arguments.map(str::to_owned)) {
        let layout = schema.layout(&ty, 0).unwrap();
        for layout in layout.distinct_versions().into_iter().map(|version| layout.at(version)) {
            let program = compiler.compile(&layout);
            for offset in 0..12 {
                let sound = random::stream(&layout, &mut random);
                for bits in [random::damaged(&layout, &sound, &mut random), sound] {
                    let bytes = bits.bytes(offset, true);
                    let stream = Stream::new(&bytes, offset, Some(bits.len())).unwrap();
                    runs_as_interpreted(&program, stream, &mut tape, &ty);
                }
            }
        }
    }
}

#[test]
fn groups_of_every_length_run_as_they_are_interpreted() {
    let schema = Schema::standard();
    let mut tape = Tape::default();
    for ty in ["PackedInt", "NetGuid"] {
        let program = Program::new(&schema.layout(ty, 43).unwrap());
        for (more, last) in (0..11).flat_map(|more| [0, 2, 0xfe].map(|last| (more, last))) {
            for filler in [1, 0xab] {
                let bytes = [vec![filler; more], vec![last]].concat();
                for cut in [0, 1, 8] {
                    let stream = Stream::new(&bytes, 0, Some(bytes.len() * 8 - cut)).unwrap();
                    runs_as_interpreted(&program, stream, &mut tape, ty);
                }
            }
        }
    }
}

#[test]
fn a_fault_leaves_what_was_read() {
    let text = "Pick = {
        key   : u4
        value : one of { a : u4 if key == 1  b : u12 if key == 2  c : u2[2] if key == 5  d : f32 }
    }";
    let schema = Schema::standard().with_files(&[("pick.wire", text)]).unwrap();
    let program = Program::new(&schema.layout("Pick[rest]", 43).unwrap());
    let mut tape = Tape::default();
    let reading = program.read(Stream::new(&[0, 0x71, 0x95, 0x03], 8, None).unwrap(), &mut tape);
    assert_eq!(
        reading.fault().map(|fault| (fault.kind.name(), fault.bit)),
        Some(("truncated", 28))
    );
    let picks: Vec<_> = reading.root().children().collect();
    let chosen = |index: usize| picks[index].get("value").unwrap().children().next().unwrap();
    assert_eq!((chosen(0).name(), chosen(0).first_bit(), chosen(0).int()), ("a", 12, Some(7)));
    assert_eq!(chosen(1).numbers().collect::<Vec<_>>(), [1, 2]);
    assert_eq!(chosen(1).run().map(|run| run.parts().1), Some(20));
    assert_eq!(picks[2].get("key").unwrap().int(), Some(3));
    assert_eq!(picks.iter().map(|pick| pick.is_whole()).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_replaced_id_is_not_read_as_the_engines() {
    let schema = Schema::standard().with_files(&[("id.wire", "replace NetGuid = u16")]).unwrap();
    let program = Program::new(&schema.layout("Object", 43).unwrap());
    let mut tape = Tape::default();
    let object = program.read(Stream::new(&[4, 1], 0, None).unwrap(), &mut tape).whole().unwrap();
    assert_eq!(object.get("id").unwrap().int(), Some(260));
}

#[test]
fn measuring_gives_the_references_in_a_value() {
    let text = "Aim = { speed : optional f32  at : Object[2] }";
    let schema = Schema::standard().with_files(&[("aim.wire", text)]).unwrap();
    let program = Program::new(&schema.layout("Aim", 43).unwrap());
    let mut tape = Tape::default();
    let stream = Stream::new(&[20, 24, 0], 0, Some(17)).unwrap();
    assert_eq!(program.measure(stream, &mut tape), Some(17));
    assert_eq!(tape.references(), [5, 6]);
}

struct Game;

impl Names for Game {
    fn object_path(&self, id: u64) -> Option<&str> {
        (id == 5).then_some("/Game/Door")
    }

    fn tag_name(&self, index: u64) -> Option<&str> {
        (index == 2).then_some("Ability.Dash")
    }

    fn shows_private(&self) -> bool {
        true
    }
}

#[test]
fn a_value_is_shown_with_the_callers_names() {
    let text = "Use = { objects : Object[2]  tags : u8[2] as tag  pin : u8 as private }";
    let schema = Schema::standard().with_files(&[("use.wire", text)]).unwrap();
    let program = Program::new(&schema.layout("Use", 43).unwrap());
    let mut tape = Tape::default();
    let stream = Stream::new(&[10, 12, 2, 3, 77], 0, None).unwrap();
    let value = program.read(stream, &mut tape).whole().unwrap();
    let objects = json!([{ "id": "5", "path": "/Game/Door" }, { "id": "6" }]);
    let named = json!({ "objects": objects, "tags": ["Ability.Dash", 3], "pin": 77 });
    assert_eq!(json!(value.shown(&Game)), named);
    let objects = json!([{ "id": "5" }, { "id": "6" }]);
    let bare = json!({ "objects": objects, "tags": [2, 3], "pin": "(hidden)" });
    assert_eq!(json!(value.shown(&())), bare);
}
