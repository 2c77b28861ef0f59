//! What a node can do while it is gathered for a connection.

use super::offers::Offers;
use super::send::Sender;
use super::{ActorId, Connection, Path, World};

/// One connection's gathering. An id that is no actor's, or a destroyed one's, is ignored.
pub struct Gather<'a> {
    pub(super) sender: Sender<'a>,
    pub(super) offers: &'a mut Offers,
}

impl Gather<'_> {
    /// The actors.
    pub fn world(&self) -> &World {
        self.sender.world
    }

    /// The connection.
    pub fn connection(&self) -> &Connection {
        self.sender.connection
    }

    /// Offers actors, to be filtered, scored and sent.
    pub fn offer(&mut self, actors: &[ActorId]) {
        self.offers.normal.extend_from_slice(actors);
    }

    /// Offers actors, and lifts their cull distance for this frame.
    pub fn offer_unculled(&mut self, actors: &[ActorId]) {
        self.offers.unculled.extend_from_slice(actors);
    }

    /// Offers actors to the fast shared path.
    pub fn offer_fast(&mut self, actors: &[ActorId]) {
        self.offers.fast.extend_from_slice(actors);
    }

    /// Sends an actor at once with its dependents, outside the main budget, unless it has been sent
    /// in this frame. Gives the bits written.
    pub fn send(&mut self, actor: ActorId) -> u64 {
        let Sender { world, connection, .. } = &mut self.sender;
        if !world.is_active(actor) {
            return 0;
        }
        let slot = connection.links.slot(actor, world);
        let link = &mut connection.links.busy[slot];
        link.keep_open(world.at(actor), world);
        if link.last_sent == Some(world.frame) { 0 } else { self.sender.send(slot, Path::Direct) }
    }

    /// Whether the connection has an actor's level visible.
    pub fn sees_level_of(&self, actor: ActorId) -> bool {
        self.world().actor(actor).is_some_and(|actor| self.connection().sees_level(actor.level))
    }
}
