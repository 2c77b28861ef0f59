//! The layout code that the codec checks in is what the generator writes today.
//!
//! After changing the schema or the generator, run this with `POSEWIRE_UPDATE=1`.

use std::path::Path;

use posewire_spec::Schema;

/// These bring with them the types that they use.
const TYPES: &str = "Angle Sync CompactSync Players SteppedUid Movement NetQuantizeNormal \
    Prefix HandshakeStart PacketHeader BunchHeader Hello Exports MappedIds Opening Block Field \
    PropertiesHeader NextProperty ObjectHead ObjectPath BlockHeader";

/// Lets our other crates build the structs. Users see only `Movement`, which may gain fields.
fn with_exhaustive_structs(module: &str) -> String {
    let exhaustive = module.replace("#[non_exhaustive]\n", "");
    exhaustive.replace("pub struct Movement {", "#[non_exhaustive]\npub struct Movement {")
}

/// The declaration that starts with these words, as a chapter has it.
fn declaration(chapter: &str, start: &str) -> String {
    let (_, rest) = chapter.split_once(&format!("\n{start}")).unwrap();
    let (body, _) = rest.split_once("\n}").unwrap();
    format!("{start}{body}\n}}\n")
}

/// A generated reference holds all its outers by value, so sixteen levels are slow to move. Here an
/// export has five, and those in a block have none. The capture reader runs the schema on the rest.
fn with_shallow_references() -> Schema {
    let reference = declaration(include_str!("../framing/01-names.md"), "Reference(");
    let block = declaration(include_str!("../framing/04-actors.md"), "Block(");
    let shallow = format!(
        "replace {}replace {}",
        reference.replace("up to 16 deep", "up to 5 deep"),
        block.replace(": Object ", ": ObjectHead(0) "),
    );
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
