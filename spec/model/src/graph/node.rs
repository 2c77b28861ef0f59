//! The trait that every node implements, ours and yours.

use std::any::Any;

use super::{ActorId, ActorSettings, Connection, ConnectionId, Error, Gather, Reason, World};

/// Holds actors, and offers some of them to each connection in each frame.
///
/// ```
/// use posewire_model::graph::*;
///
/// /// Offers only the actors that are above the ground.
/// #[derive(Default)]
/// struct Airborne(Vec<ActorId>);
///
/// impl Node for Airborne {
///     fn add(&mut self, actor: ActorId, _: &mut World) {
///         self.0.push(actor);
///     }
///     fn remove(&mut self, actor: ActorId, _: &mut World) {
///         self.0.retain(|&other| other != actor);
///     }
///     fn gather(&mut self, gather: &mut Gather<'_>) {
///         for &actor in &self.0 {
///             if gather.world().location(actor).is_some_and(|[_, _, z]| z > 0.0) {
///                 gather.offer(&[actor]);
///             }
///         }
///     }
/// }
///
/// let mut setup = Setup::default();
/// setup.classes.push(Class::new("Plane", &["sky"]));
/// let mut graph = Graph::with_nodes(&setup, vec![("sky".into(), Box::new(Airborne::default()))])?;
/// graph.apply(&Op::Connect(Client::new(ConnectionId(0))))?;
/// graph.set_viewers(ConnectionId(0), &[Viewer::at([0.0; 3])])?;
/// graph.apply(&Op::Spawn(Spawn::new(ActorId(0), "Plane", [0.0, 0.0, 0.0])))?;
/// graph.apply(&Op::Spawn(Spawn::new(ActorId(1), "Plane", [0.0, 0.0, 900.0])))?;
///
/// let sent = &graph.step().turns[0].sent;
/// assert_eq!((sent.len(), sent[0].actor), (1, ActorId(1)));
/// # Ok::<(), Error>(())
/// ```
#[allow(unused_variables)]
pub trait Node: Send {
    /// An actor was routed here.
    fn add(&mut self, actor: ActorId, world: &mut World);

    /// An actor that was added is leaving.
    fn remove(&mut self, actor: ActorId, world: &mut World);

    /// Offers actors to one connection.
    fn gather(&mut self, gather: &mut Gather<'_>);

    /// Runs once in each frame, before any connection is gathered for.
    fn prepare(&mut self, world: &mut World) {}

    /// One of its actors has started or stopped wanting dormancy.
    fn dormancy_changed(&mut self, actor: ActorId, world: &mut World) {}

    /// One of its actors has been flushed, and is dormant on no connection.
    fn flushed(&mut self, actor: ActorId, world: &World) {}

    /// A connection has gone.
    fn disconnected(&mut self, connection: ConnectionId) {}

    /// Refuses an actor with these settings, before anything has changed.
    fn accepts(&self, settings: &ActorSettings) -> Result<(), Error> {
        Ok(())
    }

    /// Why one of its actors was not offered to a connection in this frame.
    fn explain(&self, actor: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
        None
    }

    /// Lets the graph find its grids among its nodes, for drawing.
    #[doc(hidden)]
    fn as_any(&self) -> Option<&dyn Any> {
        None
    }
}
