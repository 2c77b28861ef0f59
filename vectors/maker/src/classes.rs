//! Vectors for properties, arrays and calls, on the engine's own classes.

use serde_json::{Value as Json, json};

use crate::builder::{Builder, UE4, UE5, fields, joined};

pub(super) fn all(builder: &mut Builder<'_>) {
    properties(builder);
    steps(builder);
    handles(builder);
    arrays(builder);
    calls(builder);
    deltas(builder);
    sync(builder);
}

fn property(handle: u32, name: &str, value: Json) -> Json {
    json!({ "handle": handle, "value": { name: value } })
}

/// A `PackedInt` below 128.
fn packed(value: i128) -> (i128, u32) {
    (2 * value, 8)
}

fn steps(builder: &mut Builder<'_>) {
    builder.of("properties-header", "PropertiesHeader", UE5);
    builder.about(&["actor.properties"], "One flag comes before the first handle, and is clear.");
    builder.shown("plain", json!({})).shown("checksums", json!({ "has_checksums": true }));

    builder.of("property-handle", "PropertyHandle", UE5);
    builder.about(&["class.properties"], "A handle is packed, so 128 takes a second group.");
    builder.shown("127", json!(127)).shown("128", json!(128));

    builder.of("next-property", "NextProperty", UE5);
    builder.about(&["class.properties"], "A value follows every handle but 0, with no length.");
    builder.shown("end", json!({ "handle": 0 }));
    builder.shown("a-flag", json!({ "handle": 2, "rest": "0100/9" }));
    builder.unwritable("value-after-the-end", json!({ "handle": 0, "rest": [true] }));
}

fn properties(builder: &mut Builder<'_>) {
    builder.of("properties", "Properties<Actor>", UE5).about(
        &["class.properties", "actor.properties"],
        "Each value follows its handle with no length, and handle 0 ends the list.",
    );
    let [hidden, role] = [property(2, "bHidden", json!(true)), property(14, "Role", json!(3))];
    builder.shown("none", json!([])).shown("two", json!([hidden, role]));
    builder.invalid("no-end", "truncated", &fields(&[packed(2), (1, 1)]));
    builder.invalid("past-the-last", "forbidden", &fields(&[packed(16), (0, 16)]));

    builder.about(
        &["class.enum"],
        "Four values and the `_MAX` take three bits from version 17, and two before.",
    );
    for version in [16, 17] {
        builder.of("enum", "EnumValue(4)", version).shown(&format!("version-{version}"), json!(3));
    }
    builder.about(
        &["class.enum"],
        "The bits are plain, so a small value takes as many as a large one.",
    );
    builder.of("enum", "EnumValue(5)", UE5).shown("not-bounded", json!(1));

    builder.about(
        &["actor.handles", "engine.actor"],
        "Movement is handle 6 in UE4, and follows the attachment in 5.7.",
    );
    let movement = json!({ "location": [1, 2, 3], "rotation": [0, 90, 0], "velocity": [0, 0, 0] });
    for (name, version, at, parent_at) in [("ue4", UE4, 6, 7), ("ue5", UE5, 12, 6)] {
        let mut list = [
            property(at, "ReplicatedMovement", movement.clone()),
            property(parent_at, "AttachmentReplication.AttachParent", json!({ "id": 14 })),
        ];
        list.sort_by_key(|property| property["handle"].as_u64());
        builder.of("actor-handles", "Properties<Actor>", version).shown(name, json!(list));
    }
    builder.about(
        &["engine.versions", "actor.handles"],
        "In 4.24, bit-fields in one byte come by name.",
    );
    builder
        .of("actor-handles", "Properties<Actor>", 13)
        .shown("by-name", json!([property(1, "bHidden", json!(true))]));
}

/// One property of each class, late enough to depend on those before it.
fn handles(builder: &mut Builder<'_>) {
    let object = json!({ "id": 14 });
    let cases = [
        ("engine.pawn", "Pawn", UE5, 18, "PlayerState", object.clone()),
        ("engine.pawn", "Pawn", UE4, 17, "PlayerState", object.clone()),
        (
            "engine.character",
            "Character",
            UE5,
            22,
            "ReplicatedBasedMovement.bServerHasBaseComponent",
            json!(true),
        ),
        ("engine.character", "Character", UE4, 29, "ReplicatedMovementMode", json!(3)),
        ("engine.controller", "PlayerController", UE5, 17, "Pawn", object.clone()),
        ("engine.player-state", "PlayerState", UE5, 26, "PlayerNamePrivate", json!("Ada")),
        (
            "engine.game-state",
            "GameStateBase",
            UE5,
            19,
            "ReplicatedWorldTimeSecondsDouble",
            json!(1.5),
        ),
        ("engine.world", "WorldSettings", UE5, 17, "WorldGravityZ", json!(-980)),
        (
            "engine.debugger",
            "GameplayDebuggerCategoryReplicator",
            UE5,
            16,
            "OwnerPC",
            object.clone(),
        ),
        ("engine.components", "SceneComponent", UE5, 17, "Mobility", json!(2)),
        ("ability.component", "AbilitySystemComponent", UE5, 7, "AvatarActor", object),
    ];
    for (clause, class, version, handle, name, value) in cases {
        builder.of(&format!("handles/{class}"), &format!("Properties<{class}>"), version).about(
            &[clause, "class.handles"],
            "A parent's handles come first, and a flattened struct takes one for each member.",
        );
        builder.shown(&format!("version-{version}"), json!([property(handle, name, value)]));
    }
}

fn arrays(builder: &mut Builder<'_>) {
    builder.of("array", "ArrayChanges<FGameplayAttributeData>", UE5).about(
        &["class.array"],
        "With two members to an element, handle 3 is the second element's first, and 4 is the last.",
    );
    let changes = [property(3, "BaseValue", json!(1)), property(4, "CurrentValue", json!(2))];
    builder.shown("second-element", json!({ "length": 2, "changes": changes }));
    builder.invalid(
        "past-the-end",
        "forbidden",
        &fields(&[(2, 16), packed(5), (0, 32), packed(0)]),
    );
    builder.about(
        &["class.array"],
        "Only what changed is sent, so a length may come with no element.",
    );
    builder.shown("only-the-length", json!({ "length": 300, "changes": [] }));

    builder.of("whole-array", "WholeArray<FGameplayAttributeData>", UE5).about(
        &["class.whole"],
        "A whole array has every member of every element, with no handles and no end mark.",
    );
    builder.shown("empty", json!([])).shown("one", json!([{ "BaseValue": 1, "CurrentValue": 2 }]));
    builder.invalid("cut", "count_too_large", &fields(&[(2, 16), (0, 64)]));
}

fn calls(builder: &mut Builder<'_>) {
    builder.of("call", "Controller.ClientSetRotation", UE5).about(
        &["class.call"],
        "A boolean is its own bit, and any other parameter has a flag before it.",
    );
    builder.shown("given", json!({ "NewRotation": [0, 90, 0], "bResetCamera": false }));
    builder.shown("default", json!({ "bResetCamera": true }));
    builder
        .of("call", "PlayerController.ClientSetViewTarget", UE5)
        .about(&["class.call", "class.whole"], "A struct has one flag, and then all its members.");
    let blend =
        json!({ "BlendTime": 0, "BlendFunction": 1, "BlendExp": 2, "bLockOutgoing": false });
    builder.shown("struct", json!({ "A": { "id": 14 }, "TransitionParams": blend }));
    builder.about(&["class.call"], "What no source describes is the rest of the payload.");
    builder
        .of("unknown-bits", "UnknownBits", UE5)
        .valid("nine", json!([true, false, true, true, false, false, false, false, true]));

    builder.of("field-index", "Field(95)", UE5).about(
        &["class.fields"],
        "With 95 fields the bound is 96, so index 49 takes six bits and index 23 takes seven.",
    );
    for index in [23, 49] {
        builder.valid(&index.to_string(), json!({ "index": index, "payload": [true] }));
    }
}

fn deltas(builder: &mut Builder<'_>) {
    builder.of("custom-delta", "CustomDelta<FGameplayTagCountContainer>", UE5);
    builder.about(&["class.delta"], "One flag comes before the struct's own bits.");
    let counts = json!({ "removed": [98], "changed": [] });
    builder.shown("tag-counts", json!({ "supports_delta": true, "value": counts }));

    let changes = |deleted: Json, changed: Json| json!({ "supports_delta": true, "key": 7, "base_key": 5, "deleted": deleted, "changed": changed });
    builder.of("fast-array", "FastArrayChanges<FGameplayAbilitySpec>", UE5).about(
        &["class.fast-array", "ability.structs"],
        "Both counts come before the deleted ids, and an item has a flag and then handles from 1.",
    );
    let properties = [property(1, "Handle.Handle", json!(7707)), property(4, "InputID", json!(-1))];
    builder.shown("both", changes(json!([2]), json!([{ "id": 3, "properties": properties }])));
    builder.shown("unchanged-item", changes(json!([]), json!([{ "id": 3 }])));
    builder.about(
        &["class.fast-array"],
        "Each count is at most 2048, and must fit in the bits that are left.",
    );
    let head = fields(&[(1, 1), (7, 32), (5, 32)]);
    builder.invalid("too-many", "forbidden", &joined(&[&head, &fields(&[(2049, 32), (0, 32)])]));
    builder.invalid(
        "most-but-cut",
        "count_too_large",
        &joined(&[&head, &fields(&[(2048, 32), (0, 32)])]),
    );

    builder.of("plain-fast-array", "PlainFastArrayChanges<FGameplayAttributeData>", UE5);
    builder.about(
        &["class.plain-fast-array"],
        "A plain item is its id and then every member, with no flag.",
    );
    let item = json!({ "id": 3, "value": { "BaseValue": 1, "CurrentValue": 2 } });
    builder.shown("one", changes(json!([]), json!([item])));
}

fn sync(builder: &mut Builder<'_>) {
    let player = json!({ "uid": "7", "location": { "scaled": [100, -200, 300] }, "yaw": 64 });
    let message = builder.of("sync-block", "Sync", UE5).bits_of(&json!({ "players": [player] }));
    let body = joined(&[&fields(&[(0, 1), packed(16)]), &message, &fields(&[packed(0)])]);
    builder.of("sync-block", "Block(1)", UE5).about(
        &["actor.sync", "actor.properties"],
        "The body is a clear bit, handle 16, the message, and handle 0, and the length counts them all.",
    );
    builder.valid("one-player", json!({ "has_properties": true, "body": body.0 }));
}
