//! Finding the width of a gameplay tag, when no description gives it.

use posewire_spec::run::Program;

use super::reader::BunchReader;
use crate::catalog::{TAG_WIDTHS, Tables};

/// Most games have over a hundred tags, so the search starts here.
const USUAL_TAG_WIDTH: u8 = 8;

const TAG_WIDTH: &str = "the width of a gameplay tag is found by trial";

impl<'a> BunchReader<'a, '_> {
    #[inline]
    pub(super) fn has_unknown_tags(&self, program: &Program) -> bool {
        self.known.is_deep && self.tables.lacks_tag_width && program.holds_tags()
    }

    /// The program to read a value with, and any doubt. If the value has tags of an unknown width,
    /// that is the same program `within` the tables of a width that `fits`.
    #[inline]
    pub(super) fn with_tags(
        &mut self,
        program: &'a Program,
        within: impl Fn(&'a Tables) -> Option<&'a Program>,
        mut fits: impl FnMut(&Self, &Program) -> bool,
    ) -> (&'a Program, Option<&'static str>) {
        if !self.has_unknown_tags(program) {
            return (program, None);
        }
        let catalog = &*self.known.options.catalog;
        let version = self.known.framing.version;
        let at = |width: Option<u8>| match width {
            Some(width) => within(catalog.with_tag_width(width)?.at(version)),
            None => Some(program),
        };
        let usual = USUAL_TAG_WIDTH..=*TAG_WIDTHS.end();
        let others = usual.chain((*TAG_WIDTHS.start()..USUAL_TAG_WIDTH).rev()).map(Some);
        let widths = std::iter::once(self.lessons.tag_width).chain(others);
        let mut programs = widths.filter_map(|width| Some((width, at(width)?)));
        let Some((width, fitting)) = programs.find(|(_, program)| fits(self, program)) else {
            return (program, Some(TAG_WIDTH));
        };
        self.lessons.tag_width = width;
        (fitting, Some(TAG_WIDTH))
    }
}
