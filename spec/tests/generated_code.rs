//! The layout code that the codec checks in is what the generator writes today.
//!
//! After changing the schema or the generator, run this with `POSEWIRE_UPDATE=1`.

use std::path::Path;

use posewire_spec::Schema;

/// These bring with them the types that they use.
const TYPES: &str = "Angle Sync CompactSync Players SteppedUid Movement NetQuantizeNormal \
    Prefix HandshakeStart PacketHeader BunchHeader Hello Exports MappedIds Opening Block \
    PropertiesHeader NextProperty ObjectHead ObjectPath BlockHeader";

/// Lets our other crates build the structs. Users see only `Movement`, which may gain fields.
fn with_exhaustive_structs(module: &str) -> String {
    let exhaustive = module.replace("#[non_exhaustive]\n", "");
    exhaustive.replace("pub struct Movement {", "#[non_exhaustive]\npub struct Movement {")
}

/// A generated reference holds all its outers by value, so sixteen levels are slow to move. The
/// capture reader runs the schema on the few that go deeper than this.
fn with_shallow_references() -> Schema {
    let chapter = include_str!("../framing/01-names.md");
    let (before, rest) = chapter.split_once(" up to 16 deep").unwrap();
    let signature = before.lines().last().unwrap();
    let (body, _) = rest.split_once('}').unwrap();
    let shallow = format!("replace {signature} up to 5 deep{body}}}");
    Schema::standard().with_files(&[("shallow.wire", &shallow)]).unwrap()
}

fn assert_fresh(path: &str, fresh: String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("POSEWIRE_UPDATE").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    let is_fresh = std::fs::read_to_string(&path).unwrap() == fresh;
    assert!(is_fresh, "{} is stale: run this test with POSEWIRE_UPDATE=1", path.display());
}

#[test]
fn the_codec_is_fresh() {
    let types: Vec<&str> = TYPES.split(' ').collect();
    let module = with_shallow_references().generate_rust_for_codec(&types).unwrap();
    assert_fresh("../codec/src/generated.rs", with_exhaustive_structs(&module));
}

#[test]
fn the_benchmarks_types_are_fresh() {
    let samples = [
        ("hit.wire", include_str!("../../conformance/cli/samples/hit.wire")),
        ("vehicle.wire", include_str!("../../conformance/cli/samples/vehicle.wire")),
        ("inventory.wire", include_str!("../../conformance/cli/samples/inventory.wire")),
    ];
    let schema = Schema::standard().with_files(&samples).unwrap();
    let types = ["HitResult", "VehicleState", "InventoryChange", "BunchHeader"];
    assert_fresh("../codec/benches/peers/own/generated.rs", schema.generate_rust(&types).unwrap());
}
