//! The layout code that other packages check in is what the generator writes today.
//!
//! After changing the schema or the generator, run this with `POSEWIRE_UPDATE=1`.

use std::path::Path;

use posewire_spec::Schema;

const CODEC_TYPES: [&str; 5] = ["Angle", "Sync", "Players", "SteppedUid", "Movement"];

fn assert_fresh(path: &str, fresh: String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("POSEWIRE_UPDATE").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    let stale = std::fs::read_to_string(&path).unwrap() != fresh;
    assert!(!stale, "{} is stale: run this test with POSEWIRE_UPDATE=1", path.display());
}

#[test]
fn the_codec_is_fresh() {
    assert_fresh(
        "../codec/src/generated.rs",
        Schema::standard().generate_rust_with_features(&CODEC_TYPES).unwrap(),
    );
}

#[test]
fn the_capture_reader_is_fresh() {
    let types = "Prefix HandshakeStart PacketHeader BunchHeader Hello ExportsHeader MappedIds \
                 ObjectHead ObjectPath Spawn BlockHeader";
    assert_fresh(
        "../codec/capture/src/generated.rs",
        Schema::standard().generate_rust(&types.split(' ').collect::<Vec<_>>()).unwrap(),
    );
}

#[test]
fn the_runners_pieces_are_fresh() {
    assert_fresh(
        "../conformance/src/codec/generated.rs",
        Schema::standard().generate_rust(&["FString", "NetGuid", "NetQuantizeNormal"]).unwrap(),
    );
}
