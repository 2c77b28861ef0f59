//! What one connection knows of one actor.

use super::{Actor, ActorId, World};

/// The state of an actor's channel on a connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// There is none.
    #[default]
    None,
    /// It is open.
    Open,
    /// It is open, and the actor becomes dormant at the end of this frame.
    Settling(u32),
    /// It is closed, and the acknowledgement comes at the end of this frame.
    Closing(u32),
}

impl Channel {
    /// Whether the actor can be sent on it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Settling(_))
    }
}

/// One actor on one connection.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[repr(align(64))]
pub struct Link {
    /// The actor.
    pub actor: ActorId,
    /// The connection's copy of its cull distance.
    pub cull_distance: f64,
    /// The connection's copy of its period.
    pub period: u32,
    /// The connection's copy of its fast period.
    pub fast_period: u32,
    /// Its channel.
    pub channel: Channel,
    /// The frame in which it was last sent in full.
    pub last_sent: Option<u32>,
    /// The first frame in which it is due again.
    pub next_frame: u32,
    /// The frame at whose end its channel times out. 0 is never.
    pub close_frame: u32,
    /// The frame at whose end it became dormant here, while it is.
    pub dormant_since: Option<u32>,
    /// Whether the client has a copy of it that the server sent.
    pub on_client: bool,
    pub(super) fast_next_frame: u32,
    pub(super) trickled: bool,
    pub(super) torn_off: bool,
    pub(super) destroyed: bool,
}

impl Link {
    pub(super) fn new(id: ActorId, actor: &Actor) -> Self {
        Self {
            actor: id,
            cull_distance: actor.settings.cull_distance,
            period: actor.settings.period,
            fast_period: actor.settings.fast_period,
            channel: Channel::None,
            last_sent: None,
            next_frame: 0,
            close_frame: 0,
            dormant_since: None,
            on_client: false,
            fast_next_frame: 0,
            trickled: false,
            torn_off: false,
            destroyed: false,
        }
    }

    /// `filter.due`
    pub(super) fn is_due(&self, actor: &Actor, frame: u32) -> bool {
        self.next_frame <= frame || actor.forced > self.last_sent
    }

    /// `filter.distance`
    pub(super) fn is_culled(&self, actor: &Actor, distance_squared: f64) -> bool {
        actor.settings.distance_scale > 0.0
            && self.cull_distance > 0.0
            && distance_squared > self.cull_distance * self.cull_distance
    }

    /// `channel.timeout`
    pub(super) fn keep_open(&mut self, actor: &Actor, world: &World) {
        let timeout = actor.settings.channel_timeout;
        if timeout > 0 {
            let until = world.frame + self.period + timeout + world.settings.channel_grace;
            self.close_frame = self.close_frame.max(until);
        }
    }
}
