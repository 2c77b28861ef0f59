//! Misreadings of the layout. Each is the interpreter, running a schema with one thing changed.

use posewire_conformance::check::{Own, Reference};
use posewire_spec::{CHAPTERS, Schema};

const UE5: &str = "let ue5 = net_version >= 23 and net_version != 26";
const UE4_WIDTH: &str = "min(max(bit_length(xyz), 1), max_bits) - 1";
const GROUP: &str =
    "more  : flag  <- value >= 2^(7 * i + 7)\n        digit : u7    <- value / 2^(7 * i) % 2^7";
const LEB128: &str =
    "digit : u7 <- value / 2^(7 * i) % 2^7\n more : flag <- value >= 2^(7 * i + 7)";

/// The name, the clause, the right text and the wrong one.
#[rustfmt::skip]
const MISREADINGS: &[[&str; 4]] = &[
    ["a last bit up to max itself", "int.bounded", "low + 2^k < max", "low + 2^k <= max"],
    ["LEB128", "int.packed", GROUP, LEB128],
    ["only four groups", "int.packed", "up to 5", "up to 4"],
    ["a sixth group", "int.packed.overlong", "up to 5", "up to 6"],
    ["ue5 at version 26", "vector.dialect", UE5, "let ue5 = net_version >= 23"],
    ["ue5 a version early", "vector.dialect", "net_version >= 23", "net_version >= 22"],
    ["ue5 a version late", "vector.dialect", "net_version >= 23", "net_version > 23"],
    ["a fixed 5-bit header", "vector.ue4", "header : BoundedInt(max_bits)", "header : u5"],
    ["two's complement in ue4", "bits.signed", "biased(header + 2)", "i(header + 2)"],
    ["a bias in ue5", "bits.signed", "scaled   : i(width)", "scaled   : biased(width)"],
    ["the shortest ue4 width", "vector.ue4.width", UE4_WIDTH, "min(max(signed_width(xyz), 2) - 1, max_bits) - 1"],
    ["a ue5 width from the absolute value", "vector.ue5.width", "<- signed_width(xyz)", "<- min(bit_length(xyz) + 1, 63) if signed_width(xyz) > 0 else 0"],
    ["raw floats the wrong way round", "vector.ue5.raw", "f32[3]       if not mode", "f32[3] if mode"],
    ["raw NaN let through", "vector.ue5.finite", "where finite(xyz)  @vector.ue5.finite", ""],
    ["a flag that is always set", "angle.axis", "<- step != 0", "<- step >= 0"],
    ["a yaw with no flag", "angle.yaw", "Yaw = Axis(8)", "Yaw = Angle(8)"],
    ["a rotator of the wrong size", "angle.rotator", "Axis(bits)[3]", "Axis(8)[3]"],
    ["0xffffffff as a wide UID", "uid.wide", "id >= 2^32", "id >= 2^32 - 1"],
    ["a signed narrow UID", "uid.split", "id >= 2^32", "id >= 2^31"],
    ["a step too soon", "uid.stepped", "(max(bit_length(id), 1) - 1) / 16", "min(bit_length(id) / 16, 3)"],
    ["the UID before the yaw", "sync.player", "yaw      : Yaw\n    uid      : Uid", "uid : Uid\n yaw : Yaw"],
    ["a location with the wrong max_bits", "sync.location", "location : PackedVector(1, 20)", "location : PackedVector(1, 24)"],
    ["a count in a plain byte", "sync.message", "count   : PackedInt", "count : u8"],
    ["losses that are always sent", "compact.message", "<- losses != 2", "<- losses >= 0"],
    ["a long count a slot early", "compact.message", "len(slots) > 15", "len(slots) > 14"],
    ["a narrow z that is one bit short", "compact.low", "6 + shape % 4 if", "5 + shape % 4 if"],
    ["a fast shape of twelve bits", "compact.low", "13 * (shape % 2)", "12 * (shape % 2)"],
    ["a full entry with a bias", "compact.full", "i(sign_bit + 1)", "biased(sign_bit + 1)"],
    ["four flags at version 26", "movement.frames", ">= 25 and net_version != 26", ">= 25"],
    ["acceleration a version late", "movement.acceleration", "net_version >= 35", "net_version > 35"],
    ["the max_bits of NetQuantize10", "movement.settings", "27 if scale < 100", "24 if scale < 100"],
    ["an outer that is never exporting", "name.reference", "Reference(exporting) if has_path", "Reference(0) if has_path"],
    ["a checksum with no path", "name.reference", "u32 if has_path and has_checksum", "u32 if has_checksum"],
    ["one outer too few", "name.reference", "up to 16 deep", "up to 15 deep"],
    ["one outer too many", "name.reference", "up to 16 deep", "up to 17 deep"],
    ["exports with no flags", "actor.exports", "Reference(1)[count]", "Reference(0)[count]"],
    ["odd ids that are spawned", "actor.open", "actor.id % 2 == 0", "actor.id % 2 == 1"],
    ["the level before the archetype", "actor.open", "archetype : Object if is_spawned\n    level     :", "level : Object if is_spawned\n archetype :"],
    ["a stable flag from a client", "actor.block", "if from_server and not is_actor", "if not is_actor"],
    ["a null subobject let through", "actor.block", "where is_actor or subobject.id != 0", ""],
    ["the destroyed flag a version late", "actor.block", "not is_stable and net_version >= 30", "not is_stable and net_version > 30"],
    ["the outer's flag a version early", "actor.block", "!= 0 and net_version >= 18", "!= 0 and net_version >= 17"],
    ["a body after a null class", "actor.block", "if is_stable or class.id != 0", "if not is_destroyed"],
    ["a length in a plain byte", "actor.block", "flag[all] sized by PackedInt", "flag[all] sized by u8"],
    ["an index bounded by the count", "actor.field", "BoundedInt(count + 1)", "BoundedInt(max(count, 1))"],
    ["movement at 12 in UE4", "actor.handles", "late_movement = net_version >= 27", "late_movement = 1"],
    ["an enum's width a version late", "class.enum", "bit_length(most) if net_version >= 17", "bit_length(most) if net_version > 17"],
    ["an array's length as a packed integer", "class.array", "length  : u16\n    changes", "length  : PackedInt where length < 65536\n    changes"],
    ["a parameter with no flag", "class.call", "Parameter<T> = optional T", "Parameter<T> = T"],
    ["a tag's flag a version early", "ability.tag", "flag if net_version >= 36 else 1", "flag if net_version >= 35 else 1"],
    ["a key's base kept too long", "ability.key", "valid and net_version < 34", "valid and net_version < 35"],
    ["an archive's boolean in one byte", "engine.text", "has_source : u32", "has_source : u8"],
];

#[test]
fn each_is_caught() {
    super::assert_caught(MISREADINGS.iter().map(|&[name, clause, right, wrong]| {
        let texts: Vec<String> =
            CHAPTERS.iter().map(|(_, text)| text.replace(right, wrong)).collect();
        let files: Vec<_> =
            CHAPTERS.iter().zip(&texts).map(|((file, _), t)| (*file, &**t)).collect();
        let schema = Schema::default().with_files(&files).unwrap_or_else(|e| panic!("{name}: {e}"));
        (name, clause, Reference::new(Own::Interpreter, schema))
    }));
}
