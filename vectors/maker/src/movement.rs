//! Vectors for replicated movement.

use serde_json::{Value as Json, json};

use crate::builder::{Builder, DIALECTS, UE4, UE5, fields, joined, scaled};
use posewire_conformance::operations::types::merged;

fn movement(more: Json) -> Json {
    let plain = json!({
        "sleeping": false,
        "location": scaled([300_025, -120_050, 9000]),
        "rotation": [0, 128, 3],
        "velocity": scaled([-600, 0, 7]),
    });
    merged(plain, more)
}

pub(super) fn all(builder: &mut Builder<'_>) {
    for (dialect, version) in DIALECTS {
        let prefix = format!("movement/{dialect}");
        builder.of(&prefix, "Movement(100,8,1)", version);
        builder.about(
            &["movement.layout"],
            "Sleeping is the first flag, and only physics adds a part.",
        );
        builder.valid("plain", movement(json!({})));
        builder.valid("sleeping", movement(json!({ "sleeping": true })));
        builder.valid("physics", movement(json!({ "angular_velocity": scaled([1, -2, 900]) })));
        builder.about(
            &["movement.settings"],
            "Each vector has its own max_bits, and angles their size.",
        );
        let telling = json!({ "location": scaled([1000, 0, 0]), "velocity": scaled([0, 4000, 0]) });
        for settings in ["1,8,1", "10,16,100", "100,16,10"] {
            builder.of(&prefix, &format!("Movement({settings})"), version);
            builder.valid(&settings.replace(',', "-"), movement(telling.clone()));
        }
    }
    builder.about(&["movement.settings"], "The scale picks max_bits, and so the header's length.");
    for (scale, max_bits) in [(1, 24), (10, 27), (100, 30)] {
        builder.of(&format!("movement-vector/{scale}"), &format!("MovementVector({scale})"), UE4);
        for bits in [max_bits - 16, max_bits - 15, max_bits] {
            builder.valid(&format!("{bits}-bits"), scaled([1, (1 << bits) - 1, -1]));
        }
    }
    builder.about(&["movement.settings"], "In the ue5 layout the scale changes no bit.");
    builder
        .of("movement-vector/100", "MovementVector(100)", UE5)
        .valid("ue5", scaled([1 << 31, 0, -1]));
    versions(builder);
}

fn versions(builder: &mut Builder<'_>) {
    let at = |builder: &mut Builder<'_>, version: u32| {
        builder.of(&format!("movement/version-{version}"), "Movement(100,8,1)", version);
    };
    builder.about(&["movement.frames"], "There are four flags from version 25, except at 26.");
    for version in [24, 25, 27, 26] {
        at(builder, version);
        builder.valid("plain", movement(json!({})));
    }
    builder.unwritable("frame", movement(json!({ "server_frame": 1 })));
    builder.about(&["movement.acceleration"], "The last flag is there from version 35.");
    for version in [35, 34] {
        at(builder, version);
        builder.valid("plain", movement(json!({})));
    }
    builder.unwritable("acceleration", movement(json!({ "acceleration": scaled([0; 3]) })));
    at(builder, UE5);
    builder.valid("acceleration", movement(json!({ "acceleration": scaled([0, 0, -980]) })));
    builder.about(&["movement.frames"], "The frame comes before the handle, and 0 is not absent.");
    builder.valid("frame", movement(json!({ "server_frame": 0 })));
    builder.valid("handle", movement(json!({ "physics_handle": 300 })));
    let everything = json!({
        "sleeping": true, "angular_velocity": scaled([1, 2, 3]), "server_frame": 70_000,
        "physics_handle": 5, "acceleration": scaled([-4, 5, 6]),
    });
    builder.valid("everything", movement(everything));
    builder
        .about(&["bits.canonical", "int.packed.overlong"], "A non-canonical part marks the whole.");
    let framed = builder.bits_of(&movement(json!({ "server_frame": 0 })));
    let padded = joined(&[&framed.first(framed.len() - 9), &fields(&[(1, 16), (0, 1)])]);
    builder.noncanonical("padded-frame", "needless_group", &padded);
}
