//! Regions, open-ended lists, optionals, recursion and meanings, against bits worked out by hand.

use posewire_spec::{FaultKind, Layout, Precision, Schema, Stream};
use serde_json::{Value as Json, json};

fn layout(text: &str, ty: &str) -> Layout {
    let schema = Schema::standard().with_files(&[("game.wire", text)]);
    schema.unwrap_or_else(|error| panic!("{error}")).layout(ty, 43).unwrap()
}

/// Digits in the order of the stream, with any spaces between them.
fn packed(digits: &str) -> (Vec<u8>, usize) {
    let bits: Vec<u8> = digits.bytes().filter(|&c| c != b' ').map(|c| c - b'0').collect();
    let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
    (bits.chunks(8).map(byte).collect(), bits.len())
}

#[track_caller]
fn goes_both_ways(layout: &Layout, digits: &str, shown: Json) {
    let (bytes, bits) = packed(digits);
    let decoded = layout.read(Stream::new(&bytes, 0, Some(bits)).unwrap()).unwrap();
    assert_eq!((layout.show(&decoded.value), decoded.noncanonical), (shown.clone(), None));
    let written = layout.write(&layout.quantize(&shown, Precision::Double).unwrap().value).unwrap();
    assert_eq!((written.bytes, written.bits), (bytes, bits));
}

#[track_caller]
fn fault(layout: &Layout, digits: &str) -> (FaultKind, usize) {
    let (bytes, bits) = packed(digits);
    let fault = layout.read(Stream::new(&bytes, 0, Some(bits)).unwrap()).unwrap_err();
    (fault.kind, fault.bit_offset)
}

fn refuses(layout: &Layout, shown: Json) -> bool {
    let quantized = layout.quantize(&shown, Precision::Double);
    quantized.map_or(true, |quantized| layout.write(&quantized.value).is_err())
}

#[test]
fn a_region_is_filled_exactly() {
    let list = layout("A = { items : u2[all] sized by u3  after : flag }", "A");
    goes_both_ways(&list, "001 10 11 1", json!({ "items": [1, 3], "after": true }));
    goes_both_ways(&list, "000 0", json!({ "items": [], "after": false }));
    assert_eq!(fault(&list, "110 10 1 1"), (FaultKind::Truncated, 5));
    assert_eq!(fault(&list, "011 10 11 1"), (FaultKind::CountTooLarge, 3));
    assert!(refuses(&list, json!({ "items": [0, 0, 0, 0], "after": true })));
    assert_eq!(fault(&layout("", "u2 sized by u3"), "110 10 1"), (FaultKind::TrailingBits, 5));
}

#[test]
fn only_the_first_field_of_the_last_item_is_sent() {
    let list = layout("Item = { key : u2 where key != 2  on : flag }", "Item[until key == 2]");
    goes_both_ways(&list, "01", json!([]));
    goes_both_ways(
        &list,
        "00 1 11 0 01",
        json!([{ "key": 0, "on": true }, { "key": 3, "on": false }]),
    );
    assert_eq!(fault(&list, "00 1 0"), (FaultKind::Truncated, 3));
    assert!(refuses(&list, json!([{ "key": 2, "on": true }])));
    assert_eq!(list.size_bounds(), (2, None));
}

#[test]
fn a_type_holds_itself_as_deep_as_it_says() {
    let chain = layout("Link up to 2 deep = { next : optional Link }", "Link");
    goes_both_ways(&chain, "110", json!({ "next": { "next": {} } }));
    assert_eq!(fault(&chain, "1110"), (FaultKind::Forbidden, 3));
    assert!(refuses(&chain, json!({ "next": { "next": { "next": {} } } })));
}

#[test]
fn an_expression_sees_into_records_and_masks() {
    let text =
        "Head = { Mask : u3 }  A = { Head : optional Head  bHigh : flag if bit(Head.Mask, 2) }";
    let masked = layout(text, "A");
    goes_both_ways(&masked, "1 001 1", json!({ "Head": { "Mask": 4 }, "bHigh": true }));
    goes_both_ways(&masked, "1 110", json!({ "Head": { "Mask": 3 } }));
    goes_both_ways(&masked, "0", json!({}));
}

#[test]
fn meanings_go_both_ways() {
    let names = layout("", "u3[4] as enum(a = 1, b, c = 4)");
    goes_both_ways(&names, "100 010 001 110", json!(["a", "b", "c", 3]));
    goes_both_ways(&layout("", "u8 as fixed(2.55)"), "11111111", json!(100));
    goes_both_ways(&layout("", "i4 as fixed(0.25)"), "1011", json!(-12));
    goes_both_ways(&layout("", "u4 as fixed(3, 2)"), "0110", json!(4));
    goes_both_ways(&layout("", "u8[2] as hex"), "01010000 11111111", json!("0aff"));
    goes_both_ways(&layout("", "flag[all] as hex"), "01010000 1", json!("0a01/9"));
    for wrong in ["0a/9", "0a00/8", "0a/3", "0a0", "0g", "é", "0a/x"] {
        assert!(refuses(&layout("", "flag[all] as hex"), json!(wrong)), "{wrong}");
    }
    assert!(refuses(&layout("", "u8[2] as hex"), json!("0a")));
}

#[test]
fn a_private_value_is_neither_shown_nor_explained_unless_asked_for() {
    let text = "Pin = n { low : u4 <- n  let n = low }  Code = pin { pin : Pin as private }
        A = { code : Code  key : u8[1] as hex as private }";
    let hiding = layout(text, "A");
    let (bytes, bits) = packed("1011 11100101");
    let (fields, decoded) = hiding.explain(Stream::new(&bytes, 0, Some(bits)).unwrap());
    let shown = hiding.show(&decoded.unwrap().value);
    assert_eq!(shown, json!({ "code": "(hidden)", "key": "(hidden)" }));
    let told: Vec<_> = fields[1..].iter().map(|f| (&*f.path, &*f.raw, f.value.is_some())).collect();
    assert_eq!(told, [("code", "????", false), ("key", "????????", false)]);
    assert!(refuses(&hiding, shown));
    goes_both_ways(&hiding.showing_private(), "1011 11100101", json!({ "code": 13, "key": "a7" }));
}

#[test]
fn a_type_can_have_hundreds_of_references_or_bury_one() {
    let fields: String = (0..256).map(|n| format!("f{n} : Object\n")).collect();
    assert_eq!(layout(&format!("A = {{ {fields} }}"), "A").size_bounds().0, 256 * 8);
    let nested: String = (0..32).map(|n| format!("T{} = {{ a : T{n} }}\n", n + 1)).collect();
    assert_eq!(layout(&format!("T0 = Object\n{nested}"), "T32").size_bounds().0, 8);
}

/// The first release read this schema, and these bits, just so.
#[test]
fn new_words_are_still_free_as_names() {
    let text = "Object = u1  Field = Object  ReferenceLevel1 = Field
        Block(up: 0..1) = optional { optional : u(up + 1) }
        Stored = {
            all : u2  until : u1  sized : Block(1)  by : ReferenceLevel1
            optional : flag[all]  deep : flag[until]  bit : u1
            hex : flag[until if bit else 0]
            private : u2 as fixed(7 / 2)  tag : u1 as enum(object, private)
        }";
    let shown = json!({
        "all": 1, "until": 1, "sized": 2, "by": 0, "optional": [true], "deep": [false], "bit": 1,
        "hex": [true], "private": 1, "tag": "private",
    });
    goes_both_ways(&layout(text, "Stored"), "10 1 01 0 1 0 1 1 11 1", shown);
    let constant = layout("let all = 2  A = { bits : flag[all]  after : flag }", "A");
    goes_both_ways(&constant, "10 1", json!({ "bits": [true, false], "after": true }));
    let both = Schema::standard().with_files(&[("", text), ("", "Spawned = Opening")]).unwrap();
    let code = both.generate_rust(&["Stored", "Spawned"]).unwrap();
    assert!(code.contains("pub struct StandardReferenceLevel1<"));
}
