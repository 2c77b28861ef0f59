//! Any C++ is refused, or gives a schema that loads.

use posewire_headers::Headers;
use posewire_spec::Schema;

use crate::seeds::Seeds;

/// Whatever is imported loads, has no control characters, and can be asked for each of its classes.
pub fn cpp_headers(data: &[u8]) {
    let Ok(text) = posewire_input::text(data) else { return };
    let mut headers = Headers::default();
    let Ok(import) = headers.add("Game.h", &text).and_then(|()| headers.import()) else { return };
    assert!(!import.text.contains(|c: char| c.is_control() && c != '\n'));
    assert!(import.unknowns.iter().all(|it| !it.to_string().contains(char::is_control)));

    let schema = Schema::standard().with_files(&[("game.wire", &import.text)]).expect("it loads");
    for name in schema.class_names() {
        schema.class(name, 43).expect("it is listed").expect("it was checked");
    }
}

pub(super) fn seeds() -> Seeds {
    let sample = include_bytes!("../../../conformance/cli/samples/headers/Turret.h");
    let awkward = include_bytes!("../../../conformance/headers/tests/awkward.h");
    vec![sample.to_vec(), awkward.to_vec()]
}
