//! The references in a call. No checksum covers its parameters, so these may be all that shows a
//! mistake in their order.

use super::reader::BunchReader;

/// The server numbers what it spawns in turn, and may refer to what it never opens for this client.
/// But no id gets this far ahead of the newest that it has sent.
const SPAWNED_TIMES: u64 = 4;
const SPAWNED_MORE: u64 = 4096;

impl BunchReader<'_, '_> {
    /// The first id in a call from the server that it cannot have given to any object. Only a capture
    /// with all of the server's packets can tell.
    pub(super) fn impossible_id(&self, ids: &[u64]) -> Option<u64> {
        let can_tell =
            self.known.names.is_whole && self.bunch.packet.from_server && self.tables.has_stock_ids;
        ids.iter().copied().find(|&id| can_tell && !self.can_exist(id))
    }

    /// An object from disk is exported before any reference to it (`name.guid`).
    fn can_exist(&self, id: u64) -> bool {
        let newest = self.lessons.highest_spawned;
        let is_spawned = id.is_multiple_of(2);
        id == 1
            || is_spawned && id <= newest.saturating_mul(SPAWNED_TIMES).saturating_add(SPAWNED_MORE)
            || self.known.names.get(id).is_some()
    }
}
