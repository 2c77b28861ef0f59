//! What gathering hands to ranking.

use super::ActorId;

/// What the nodes have offered to one connection. An actor may be here more than once.
#[derive(Default)]
pub(super) struct Offers {
    pub normal: Vec<ActorId>,
    pub unculled: Vec<ActorId>,
    pub fast: Vec<ActorId>,
    /// Room for ranking: actors, with the slots of their links.
    pub linked: Vec<(ActorId, u32)>,
}

impl Offers {
    pub fn clear(&mut self) {
        self.normal.clear();
        self.unculled.clear();
        self.fast.clear();
    }
}
