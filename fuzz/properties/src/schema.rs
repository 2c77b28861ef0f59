//! Any text is either refused at one of its lines, or is a schema that every back end can run.

use std::sync::LazyLock;

use posewire_spec::{CHAPTERS, Schema, Stream};

use super::seeds::Seeds;

pub(super) static STANDARD: LazyLock<Schema> = LazyLock::new(Schema::standard);

/// The bytes are the schema's text, and also the bits that its types then read.
pub fn schema_text(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let schema = match STANDARD.clone().with_files(&[("fuzz.wire", &text)]) {
        Ok(schema) => schema,
        Err(error) => {
            assert!(
                error.line().is_some_and(|line| line <= text.lines().count().max(1)),
                "{error}"
            );
            assert!(
                !error.to_string().contains(|c: char| c.is_control() && c != '\n'),
                "{error:?}"
            );
            return;
        }
    };
    for signature in schema.own_signatures() {
        let name = signature.split('(').next().unwrap_or_default();
        schema.generate_rust(&[name]).expect("a checked type can be generated");
        generates_cpp(&schema, name);
        let Ok(layout) = schema.layout(name, 43) else { continue };
        let stream = Stream::new(data, 0, None).expect("all of the bytes").open_ended();
        let Ok(decoded) = layout.explain(stream).1 else { continue };
        let (least, most) = layout.size_bounds();
        assert!(least <= decoded.bits && most.is_none_or(|most| decoded.bits <= most));
        assert_eq!(
            layout.from_wire_json(&layout.to_wire_json(&decoded.value)).as_ref(),
            Ok(&decoded.value)
        );
        if decoded.noncanonical.is_none() {
            assert_eq!(layout.write(&decoded.value).map(|encoded| encoded.bits), Ok(decoded.bits));
        }
    }
}

/// The chapters' own blocks.
pub(super) fn seeds() -> Seeds {
    let blocks = CHAPTERS.iter().flat_map(|(_, text)| text.split("```wire\n").skip(1));
    blocks.filter_map(|block| block.split("```").next()).map(Vec::from).collect()
}

/// Nothing in a schema can join two lines of its C++, or hide from a reader of it.
pub(crate) fn generates_cpp(schema: &Schema, name: &str) {
    let code =
        schema.generate_cpp_adapter(&[name], "wire").expect("a checked type can be generated");
    for line in code.lines() {
        assert!(!line.ends_with('\\') && !line.contains("??"), "{line}");
        assert!(!line.contains(char::is_control), "{line:?}");
    }
}
