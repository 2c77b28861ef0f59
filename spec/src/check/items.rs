//! The items of schema files, and what `replace` does to them.

use std::sync::Arc;

use crate::error::suggestion;
use crate::syntax::{self, Form, Item, Source};
use crate::{Schema, SchemaError};

/// An item, and the file that it stands in.
pub(crate) struct Parsed {
    pub source: Arc<Source>,
    pub item: Item,
}

impl Parsed {
    pub fn is_replacement(&self) -> bool {
        matches!(self.item, Item::Replace(..))
    }
}

pub(crate) fn parse(sources: &[Arc<Source>]) -> Result<Vec<Parsed>, SchemaError> {
    let mut parsed = Vec::new();
    for source in sources {
        let items = syntax::parse(source.code()).map_err(|stuck| source.syntax_error(stuck))?;
        parsed.extend(items.into_iter().map(|item| Parsed { source: source.clone(), item }));
    }
    Ok(parsed)
}

/// The specification's items, with each replacement in the place of its namesake.
pub(crate) fn replace(
    schema: &mut Schema,
    mut items: Vec<Parsed>,
    replacements: Vec<Parsed>,
) -> Result<Vec<Parsed>, SchemaError> {
    for Parsed { source, item } in replacements {
        let Item::Replace(place, item) = item else { continue };
        let Some((kind, name)) = identity(&item) else {
            return Err(source.error(place, "a game's tags replace nothing; drop the `replace`"));
        };
        let Some(old) = items.iter().position(|it| identity(&it.item) == Some((kind, name))) else {
            let known = items.iter().filter_map(|it| identity(&it.item));
            let hint = suggestion(name, known.filter(|it| it.0 == kind).map(|it| it.1));
            return Err(source.error(place, format!("`{name}` is not a standard {kind}{hint}")));
        };
        if !schema.replaced.insert(name.to_owned()) {
            return Err(source.error(place, format!("`{name}` is already replaced")));
        }
        items[old] = Parsed { source, item: *item };
    }
    Ok(items)
}

/// What kind of thing an item declares, and its name.
fn identity(item: &Item) -> Option<(&'static str, &str)> {
    match item {
        Item::Constant(_, name, _) => Some(("constant", name)),
        Item::Type(decl) => Some(("type", &decl.name)),
        Item::Description(it) if matches!(it.form, Form::Class { .. }) => Some(("class", &it.name)),
        Item::Description(it) => Some(("struct or enum", &it.name)),
        Item::Format(..) | Item::Tags(..) | Item::Replace(..) => None,
    }
}
