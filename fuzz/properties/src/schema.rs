//! Any text is either refused at one of its lines, or is a schema that every back end can run.

use std::sync::LazyLock;

use posewire_spec::{CHAPTERS, Layout, Schema, Stream};

use super::generators::{generates_rust_and_cpp, own_names};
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
    generates_rust_and_cpp(&schema);
    let types = own_names(&schema).into_iter().filter_map(|name| schema.layout(&name, 43).ok());
    for layout in types.chain(class_layouts(&schema)) {
        reads_and_writes(&layout, data);
    }
}

/// The property lists, calls and arrays of the user's classes.
fn class_layouts(schema: &Schema) -> Vec<Layout> {
    let classes = schema.class_names().map(|name| schema.class(name, 43).expect("it is listed"));
    let mut layouts = Vec::new();
    for class in classes.map_while(Result::ok).take_while(|class| !class.is_standard) {
        let fields = class.fields.iter().filter_map(|field| class.field_layout(field.index));
        layouts.extend(fields.chain([class.properties_layout()]).flatten());
    }
    layouts
}

fn reads_and_writes(layout: &Layout, data: &[u8]) {
    let stream = Stream::new(data, 0, None).expect("all of the bytes").open_ended();
    let Ok(decoded) = layout.explain(stream).1 else { return };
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

/// The chapters' own blocks.
pub(super) fn seeds() -> Seeds {
    let blocks = CHAPTERS.iter().flat_map(|(_, text)| text.split("```wire\n").skip(1));
    blocks.filter_map(|block| block.split("```").next()).map(Vec::from).collect()
}
