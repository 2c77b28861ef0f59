//! The layout code that other packages check in is what the generator writes today.
//!
//! After changing the schema or the generator, run this with `POSEWIRE_UPDATE=1`.

use std::path::Path;

use posewire_spec::Schema;

const CODEC_TYPES: [&str; 5] = ["Angle", "Sync", "Players", "SteppedUid", "Movement"];

fn assert_fresh(path: &str, types: &[&str]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let fresh = Schema::standard().generate_rust(types).unwrap();
    if std::env::var_os("POSEWIRE_UPDATE").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    let stale = std::fs::read_to_string(&path).unwrap() != fresh;
    assert!(!stale, "{} is stale: run this test with POSEWIRE_UPDATE=1", path.display());
}

#[test]
fn the_codec_is_fresh() {
    assert_fresh("../codec/src/generated.rs", &CODEC_TYPES);
}
