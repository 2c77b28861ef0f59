//! Says why an actor did or did not reach a connection.

use super::geometry::{distance_squared, nearest_squared};
use super::priority::Candidate;
use super::send::Sender;
use super::{
    ActorId, Channel, Connection, ConnectionId, Explanation, Frame, Gather, Link, Node, Path,
    Presence, Reason, Sent, World,
};

/// Follows one actor through one connection's turn, so that the turn itself need not keep reasons.
pub(super) struct Watch {
    actor: ActorId,
    pub connection: ConnectionId,
    against: Vec<Reason>,
    /// Why it could go although it is out of range.
    exemption: Option<Reason>,
}

impl Watch {
    pub fn new(actor: ActorId, connection: ConnectionId) -> Self {
        Self { actor, connection, against: Vec::new(), exemption: None }
    }

    pub fn after_gathering(
        &mut self,
        gather: &Gather<'_>,
        nodes: &[Box<dyn Node>],
        names: &[String],
    ) {
        let id = self.actor;
        let world = gather.world();
        let connection = gather.connection();
        let link = connection.link_or_new(id, world);
        let is_unculled = gather.offers.unculled.contains(&id);
        if !is_unculled && !gather.offers.normal.contains(&id) {
            self.against.extend(never_offered(id, connection, world));
            if matches!(world.at(id).presence, Presence::Destroyed | Presence::TornOff) {
                return;
            }
            let route = &world.classes.entries[world.at(id).class].route;
            for &node in if self.against.is_empty() { &route[..] } else { &[] } {
                let named = |reason: Reason| Reason {
                    text: format!("In node `{}`, {}", names[node], reason.text),
                    ..reason
                };
                self.against.extend(nodes[node].explain(id, connection, world).map(named));
            }
        }
        if let Some(since) = link.dormant_since {
            let text = format!("It has been dormant on this connection since frame {since}.");
            let reason = Reason::new("dormant", "filter.dormant", text);
            self.against.insert(0, reason.remedy("Flush it after each change, or wake it."));
        }
        let distance = nearest_squared(&connection.viewers, world.cached(id));
        // A dependent follows its parent at any distance.
        let is_dependent = self.against.iter().any(|reason| reason.cause == "parent_not_sent");
        if link.is_culled(world.at(id), distance) && !is_unculled && !is_dependent {
            self.against.push(culled(&link, distance.sqrt(), connection, world));
        } else if link.cull_distance > 0.0 && distance.sqrt() > link.cull_distance {
            self.exemption = Some(exemption(&link, distance.sqrt(), is_unculled));
        }
        if let Some(stale) = stale_location(id, connection, world) {
            // Advice about cells and distances would only mislead.
            self.against.retain(|reason| !matches!(reason.cause, "other_cell" | "culled"));
            self.against.insert(0, stale);
        }
        self.against.extend(waits(&link, world));
    }

    pub fn after_sending(&mut self, sender: &Sender<'_>, ranked: &[Candidate]) {
        if sender.turn.refused.contains(&self.actor) {
            let most = sender.connection.client.max_channels;
            let text = format!("All {most} of the connection's channels are in use.");
            let reason = Reason::new("no_channel", "channel.limit", text);
            self.against.push(reason.remedy("Raise `max_channels`, or let more actors sleep."));
        }
        let place = |actor: Option<&ActorId>| ranked.iter().position(|c| Some(&c.actor) == actor);
        if sender.turn.starved.contains(&self.actor)
            && let Some(own) = place(Some(&self.actor))
            && let Some(last) = place(sender.turn.starved.first()).and_then(|at| at.checked_sub(1))
        {
            let score = ranked[own].score;
            let needed = ranked[last].score;
            let tie = if score == needed { " Equal scores go in no promised order." } else { "" };
            let needed =
                if needed < -1e30 { "a viewer's own".into() } else { format!("{needed:.4}") };
            let text = format!(
                "It was outranked: its score of {score:.4} put it at {} of {}, and the budget of {} \
                 bits a frame ran out after {}, whose score was {needed}.{tie}",
                own + 1,
                ranked.len(),
                sender.allowance().unwrap_or(0),
                last + 1,
            );
            let remedy = "Lower its `bias`, raise the connection's `bytes_per_second`, or make it \
                          a dependent of an actor that it must arrive with.";
            self.against.push(Reason::new("outranked", "budget.starved", text).remedy(remedy));
        }
    }

    pub fn finish(mut self, frame: &Frame, world: &World) -> Explanation {
        let turn = frame.turn(self.connection);
        let sent = turn.and_then(|turn| turn.sent.iter().find(|s| s.actor == self.actor).copied());
        let reasons = match sent {
            Some(sent) => why_sent(sent, self.exemption, world),
            None if turn.is_none() => {
                let text = "The connection has no viewer, so it is skipped.";
                vec![Reason::new("no_viewer", "graph.viewers", text).remedy("Give it a viewer.")]
            }
            None if self.against.is_empty() => {
                vec![Reason::new("not_offered", "graph.gather", "No node offered it.")]
            }
            None => {
                self.against.sort_by_key(|reason| reason.is_passing);
                self.against
            }
        };
        Explanation { frame: frame.number, sent, reasons }
    }
}

/// A reason that holds whatever the nodes are.
fn never_offered(id: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
    let actor = world.at(id);
    let class = &world.classes.entries[world.at(id).class];
    Some(match actor.presence {
        Presence::Destroyed if connection.parked_notices.contains(&id) => {
            let range = world.settings.notice_distance;
            let text = format!(
                "It was destroyed, and the client is not told until a viewer is within {range} cm."
            );
            Reason::new("destroyed", "destroy.range", text).remedy("Raise `notice_distance`.")
        }
        Presence::Destroyed => Reason::new("destroyed", "destroy.notice", "It was destroyed."),
        Presence::TornOff => Reason::new("torn_off", "node.tear-off", "It was torn off."),
        Presence::Waiting => {
            let text = "It is in the map and initially dormant, so it is in no node yet.";
            Reason::new("initially_dormant", "dormancy.initial", text).remedy("Flush or wake it.")
        }
        _ if !connection.sees_level(actor.level) => {
            let text = "Its streaming level is not visible to the connection.";
            Reason::new("level_hidden", "node.list", text)
                .remedy("Add it to the connection's `levels`.")
        }
        _ if class.route.is_empty() => return not_routed(id, &class.name, world),
        _ => return None,
    })
}

fn not_routed(id: ActorId, class: &str, world: &World) -> Option<Reason> {
    let text = format!("It was never routed: class `{class}` goes to no node");
    let is_dependent = world.actors.iter().any(|parent| parent.dependents.contains(&id));
    Some(if is_dependent {
        let text = format!("{text}. It goes only when it is due and a parent is sent.");
        Reason::new("parent_not_sent", "send.dependents", text).remedy("Ask why of its parent.")
    } else {
        let remedy = "Give the class a `route`, or make the actor a dependent of one that is sent.";
        Reason::new("not_routed", "layer.route", format!("{text}.")).remedy(remedy)
    })
}

fn stale_location(id: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
    let cached = world.cached(id);
    let real = world.location(id)?;
    let is_nearer =
        |to| nearest_squared(&connection.viewers, real) < nearest_squared(&connection.viewers, to);
    is_nearer(cached).then(|| {
        let text = format!(
            "It has moved {:.0} cm since the grid filed it as static, and the graph still takes it \
             to be at {:.0}, {:.0}.",
            distance_squared(cached, real).sqrt(),
            cached[0],
            cached[1]
        );
        let remedy = "Set its class's `placement` to \"dynamic\", or to \"dormancy\" and wake it \
                      before it moves. A flush is not enough.";
        Reason::new("stale_location", "layer.location", text).remedy(remedy)
    })
}

fn culled(link: &Link, distance: f64, connection: &Connection, world: &World) -> Reason {
    let cull = link.cull_distance;
    let own = world.at(link.actor).settings.cull_distance;
    let beyond = (distance - cull).ceil();
    let mut text = format!("It is {beyond} cm beyond its cull distance of {cull} cm.");
    let mut remedy = format!("Raise its `cull_distance` to {} or more.", distance.ceil());
    let [x, y, z] = world.cached(link.actor);
    let is_over = |from: [f64; 3]| distance_squared(from, [x, y, from[2]]) <= cull * cull;
    if own != cull {
        text += &format!(" That is the connection's copy: the actor's own is {own} cm.");
        remedy = "Change each connection's copy too, and reroute the actor for the grid.".into();
    } else if let Some(viewer) = connection.viewers.iter().find(|viewer| is_over(viewer.location)) {
        let height = (viewer.location[2] - z).abs();
        text += &format!(" Height counts, and the camera is {height:.0} cm above or below it.");
    } else if connection.client.team.is_some()
        && connection.client.team == world.at(link.actor).team
    {
        text += " Being a team-mate does not exempt it.";
        remedy = "Route it to a team node that has `culled = false`.".into();
    }
    Reason::new("culled", "filter.distance", text).remedy(remedy)
}

fn exemption(link: &Link, distance: f64, is_unculled: bool) -> Reason {
    let beyond =
        format!("It is {} cm beyond its cull distance", (distance - link.cull_distance).ceil());
    if link.trickled {
        let text = format!("{beyond}, but a dormancy node trickles out such actors, one a frame.");
        Reason::new("trickled", "dormancy.trickle", text)
            .remedy("Set `trickle = false` to stop it.")
    } else if is_unculled {
        Reason::new("unculled", "filter.lifted", format!("{beyond}, but a node lifts that for it."))
    } else {
        let text = format!("{beyond}, but a `distance_scale` of 0 turns culling off.");
        Reason::new("never_culled", "filter.distance", text).remedy("Set `distance_scale` above 0.")
    }
}

fn waits(link: &Link, world: &World) -> impl Iterator<Item = Reason> {
    let actor = world.at(link.actor);
    let next = link.next_frame;
    let period = link.period;
    let not_due = (!link.is_due(actor, world.frame)).then(|| {
        let mut text = format!("It is not due until frame {next}: its period is {period}.");
        let mut remedy = "Lower its `period`, or force an update.";
        if actor.settings.period != period {
            text += &format!(
                " That is the connection's copy: the actor's own is {}.",
                actor.settings.period
            );
            remedy = "Change each connection's copy, or the zone that sets it.";
        }
        Reason::new("not_due", "filter.due", text).remedy(remedy).passing()
    });
    let closing = match link.channel {
        Channel::Closing(until) if link.dormant_since.is_none() => {
            let text =
                format!("Its channel is closing, and cannot open again until frame {}.", until + 1);
            let remedy =
                "If this keeps happening, raise its `channel_timeout`, or keep it awake longer.";
            Some(Reason::new("closing", "channel.closing", text).remedy(remedy).passing())
        }
        _ => None,
    };
    closing.into_iter().chain(not_due)
}

fn why_sent(sent: Sent, exemption: Option<Reason>, world: &World) -> Vec<Reason> {
    let (clause, text) = match sent.path {
        Path::Scored(score) if score < -1e30 => {
            ("score.viewer", "A viewer's own actors go first.".into())
        }
        Path::Scored(score) => {
            ("score.sum", format!("It was gathered and due, and its score was {score:.4}."))
        }
        Path::Dependent(_) => ("send.dependents", "It followed its parent.".into()),
        Path::Direct => ("zone.send", "A node sent it while being gathered.".into()),
        Path::Fast => ("fast.pass", "Only its fast shared data went.".into()),
    };
    let temporary = world.at(sent.actor).settings.temporary.then(|| {
        let text =
            "It is temporary, but the graph forgets that and sends it again on a new channel.";
        Reason::new("temporary", "channel.temporary", text)
            .remedy("Make it dormant instead, or destroy it.")
    });
    let unchanged = sent.unchanged.then(|| {
        let text = "It had its turn, but nothing new for this connection, so no bits went.";
        Reason::new("unchanged", "send.steps", text).passing()
    });
    let exemption = exemption.filter(|_| matches!(sent.path, Path::Scored(_)));
    let remarks = [unchanged, exemption, temporary].into_iter().flatten();
    remarks.chain([Reason::new("sent", clause, text)]).collect()
}
