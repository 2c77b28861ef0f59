//! Gameplay tags whose width no description gives. The dissector then tries each, as `decode` does.

use std::ops::RangeInclusive;

use super::read::Readers;
use crate::{Schema, SchemaError};

const WIDTHS: RangeInclusive<i128> = 1..=16;

pub(super) fn lacks_width(schema: &Schema) -> bool {
    !["tag_bits", "GameplayTag"].iter().any(|name| schema.is_replaced(name))
}

/// The function `set_tag_width`. Every reader finds that of a tag's index when it is called, so
/// only that one is printed for each width.
pub(super) fn width_setter(schema: &Schema, readers: &mut Readers) -> Result<String, SchemaError> {
    let index = schema.standard_part().find("TagIndex").filter(|_| lacks_width(schema));
    let Some(index) = index else { return Ok("local function set_tag_width() end\n".into()) };
    let usual = readers.named(index);
    let at = |width| Ok(readers.named(&schema.with_constant("TagIndex", "tag_bits", width)?));
    let by_width = WIDTHS.map(at).collect::<Result<Vec<_>, SchemaError>>()?.join(", ");
    Ok(format!(
        "local tag_readers = {{ {by_width} }}\n\
         local function set_tag_width(width)\n    {usual} = tag_readers[width]\nend\n"
    ))
}
