//! Vectors for the framing's fixed layouts.

use serde_json::json;

use crate::builder::{Builder, UE4, UE5, fields};

pub(super) fn all(builder: &mut Builder<'_>) {
    names(builder);
    packets(builder);
    bunches(builder);
    actors(builder);
}

fn names(builder: &mut Builder<'_>) {
    builder.of("fname", "FName", UE5).about(
        &["name.name"],
        "The index is a packed integer, and a spelled name ends with a number.",
    );
    builder.shown("actor", json!({ "index": 102 })).shown("control", json!({ "index": 255 }));
    for (name, text) in [("spelled", "Socket"), ("spelled-empty", ""), ("spelled-wide", "é")] {
        builder.shown(name, json!({ "spelled": { "text": text, "number": 3 } }));
    }
    builder
        .of("spelled-name", "SpelledName", UE5)
        .shown("negative", json!({ "text": "A", "number": -1 }));

    builder
        .of("object-head/plain", "ObjectHead(0)", UE5)
        .about(&["name.reference"], "Outside exports, only id 1 is followed by flags.");
    builder
        .shown("null", json!({ "id": 0 }))
        .shown("known", json!({ "id": 300 }))
        .shown("default", json!({ "id": 1, "has_path": true }));
    builder
        .of("object-head/exporting", "ObjectHead(1)", UE5)
        .about(&["name.reference"], "In exports, every id but 0 is followed by flags.");
    builder.shown("null", json!({ "id": 0 })).shown("no-path", json!({ "id": 14 }));
    builder.shown(
        "all-flags",
        json!({ "id": u64::MAX, "has_path": true, "no_load": true, "has_checksum": true }),
    );
    builder.noncanonical("unused-flag", "differs_from_writer", &fields(&[(6, 8), (9, 8)]));
    builder.about(&["name.reference"], "The checksum follows the path only if it was announced.");
    builder
        .of("object-path", "ObjectPath(0)", UE5)
        .shown("bare", json!({ "path": "Default__Pawn" }));
    builder
        .of("object-path", "ObjectPath(1)", UE5)
        .shown("checksum", json!({ "path": "A", "checksum": u32::MAX }));
}

fn packets(builder: &mut Builder<'_>) {
    builder
        .about(&["packet.prefix"], "The handshake flag comes after the magic header and both ids.");
    builder.of("prefix", "Prefix(0,0)", UE4).shown("no-ids", json!({ "handshake": true }));
    builder.of("prefix", "Prefix(0,1)", UE5).shown("ids", json!({ "session": 2, "client": 5 }));
    builder.of("prefix", "Prefix(32,1)", UE5).shown(
        "magic",
        json!({ "magic": 0x8000_0001u32, "session": 0, "client": 0, "handshake": true }),
    );
    builder
        .of("handshake", "HandshakeStart", UE5)
        .about(&["packet.handshake"], "The restart flag puts every byte after it off by a bit.");
    builder.shown("challenge", json!({ "least_version": 3, "version": 4, "kind": "challenge", "sent": 1, "checksum": 0xdead_beefu32 }));

    builder.of("packet-header/server", "PacketHeader(1)", UE5).about(
        &["packet.header"],
        "The word count comes first, then the ack, and then the sequence.",
    );
    builder.shown("plain", json!({ "acked": 1, "sequence": 16383, "history": [1] }));
    builder.about(
        &["packet.ack", "packet.header"],
        "History can take up to eight words, the newest packets first.",
    );
    builder.shown("eight-words", json!({ "acked": 300, "sequence": 0, "history": [1, 2, 3, 4, 5, 6, 7, u32::MAX], "jitter_clock": 1023 }));
    let nine = [(8, 4), (0, 28), (1, 64), (0, 64), (0, 64), (0, 64), (0, 1)];
    builder.noncanonical("nine-words", "differs_from_writer", &fields(&nine));
    builder.about(&["packet.header"], "Only a server's frame-time flag is followed by a byte.");
    builder.shown("frame-time", json!({ "acked": 0, "sequence": 0, "history": [0], "jitter_clock": 5, "has_frame_time": true, "frame_time": 33 }));
    builder.of("packet-header/client", "PacketHeader(0)", UE5);
    builder.shown("frame-time", json!({ "acked": 0, "sequence": 0, "history": [0], "jitter_clock": 5, "has_frame_time": true }));
}

fn bunches(builder: &mut Builder<'_>) {
    for (prefix, version) in [("bunch-header/version-35", 35), ("bunch-header/version-36", 36)] {
        builder.of(prefix, "BunchHeader(1024)", version).about(
            &["bunch.header"],
            "A fragment has two flags before version 36, and three from then on.",
        );
        builder.shown(
            "last-fragment",
            json!({ "channel": 9, "partial": true, "last": true, "length": 8191 }),
        );
        builder.about(&["bunch.header"], "The sequence has ten bits and comes before the fragment flags, and later fragments have the name too.");
        builder.shown("reliable-fragment", json!({ "channel": 200, "reliable": true, "sequence": 1023, "partial": true, "last": true, "name": { "index": 102 }, "length": 8 }));
    }
    builder.of("bunch-header", "BunchHeader(1024)", UE5).about(&["bunch.header"], "Open and close are sent only after the control flag, and an unreliable opening has a name.");
    builder.shown("update", json!({ "channel": 2, "length": 0 }));
    builder.shown("open", json!({ "channel": 2, "open": true, "has_exports": true, "has_mapped": true, "name": { "index": 102 }, "length": 1 }));
    builder.noncanonical(
        "needless-control",
        "differs_from_writer",
        &fields(&[(1, 3), (0, 2), (4, 8), (0, 3), (0, 13)]),
    );
    builder.about(
        &["bunch.header", "int.bounded"],
        "The close reason is bounded by 15, so 7 takes three bits and 1 takes four.",
    );
    builder
        .shown("dormancy", json!({ "channel": 2, "close_reason": 1, "paused": true, "length": 0 }));
    builder.shown("reason-7", json!({ "channel": 2, "close_reason": 7, "length": 0 }));
    builder.of("bunch-header/large", "BunchHeader(1027)", UE5).about(
        &["bunch.header", "int.bounded"],
        "Just above 1024 bytes, very short lengths take a fourteenth bit.",
    );
    builder
        .shown("short", json!({ "channel": 2, "length": 23 }))
        .shown("longer", json!({ "channel": 2, "length": 24 }));
}

fn actors(builder: &mut Builder<'_>) {
    builder.about(&["control.message"], "Hello gains its feature bits at version 28.");
    builder
        .of("hello", "Hello", 27)
        .shown("version-27", json!({ "little_endian": 1, "checksum": 5, "encryption_token": "" }));
    builder.of("hello", "Hello", 28).shown(
        "version-28",
        json!({ "little_endian": 1, "checksum": 5, "encryption_token": "k", "features": 1 }),
    );
    builder
        .of("exports", "ExportsHeader", UE5)
        .about(&["actor.exports"], "The count is 32 bits after a flag, and at most 2048.");
    builder.shown("most", json!(2048)).invalid(
        "too-many",
        "forbidden",
        &fields(&[(0, 1), (2049, 32)]),
    );
    builder.invalid("replay", "forbidden", &fields(&[(1, 1), (1, 32)]));
    builder
        .of("mapped", "MappedIds", UE5)
        .about(&["actor.mapped"], "The count is 16 plain bits, and the ids are packed.");
    builder.shown("none", json!([])).shown("two", json!([5, 300])).invalid(
        "cut",
        "count_too_large",
        &fields(&[(2, 16), (10, 8)]),
    );
    builder
        .of("block-header", "BlockHeader", UE5)
        .about(&["actor.block"], "The flag for properties comes before the flag for the actor.");
    builder
        .shown("subobject", json!({ "has_properties": true }))
        .shown("rpcs", json!({ "is_actor": true }));

    builder
        .about(&["actor.open"], "A raw spawn vector has doubles from version 22 on, except at 26.");
    for (version, key) in [(21, "singles"), (22, "doubles"), (26, "singles")] {
        builder
            .of("spawn-vector", "SpawnVector", version)
            .shown(&format!("raw-version-{version}"), json!({ key: [1.5, -2, 0] }));
    }
    for (prefix, version) in [("spawn/ue4", UE4), ("spawn/ue5", UE5)] {
        builder
            .of(prefix, "Spawn", version)
            .about(&["actor.open"], "Each part has a flag, and the rotation has 16-bit angles.");
        builder.shown("defaults", json!({ "location": {}, "scale": {}, "velocity": {} }));
        builder.shown("placed", json!({ "location": { "packed": [4000.5, -3, 90] }, "rotation": [0, 90, 0], "scale": { "packed": [2, 2, 2] }, "velocity": {} }));
    }
}
