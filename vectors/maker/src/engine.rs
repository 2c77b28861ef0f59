//! Vectors for the engine's structs that have a serializer of their own.

use posewire_conformance::operations::types::merged;
use serde_json::{Value as Json, json};

use crate::builder::{Builder, UE4, UE5, fields};

pub(super) fn all(builder: &mut Builder<'_>) {
    values(builder);
    net_ids(builder);
    tags(builder);
    effects(builder);
    montages(builder);
    moves(builder);
    control_messages(builder);
}

fn object(id: u32) -> Json {
    json!({ "id": id })
}

/// A hit with every member left out that can be.
fn bare_hit() -> Json {
    json!({
        "bBlockingHit": true, "bStartPenetrating": false, "Time": 0.25, "Location": [1, 2, 3],
        "Normal": [0, 0, 1], "TraceStart": [0, 0, 0], "TraceEnd": [4, 8, 12],
        "PhysMaterial": object(9), "Actor": object(14), "Component": object(16), "BoneName": { "index": 0 },
    })
}

fn full_hit() -> Json {
    let more = json!({
        "ImpactPoint": [1, 2, 4], "ImpactNormal": [-1, 0, 0], "PenetrationDepth": 0.5, "Item": 2,
        "InstanceIndex": 2, "Unnamed8": 0, "FaceIndex": 70, "ElementIndex": 5,
    });
    merged(bare_hit(), more)
}

fn values(builder: &mut Builder<'_>) {
    builder.about(&["engine.vector"], "A vector has doubles from version 22 on, except at 26.");
    for (version, form) in [(21, "singles"), (22, "doubles"), (26, "singles")] {
        builder.of("fvector", "Vector", version);
        builder.shown(&format!("version-{version}"), json!({ form: [1.5, -2, 0] }));
    }

    builder
        .of("text", "FText", UE5)
        .about(&["engine.text"], "The kind decides which strings follow.");
    builder.shown(
        "base",
        json!({ "flags": 8, "kind": 0, "namespace": "UI", "key": "K", "source": "Hi" }),
    );
    builder.shown("table", json!({ "flags": 0, "kind": 11, "table": { "index": 0 }, "key": "K" }));
    builder.about(&["engine.text"], "The boolean before an invariant string takes 32 bits.");
    builder.shown("empty", json!({ "flags": 0, "kind": 255 }));
    builder.shown("invariant", json!({ "flags": 2, "kind": 255, "source": "Hi" }));

    builder.of("field-path", "FieldPath", UE5);
    builder.about(&["engine.field-path"], "The count is 32 plain bits, and the owner comes last.");
    builder.shown("empty", json!({ "path": [], "owner": object(0) }));
    builder.shown("one", json!({ "path": [{ "index": 248 }], "owner": object(9) }));

    builder.about(
        &["engine.hit"],
        "A set flag leaves its member out, and there are seven flags before version 17.",
    );
    builder.of("hit", "HitResult", UE5).shown("full", full_hit());
    builder.of("hit", "HitResult", UE4).shown("bare", bare_hit());
    builder.of("hit", "HitResult", 16).shown("version-16", bare_hit());
}

fn net_ids(builder: &mut Builder<'_>) {
    builder.about(&["engine.net-id"], "The empty id is the byte 3, and nothing follows it.");
    builder
        .of("net-id", "NetId", UE5)
        .shown("empty", json!({ "empty": true, "service": 0, "bytes": "" }));
    builder.of("net-id", "NetIdParts", UE5).about(
        &["engine.net-id"],
        "An encoded id has a count of 8 bits, or for service 30 a byte and a count of 32.",
    );
    builder.shown("padded", json!({ "padded": true, "service": 1, "bytes": "0abc" }));
    builder.shown("service-30", json!({ "service": 30, "provider": 2, "bytes": "ff" }));
    builder.about(&["engine.net-id"], "Service 31 gives its name before the id.");
    builder
        .shown("named", json!({ "service": 31, "service_name": "X", "bytes": "", "text": "id" }));
}

fn tags(builder: &mut Builder<'_>) {
    builder.about(&["ability.tag"], "From version 36, a set flag comes before the index.");
    builder.of("tag", "GameplayTag", 35).shown("version-35", json!(314));
    builder.of("tag", "TagIndex", 36).shown("version-36", json!(314));
    builder.about(&["ability.named-tag"], "From version 36, two clear flags come before the name.");
    for version in [35, 36] {
        builder.of("named-tag", "NamedTag", version);
        builder.shown(
            &format!("version-{version}"),
            json!({ "spelled": { "text": "A.B", "number": 0 } }),
        );
    }
    builder.of("tags", "GameplayTags", UE5);
    builder.about(
        &["ability.tags"],
        "The flag is set for an empty container, and the count has six bits.",
    );
    builder.shown("empty", json!([])).shown("two", json!([277, 1]));
    builder.noncanonical("counted-zero", "differs_from_writer", &fields(&[(0, 1), (0, 6)]));

    builder.about(
        &["ability.tag-counts"],
        "Removed tags come first, and a changed one may have a count.",
    );
    builder.of("tag-counts", "TagCounts", UE5);
    builder.shown("removed", json!({ "removed": [98], "changed": [] }));
    builder.shown("changed", json!({ "removed": [], "changed": [{ "tag": 314 }] }));
    builder.of("tag-counts", "TagCount", UE5).shown("counted", json!({ "tag": 314, "count": 200 }));

    builder.of("key", "PredictionKey", 34);
    builder.about(&["ability.key"], "The server's flag is sent even with no key.");
    builder.shown("none", json!({ "bIsServerInitiated": true, "Current": 0 }));
    builder.about(
        &["ability.key"],
        "Before version 34, a key has a flag for its base, ahead of the server's.",
    );
    let key = json!({ "bIsServerInitiated": false, "Current": 300 });
    builder.shown("version-34", key.clone());
    builder.of("key", "PredictionKey", 33).shown("version-33", key.clone());
    builder.shown("base", merged(key, json!({ "Base": 299 })));
}

fn effects(builder: &mut Builder<'_>) {
    let context = json!({
        "struct_index": 0, "Instigator": object(14), "EffectCauser": object(16), "AbilityCDO": object(9),
        "SourceObject": object(18), "Actors": [object(20)], "HitResult": full_hit(),
        "WorldOrigin": { "doubles": [1.5, 2, 3] },
    });
    builder.about(&["ability.context"], "All seven flags come before the first member.");
    builder.of("context", "EffectContext", 36).shown("bare", json!({ "Actors": [] }));
    builder.of("context", "EffectContextHandle", UE5).shown("none", json!({}));
    builder.shown("full", json!({ "Data": context }));

    let bare = json!({ "AggregatedSourceTags": [], "AggregatedTargetTags": [5] });
    let members = json!({
        "NormalizedMagnitude": 0.5, "RawMagnitude": 20, "EffectContext": {}, "Location": [1.5, 2, 3],
        "Normal": [1, 0, 0], "Instigator": object(14), "EffectCauser": object(16),
        "SourceObject": object(18), "TargetAttachComponent": object(20), "PhysicalMaterial": object(9),
        "GameplayEffectLevel": 31, "AbilityLevel": 2,
    });
    builder.of("cue", "CueParameters", UE5);
    builder.about(&["ability.cue"], "The tags come between the twelve flags and the members.");
    builder.shown("bare", bare.clone()).shown("full", merged(bare, members));
}

fn montages(builder: &mut Builder<'_>) {
    let montage = |more: Json| {
        let common = json!({
            "IsStopped": true, "SkipPositionCorrection": false, "bSkipPlayRate": false,
            "Animation": object(9), "PlayRate": 1, "BlendTime": 0.25, "NextSectionID": 0,
            "PlayInstanceId": 23, "PredictionKey": { "bIsServerInitiated": false, "Current": 0 },
        });
        merged(common, more)
    };
    builder.about(
        &["ability.montage"],
        "Version 33 adds the first flag, and version 37 the play count.",
    );
    builder
        .of("montage", "AnimMontage", 32)
        .shown("section", montage(json!({ "SectionIdToPlay": 127 })));
    builder
        .of("montage", "AnimMontage", 33)
        .shown("version-33", montage(json!({ "Position": 0.5 })));
    let slot =
        json!({ "Position": 0, "BlendOutTime": 0.5, "SlotName": { "index": 0 }, "PlayCount": 2 });
    builder.of("montage", "AnimMontage", 37).shown("slot", montage(slot));
}

fn moves(builder: &mut Builder<'_>) {
    let plain = json!({ "TimeStamp": 2.5, "Acceleration": [2048, 0, 0], "Location": [1.25, 2, 90], "ControlRotation": [0, 90, 0] });
    let jump = merged(plain.clone(), json!({ "CompressedMoveFlags": 1 }));
    builder.about(&["moves.request"], "A move's flags are sent only after a set bit.");
    builder.of("move", "Move", UE4).shown("jump", jump.clone());
    builder.about(&["moves.request"], "Only the new move has a base, a bone and a mode.");
    let alone = json!({ "NewMove": plain, "bDisableCombinedScopedMove": false, "left_over": "" });
    let more = json!({
        "MovementBase": object(9), "MovementBaseBoneName": { "index": 0 }, "MovementMode": 3,
        "bIsDualHybridRootMotionMove": false, "PendingMove": jump, "OldMove": plain, "left_over": "a5",
    });
    builder.of("moves", "Moves", UE5).shown("alone", alone.clone());
    builder.of("moves", "PackedMoves", UE5).shown("three", merged(alone, more));

    builder.about(
        &["moves.response"],
        "A good move takes 33 bits, and the length covers a correction too.",
    );
    builder.of("move-response", "MoveResponse", UE5);
    builder.shown("good", json!({ "bAckGoodMove": true, "TimeStamp": 2.5, "left_over": "" }));
    builder.of("move-response", "PackedMoveResponse", UE5);
    builder
        .shown("correction", json!({ "bAckGoodMove": false, "TimeStamp": 2.5, "left_over": "a5" }));
    builder.invalid("too-short", "truncated", &fields(&[(2 * 32, 8), (1, 33)]));
}

fn control_messages(builder: &mut Builder<'_>) {
    let account = json!({ "empty": true, "service": 0, "bytes": "" });
    let welcome = json!({ "map": "/Game/A", "game_mode": "B", "redirect": "" });
    let login =
        json!({ "response": "0", "url": "?Name=Ada", "account": account, "platform": "NULL" });
    let join = json!({ "request": "?Name=Bo", "account": account });
    builder.about(&["control.kinds"], "The arguments follow each other with no length.");
    builder.of("control", "Welcome", UE5).shown("welcome-arguments", welcome.clone());
    builder.of("control", "Login", UE5).shown("login-arguments", login.clone());
    builder.of("control", "JoinRequest", UE5).shown("join-arguments", join.clone());

    let hello = json!({ "little_endian": 1, "checksum": 5, "encryption_token": "", "features": 0 });
    let messages = [
        ("Hello", json!({ "hello": hello })),
        ("Welcome", json!({ "welcome": welcome })),
        ("Upgrade", json!({ "checksum": 5, "left_over": "" })),
        ("Challenge", json!({ "text": "1A2B" })),
        ("Netspeed", json!({ "rate": 100_000 })),
        ("Login", json!({ "login": login })),
        ("Join", json!({})),
        ("JoinSplit", json!({ "join": join })),
        ("Skip", json!({ "package": "000102030405060708090a0b0c0d0e0f" })),
        ("PCSwap", json!({ "index": -1 })),
        ("NetGUIDAssign", json!({ "object": 300, "text": "A" })),
        ("GameSpecific", json!({ "game_kind": 7, "text": "A" })),
        ("NetPing", json!({ "left_over": "a5" })),
    ];
    builder.of("control", "ControlMessage", UE5);
    builder.about(&["control.kinds"], "The kind is a plain byte, and alone decides what follows.");
    for (kind, arguments) in messages {
        builder.shown(&kind.to_lowercase(), merged(json!({ "kind": kind }), arguments));
    }
}
