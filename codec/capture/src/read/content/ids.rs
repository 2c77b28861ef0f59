//! The references in a call. No checksum covers its parameters, so these may be all that shows a
//! mistake in their order.

use posewire_spec::Stream;
use posewire_spec::run::{Node, Program, Tape};

use super::heads::id_of;
use super::reader::BunchReader;

/// The server numbers what it spawns in turn, and may refer to what it never opens for this client.
/// But no id gets this far ahead of the newest actor's.
const SPAWNED_TIMES: u64 = 4;
const SPAWNED_MORE: u64 = 4096;

impl BunchReader<'_, '_> {
    /// The first id in a call from the server that it cannot have given to any object. Only a capture
    /// with all of the server's packets can tell.
    pub(super) fn impossible_id(
        &self,
        program: &Program,
        parameters: Stream<'_>,
        tape: &mut Tape,
    ) -> Option<u64> {
        let can_tell = self.known.names.is_whole
            && self.bunch.packet.from_server
            && self.tables.has_stock_references;
        if !can_tell || !program.holds_references() {
            return None;
        }
        self.first_impossible(program.read(parameters, tape).whole().ok()?)
    }

    fn first_impossible(&self, node: Node<'_>) -> Option<u64> {
        match node.is_reference() {
            true => Some(id_of(node)).filter(|&id| !self.can_exist(id)),
            false => node.children().find_map(|child| self.first_impossible(child)),
        }
    }

    /// An object from disk is exported before any reference to it (`name.guid`).
    fn can_exist(&self, id: u64) -> bool {
        let newest = self.lessons.highest_actor;
        let is_spawned = id.is_multiple_of(2);
        id == 1
            || is_spawned && id <= newest.saturating_mul(SPAWNED_TIMES).saturating_add(SPAWNED_MORE)
            || self.known.names.get(id).is_some()
    }
}
