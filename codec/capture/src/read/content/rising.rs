//! Handles rise within arrays too (`class.properties`). A schema cannot say so, since it has no state.

use posewire_spec::run::{Node, Program};

/// Whether the handles rise in each list within a value.
#[inline]
pub(super) fn handles_rise(program: &Program, value: Node<'_>) -> bool {
    !program.holds_handle_lists() || all_rise(value)
}

fn all_rise(node: Node<'_>) -> bool {
    let mut previous = 0;
    node.children().all(|child| {
        let handle = child.listed_handle();
        let rises = handle.is_none_or(|handle| handle > previous);
        previous = handle.unwrap_or(0);
        rises && all_rise(child)
    })
}
