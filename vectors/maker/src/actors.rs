//! Vectors for what an actor's bunch holds: references, exports, the opening, blocks and fields.

use posewire_conformance::operations::bits::BitString;
use serde_json::{Value as Json, json};

use crate::builder::{Builder, UE4, UE5, fields, joined};

/// How many outers a reference may hold.
const DEEPEST: usize = 16;

pub(super) fn all(builder: &mut Builder<'_>) {
    references(builder);
    exports(builder);
    openings(builder);
    blocks(builder);
    subobjects(builder);
    calls(builder);
}

/// An export within so many outers, of which the last is null.
fn nested(outers: usize) -> Json {
    (0..outers).fold(null_object(), |outer, _| json!({ "id": 3, "outer": outer, "path": "" }))
}

fn null_object() -> Json {
    json!({ "id": 0 })
}

fn references(builder: &mut Builder<'_>) {
    builder.of("object", "Object", UE5);
    builder.about(&["name.reference"], "Outside exports, any id but 1 is the whole reference.");
    builder.shown("null", null_object()).shown("known", json!({ "id": 301 }));
    builder.shown("widest", json!({ "id": u64::MAX }));
    builder.unwritable(
        "path-for-a-known-id",
        json!({
            "id": 3, "no_load": false, "has_checksum": false,
            "outer": { "id": 0, "no_load": false, "has_checksum": false }, "path": { "narrow": [] },
        }),
    );
    builder.about(&["name.reference"], "The outer of id 1 is not exporting, so it has no flags.");
    builder.shown("by-path", json!({ "id": 1, "outer": { "id": 5 }, "path": "Pawn" }));

    builder.of("reference", "Reference(1)", UE5);
    builder
        .about(&["name.reference"], "The outer comes before the path, and has flags of its own.");
    let package = json!({ "id": 5, "outer": null_object(), "path": "/Game/Hero" });
    builder.shown(
        "in-a-package",
        json!({ "id": 3, "no_load": true, "outer": package, "path": "Hero_C" }),
    );
    builder.about(&["name.reference"], "A checksum follows a path, and never stands without one.");
    builder.shown("checksum", json!({ "id": 3, "has_checksum": true, "outer": null_object(), "path": "é", "checksum": u32::MAX }));
    builder.shown("checksum-flag-alone", json!({ "id": 3, "has_checksum": true }));
    builder.about(&["name.reference"], "A writer leaves the five unused flags clear.");
    builder.noncanonical("unused-flag", "differs_from_writer", &fields(&[(6, 8), (0x80, 8)]));
    builder.about(&["name.reference"], "A reference holds 16 outers, and no more.");
    builder.shown("deepest", nested(DEEPEST));
    let one_more = [&fields(&[(6, 8), (1, 8)]), &deepest_bits(), &fields(&[(0, 32)])];
    builder.invalid("too-deep", "forbidden", &joined(&one_more));
}

/// The bits of `nested(DEEPEST)`: the heads, the null id, and the empty paths.
fn deepest_bits() -> BitString {
    let heads = [(6, 8), (1, 8)].repeat(DEEPEST);
    fields(&[heads, vec![(0, 8)], [(0, 32)].repeat(DEEPEST)].concat())
}

fn exports(builder: &mut Builder<'_>) {
    builder.of("export-list", "Exports", UE5);
    builder.about(&["actor.exports"], "Each export has flags, even one whose path is not sent.");
    builder.shown("none", json!([])).shown("two", json!([{ "id": 14 }, nested(1)]));
    builder.about(&["actor.exports"], "The count is checked against the bits that remain.");
    builder.invalid("cut", "count_too_large", &fields(&[(0, 1), (2, 32), (0, 15)]));
}

fn openings(builder: &mut Builder<'_>) {
    builder.of("opening", "Opening", UE5);
    builder.about(&["actor.open"], "An actor with an odd id was placed, and is only named.");
    builder.shown("placed", json!({ "actor": { "id": 7 } }));
    builder.about(&["actor.open"], "A spawned actor's archetype comes before its level.");
    let spawn = json!({ "location": { "packed": [1, -2, 3] }, "scale": {}, "velocity": {} });
    let opening = json!({ "actor": { "id": 300 }, "archetype": { "id": 5 }, "level": { "id": 3 }, "spawn": spawn });
    builder.shown("spawned-ue5", opening.clone());
    builder.invalid("no-level", "truncated", &fields(&[(4, 8), (10, 8)]));
    builder.of("opening", "Opening", UE4).shown("spawned-ue4", opening);
}

fn blocks(builder: &mut Builder<'_>) {
    builder.of("block", "Block(1)", UE5);
    builder.about(&["actor.block"], "The length is packed, counts bits, and may be 0.");
    builder.shown("empty", json!({ "body": "/0" }));
    builder.shown("properties", json!({ "has_properties": true, "body": "a501/9" }));
    builder.shown("two-groups", json!({ "body": format!("{}/128", "5a".repeat(16)) }));
    builder.noncanonical(
        "overlong",
        "differs_from_writer",
        &fields(&[(2, 2), (3, 8), (0, 8), (1, 1)]),
    );
    builder.about(&["bits.region", "actor.block"], "A body may not be longer than what remains.");
    builder.invalid("a-bit-short", "count_too_large", &fields(&[(2, 2), (18, 8), (0, 8)]));
    builder.invalid("huge", "count_too_large", &fields(&[(2, 2), (0xffff_ffff, 32), (30, 8)]));
}

fn subobjects(builder: &mut Builder<'_>) {
    let subobject = json!({ "id": 4 });
    let stable = json!({ "has_properties": true, "subobject": subobject, "body": "05/3" });
    let created = json!({ "subobject": subobject, "class": { "id": 9 }, "body": "05/3" });
    builder.about(&["actor.block"], "Only the server says whether a subobject's name is stable.");
    builder.of("block/client", "Block(0)", UE5).shown("subobject", stable.clone());
    builder.of("block/server", "Block(1)", UE5).shown("stable", stable);
    builder.about(&["actor.block"], "A subobject's id is never 0.");
    builder.invalid("null-subobject", "forbidden", &fields(&[(0, 2), (0, 8), (1, 1), (0, 8)]));
    builder.about(&["actor.block"], "A destroyed subobject, or one with no class, has no length.");
    builder.shown("destroyed", json!({ "subobject": subobject, "destroyed": 1 }));
    builder.shown("null-class", json!({ "subobject": subobject, "class": null_object() }));
    builder.about(&["actor.block"], "The outer is sent only if it is not the actor.");
    builder.shown(
        "outer",
        json!({ "subobject": subobject, "class": { "id": 9 }, "outer": { "id": 6 }, "body": "/0" }),
    );
    builder.about(
        &["actor.block"],
        "The outer's flag starts at version 18, and `is_destroyed` at 30.",
    );
    for version in [17, 18, 29, 30] {
        builder.of("block/server", "Block(1)", version);
        builder.shown(&format!("created-version-{version}"), created.clone());
    }
}

fn calls(builder: &mut Builder<'_>) {
    builder
        .about(&["actor.field"], "The index is bounded by the count plus 1, so its width varies.");
    builder.of("field/count-95", "Field(95)", UE5);
    for index in [23, 31, 32, 49, 95] {
        builder.shown(&format!("index-{index}"), json!({ "index": index, "payload": "05/3" }));
    }
    builder.unwritable("index-96", json!({ "index": 96, "payload": [] }));
    builder
        .of("field/count-2", "Field(2)", UE5)
        .shown("index-0", json!({ "index": 0, "payload": "/0" }));
    builder
        .about(&["bits.region", "actor.field"], "The length counts bits, and all must be there.");
    builder.shown("a-byte", json!({ "index": 1, "payload": "ff/8" }));
    builder.invalid("a-bit-short", "count_too_large", &fields(&[(1, 1), (16, 8), (0, 7)]));
}
