//! Classes: their numbers, their layouts on bits worked out by hand, and their mistakes.

use posewire_spec::class::{CallKind, Class, FieldKind};
use posewire_spec::{FaultKind, Layout, Schema, Stream};
use serde_json::{Value as Json, json};

const GAME: &str = r#"
enum EMode { Walk  Swim }
struct FPair { A : u8  bB : bool }
class Base {
    Mode : EMode
    server Zed()
    client apple(Count : u8, bLoud : bool, Pair : FPair)
    multicast Banana_Split()
    multicast BananaBread(Pairs : Array<FPair>)
}
class Derived : Base {
    Pair  : FPair
    Ammo  : u8[2]
    Items : FastArray<FPair>
    Pairs : Array<FPair>
    Late  : u8 if net_version >= 30
    client Odd(First : u8, Second : unknown, Third : u8)
}
"#;

fn schema(text: &str) -> Schema {
    Schema::standard().with_files(&[("game.wire", text)]).unwrap_or_else(|error| panic!("{error}"))
}

fn class(text: &str, name: &str, version: u32) -> Class {
    schema(text).class(name, version).unwrap().unwrap()
}

fn handles(class: &Class) -> Vec<(u32, &str)> {
    class.properties.iter().map(|property| (property.handle, &*property.name)).collect()
}

fn fields(class: &Class) -> Vec<(u32, &str)> {
    class.fields.iter().map(|field| (field.index, &*field.name)).collect()
}

/// A `PackedInt` below 128.
fn packed(value: u64) -> (u64, usize) {
    (value << 1, 8)
}

/// Reads fields that are each a value and a width, and checks that they are written back the same.
fn read(layout: &Layout, fields: &[(u64, usize)]) -> Result<Json, FaultKind> {
    let each_bit = |&(value, width): &(u64, usize)| (0..width).map(move |bit| value >> bit & 1);
    let bits: Vec<u64> = fields.iter().flat_map(each_bit).collect();
    let byte = |bits: &[u64]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | bit as u8);
    let bytes: Vec<u8> = bits.chunks(8).map(byte).collect();
    let stream = Stream::new(&bytes, 0, Some(bits.len())).unwrap();
    let value = layout.read(stream).map_err(|fault| fault.kind)?.value;
    assert_eq!(layout.write(&value).unwrap().bytes, bytes);
    Ok(layout.show(&value))
}

#[test]
fn structs_and_static_arrays_are_flattened_after_the_parent() {
    let expected =
        ["Mode", "Pair.A", "Pair.bB", "Ammo[0]", "Ammo[1]", "Items", "Pairs", "Late"].into_iter();
    let expected: Vec<(u32, &str)> = (1..).zip(expected).collect();
    assert_eq!(handles(&class(GAME, "Derived", 43)), expected);
    assert_eq!(handles(&class(GAME, "Derived", 29)), expected[..7]);
}

#[test]
fn calls_follow_their_own_class_s_properties_by_lower_case_name() {
    let derived = class(GAME, "Derived", 43);
    let expected = [
        (1, "apple"),
        (2, "Banana_Split"),
        (3, "BananaBread"),
        (4, "Zed"),
        (7, "Items"),
        (10, "Odd"),
    ];
    assert_eq!(fields(&derived), expected);
    assert_eq!(derived.field_count, Some(11));
    assert_eq!(derived.fields[3].kind, FieldKind::Call(CallKind::Server));
    assert_eq!(derived.ancestors, ["Base"]);
}

#[test]
fn after_a_gap_only_what_is_numbered_has_a_place() {
    let text = "class Turret { A : u8 ... B : u8  9 C : u8  D : u8  client E()  4 client F()  fields = 6 }";
    let turret = class(text, "Turret", 43);
    assert_eq!(handles(&turret), [(1, "A"), (9, "C"), (10, "D")]);
    assert_eq!(fields(&turret), [(4, "F")]);
    assert_eq!(turret.unplaced, ["B", "E"]);
    assert_eq!((turret.field_count, turret.checksum, turret.is_complete), (Some(6), None, false));
}

#[test]
fn an_array_s_handles_run_on_from_one_element_to_the_next() {
    let layout = schema(GAME).layout("Properties<Derived>", 43).unwrap();
    let list = |handle| {
        let array = [packed(7), (2, 16), packed(handle), (1, 1), packed(0)];
        read(&layout, &[&[packed(1), (1, 2)], &array[..], &[packed(0)]].concat())
    };
    let pairs = json!({ "length": 2, "changes": [{ "handle": 4, "value": { "bB": true } }] });
    let expected = json!([
        { "handle": 1, "value": { "Mode": "Swim" } },
        { "handle": 7, "value": { "Pairs": pairs } },
    ]);
    assert_eq!(list(4), Ok(expected));
    assert_eq!(list(6), Err(FaultKind::Forbidden));
}

#[test]
fn a_handle_that_is_not_described_or_is_a_fast_array_s_is_forbidden() {
    let layout = schema(GAME).layout("Properties<Derived>", 43).unwrap();
    for handle in [6, 9] {
        assert_eq!(read(&layout, &[packed(handle), packed(0)]), Err(FaultKind::Forbidden));
    }
}

#[test]
fn a_parameter_has_a_flag_before_it_unless_it_is_a_boolean() {
    let layout = |name| schema(GAME).layout(name, 43).unwrap();
    let apple = read(&layout("Derived.apple"), &[(0, 1), (1, 1), (1, 1), (7, 8), (0, 1)]);
    assert_eq!(apple, Ok(json!({ "bLoud": true, "Pair": { "A": 7, "bB": false } })));
    let bread = read(&layout("Base.BananaBread"), &[(1, 1), (1, 16), (7, 8), (1, 1)]);
    assert_eq!(bread, Ok(json!({ "Pairs": [{ "A": 7, "bB": true }] })));
    let odd = read(&layout("Derived.Odd"), &[(1, 1), (5, 8), (0xabc, 12)]);
    assert_eq!(odd, Ok(json!({ "First": 5, "Second": "bc0a/12" })));
}

#[test]
fn a_fast_array_sends_deleted_ids_and_then_changed_items() {
    let layout = schema(GAME).layout("Derived.Items", 43).unwrap();
    let header = [(1, 1), (3, 32), (2, 32), (1, 32), (1, 32)];
    let items = [(8, 32), (9, 32), (1, 1), packed(1), (200, 8), packed(0)];
    let changed = json!([{ "id": 9, "properties": [{ "handle": 1, "value": { "A": 200 } }] }]);
    let expected = json!({
        "supports_delta": true, "key": 3, "base_key": 2, "deleted": [8], "changed": changed,
    });
    assert_eq!(read(&layout, &[&header[..], &items].concat()), Ok(expected));
}

#[test]
fn an_enum_counts_its_hidden_last_value() {
    let width = |names: &str, version| {
        let text = format!("enum E {{ {names} }} class C {{ P : E }}");
        class(&text, "C", version).property_layout(1).unwrap().unwrap().size_bounds().0
    };
    let names = ["a b", "a b c", "a b c d", "a b c E_MAX", "a b = 200"];
    assert_eq!(names.map(|names| width(names, 17)), [2, 2, 3, 2, 8]);
    assert_eq!(names.map(|names| width(names, 16)), [1, 2, 2, 2, 8]);
}

#[test]
fn a_name_hides_and_only_replace_changes() {
    let width = |text| schema(text).layout("Player", 43).unwrap().size_bounds().0;
    assert_eq!(width("Uid = u8"), width(""));
    assert_eq!(width("replace Uid = u8"), width("") - 25);
    let replaced = schema("replace Uid = u8");
    assert_eq!(["Uid", "Sync", "Yaw"].map(|name| replaced.is_replaced(name)), [true, true, false]);
}

#[test]
fn the_new_words_are_still_names() {
    let text = "Old = { class : u8  struct : u8  replace : u8  property : u8 <- 0  tags : u8 }";
    assert_eq!(schema(text).layout("Old", 43).unwrap().size_bounds(), (40, Some(40)));
    let text = "class New { client : u8  fields : u8  subobject : u8  \"Has Space\" : u8 }";
    let names = ["client", "fields", "subobject", "Has Space"];
    assert_eq!(handles(&class(text, "New", 43)), (1..).zip(names).collect::<Vec<_>>());
}

const MISTAKES: &[&str] = &[
    "class Hero : Nothing {}",
    "class A : B {}\nclass B : A {}",
    "class Hero {\n    Health : float\n}",
    "class Hero {\n    Items : TArray<u8>\n}",
    "struct FItem { Count : u8 }\nclass Hero {\n    Item : FItm\n}",
    "struct FItem {\n    Next : FItem\n}",
    "struct FItem {\n    client Use()\n}",
    "class Hero {\n    Health : f32\n    Health : u8\n}",
    "class Hero {\n    5 Health : f32\n    4 Armor : u8\n}",
    "class Hero {\n    Ammo : u8[5000]\n}",
    "class Hero {\n    client Say(Text FString)\n}",
    "class Hero {\n    subobject Bag : Nothing\n}",
    "class Hero {}\nclass Hero {}",
    "enum EEmpty {}",
    "replace PackedIn = u8",
    "replace Uid = u8\nreplace Uid = u16",
    "Hit = { items : Array<u8> }",
    "Box<T> = { it : T }",
];

#[test]
fn each_mistake_is_named_at_its_line() {
    let refusal = |text: &&str| {
        Schema::standard().with_files(&[("game.wire", text)]).expect_err(text).to_string()
    };
    insta::assert_snapshot!(MISTAKES.iter().map(refusal).collect::<Vec<_>>().join("\n\n"));
}

#[test]
fn structs_that_multiply_are_refused_before_they_can_hurt() {
    let level = |n: usize, len| format!("struct S{n} {{ A : S{0}{len}  B : S{0}{len} }}\n", n + 1);
    for (levels, len) in [(20, ""), (8, "[1000]")] {
        let structs: String = (0..levels).map(|n| level(n, len)).collect();
        let text = format!("{structs}struct S{levels} {{ A : u8 }}\nclass C {{ P : S0 }}");
        let error = Schema::standard().with_files(&[("game.wire", &text)]).unwrap_err();
        assert!(error.message().contains("limit of"), "{error}");
    }
}
