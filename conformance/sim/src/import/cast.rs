//! Which actors the scenario has, when, and which clients they reach.

use std::collections::BTreeMap;

use super::clock::Clock;
use super::players::Players;
use crate::survey::Survey;
use crate::survey::actor::{Actor, ClassName, Span};
use crate::survey::track::Track;

/// If clients had this share of a class's actors, every client is taken to have had them all.
const NEARLY_ALL: f64 = 0.95;
/// It takes this many actors to show a rate of spawning.
const LEAST_SPAWNS: usize = 3;

pub(super) struct Cast<'a> {
    pub classes: Vec<ClassCast<'a>>,
    pub connections: usize,
    /// The class whose first actors the connections follow, if they follow any.
    pub pawns: Option<usize>,
}

pub(super) struct ClassCast<'a> {
    /// `None` for players whose pawns were never seen.
    pub class: Option<&'a ClassName>,
    pub members: Vec<Member<'a>>,
    pub reach: Reach,
    /// The actors that one of the capture's clients had at a time.
    pub held: f64,
    /// The stays that began within the counted part, over all clients.
    pub arrivals: usize,
    pub moves: bool,
    pub sleeps: bool,
    /// How many of the first members are pawns whose own clients are sent nothing of them.
    pub owners_skipped: usize,
    /// If they come and go at a steady rate.
    pub spawning: Option<Spawning>,
}

/// One actor of the scenario.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub first: u32,
    pub last: u32,
    pub track: &'a Track,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Everyone,
    /// Those that are within a cull distance, which is yet to be fitted.
    Near,
    /// Clients had different ones, and not for their distance. Everyone gets those of one client.
    AsOneClient,
}

#[derive(Clone, Copy)]
pub(super) struct Spawning {
    /// A second.
    pub rate: f64,
    /// In frames.
    pub lifetime: u32,
}

impl Member<'_> {
    /// How many of its frames are counted.
    pub fn counted_frames(&self, clock: &Clock) -> u32 {
        (self.last + 1).saturating_sub(self.first.max(clock.warm_up))
    }
}

/// What every class is cast from.
struct Casting<'a, 'c> {
    survey: &'a Survey,
    players: &'a Players<'a>,
    clock: &'c Clock,
    connections: usize,
    pawn_class: Option<&'a ClassName>,
}

impl<'a> Cast<'a> {
    pub fn new(survey: &'a Survey, players: &'a Players<'a>, clock: &Clock) -> Self {
        let has_players = !players.tracks.is_empty();
        let mover = survey.moving_classes().into_iter().find(|class| class.is_some());
        let at_a_time = (clock.client_seconds / clock.duration()).round().max(1.0) as usize;
        let casting = Casting {
            survey,
            players,
            clock,
            connections: if has_players { players.tracks.len() } else { at_a_time },
            pawn_class: if has_players { players.class } else { mover },
        };
        let mut by_class = BTreeMap::<&ClassName, Vec<(usize, &Actor)>>::new();
        for (number, actor) in survey.actors.iter().enumerate() {
            by_class.entry(&actor.class).or_default().push((number, actor));
        }
        let classes = by_class.into_iter().map(|(class, actors)| casting.class(class, &actors));
        let mut classes: Vec<_> = classes.filter(|class| !class.members.is_empty()).collect();
        if has_players && players.class.is_none() {
            classes.push(ClassCast::new(None, casting.players()));
        }
        let is_called = |actor: &Actor| actor.is_called && Some(&actor.class) == casting.pawn_class;
        let knows_pawns =
            has_players || casting.connections > 1 || survey.actors.iter().any(is_called);
        let pawns = classes.iter().position(|it| it.class == casting.pawn_class && knows_pawns);
        Self { classes, connections: casting.connections, pawns }
    }
}

impl<'a> ClassCast<'a> {
    fn new(class: Option<&'a ClassName>, members: Vec<Member<'a>>) -> Self {
        Self {
            class,
            members,
            reach: Reach::Everyone,
            held: 0.0,
            arrivals: 0,
            moves: true,
            sleeps: false,
            owners_skipped: 0,
            spawning: None,
        }
    }

    /// The counted frames in which a client could be sent a member, added up over the members.
    pub fn frames_for_a_client(&self, clock: &Clock, connections: usize) -> f64 {
        let frames = |members: &[Member<'_>]| -> f64 {
            members.iter().map(|member| f64::from(member.counted_frames(clock))).sum()
        };
        frames(&self.members) - frames(&self.members[..self.owners_skipped]) / connections as f64
    }

    pub fn has_places(&self) -> bool {
        self.members.iter().any(|member| member.track.len() > 0)
    }

    /// Makes the members come at even intervals, if they all come and most go.
    fn even_out(&mut self, clock: &Clock) {
        let gone = self.members.iter().filter(|member| member.last + 1 < clock.frames);
        let lives: Vec<u32> = gone.map(|member| member.last + 1 - member.first).collect();
        let count = self.members.len();
        let all_come = self.members.iter().all(|member| member.first >= clock.warm_up);
        if !all_come || count < LEAST_SPAWNS || 2 * lives.len() <= count {
            return;
        }
        let lifetime = (lives.iter().map(|&it| f64::from(it)).sum::<f64>() / lives.len() as f64)
            .round() as u32;
        let interval = f64::from(clock.frames - clock.warm_up) / count as f64;
        for (member, number) in self.members.iter_mut().zip(0..) {
            member.first = clock.warm_up + ((f64::from(number) + 0.5) * interval) as u32;
            member.last = (member.first + lifetime).min(clock.frames) - 1;
        }
        self.spawning = Some(Spawning { rate: count as f64 / clock.duration(), lifetime });
    }
}

impl<'a> Casting<'a, '_> {
    fn class(&self, class: &'a ClassName, numbered: &[(usize, &'a Actor)]) -> ClassCast<'a> {
        let clock = self.clock;
        let actors = || numbered.iter().map(|&(_, actor)| actor);
        let is_pawn = Some(class) == self.pawn_class;
        let members = if is_pawn { self.pawns(numbered) } else { self.in_world(actors()) };
        let stays = || actors().flat_map(|actor| &actor.stays);
        let mut cast = ClassCast {
            held: actors().map(|actor| actor.held(clock.span)).sum::<f64>() / clock.client_seconds,
            arrivals: stays().filter(|stay| stay.span[0] > clock.span[0]).count(),
            moves: actors().any(|actor| actor.movements > 0),
            sleeps: 2 * actors().filter(|actor| actor.has_slept).count() > numbered.len(),
            ..ClassCast::new(Some(class), members)
        };
        // Where clients call no pawn, the capture has nothing of their own.
        if is_pawn && self.connections > 1 && !actors().any(|actor| actor.is_called) {
            cast.owners_skipped = self.connections.min(cast.members.len());
        }
        cast.reach = self.reach(&cast, is_pawn, actors());
        if cast.reach == Reach::AsOneClient {
            cast.members = self.of_one_client(actors());
        }
        if cast.reach != Reach::Near && !cast.moves && !cast.sleeps {
            cast.even_out(clock);
        }
        cast
    }

    fn reach(
        &self,
        cast: &ClassCast<'_>,
        is_pawn: bool,
        mut actors: impl Iterator<Item = &'a Actor>,
    ) -> Reach {
        let frames = cast.frames_for_a_client(self.clock, self.connections);
        let in_world = frames / f64::from(self.clock.frames - self.clock.warm_up);
        // One client has all that it shows, unless its messages show more.
        let may_miss = self.survey.clients.len() > 1 || (is_pawn && self.connections > 1);
        if !may_miss || cast.held >= NEARLY_ALL * in_world {
            return Reach::Everyone;
        }
        let has_viewers = self.pawn_class.is_some() || !self.players.tracks.is_empty();
        let is_owned =
            !cast.moves && actors.all(|actor| actor.stays.len() == 1 && !actor.has_slept);
        let is_spatial = cast.class.is_some_and(Option::is_some) && cast.has_places() && !is_owned;
        if is_pawn || (has_viewers && is_spatial) { Reach::Near } else { Reach::AsOneClient }
    }

    /// `None` if it was gone before the counted part.
    fn member(&self, [from, to]: Span, track: &'a Track) -> Option<Member<'a>> {
        let clock = self.clock;
        let last_frame = clock.frames - 1;
        let first = if from <= clock.span[0] { 0 } else { clock.frame(from).max(clock.warm_up) };
        let last = clock.frame(to).saturating_sub(1).max(first);
        let member = Member { first: first.min(last_frame), last: last.min(last_frame), track };
        (to > clock.span[0]).then_some(member)
    }

    /// An actor is in the world while any client has it.
    fn in_world(&self, actors: impl Iterator<Item = &'a Actor>) -> Vec<Member<'a>> {
        let lives = |actor: &'a Actor| {
            actor.lives().into_iter().filter_map(move |life| self.member(life, &actor.track))
        };
        actors.flat_map(lives).collect()
    }

    /// Those of the client that had them longest.
    fn of_one_client(&self, actors: impl Iterator<Item = &'a Actor> + Clone) -> Vec<Member<'a>> {
        let clients = &self.survey.clients;
        let length = |client: &usize| clients[*client].span[1] - clients[*client].span[0];
        let had_any = actors.clone().flat_map(|actor| &actor.stays).map(|stay| stay.client);
        let client = had_any.max_by(|a, b| length(a).total_cmp(&length(b)));
        let stays = |actor: &'a Actor| {
            let own = actor.stays.iter().filter(move |stay| Some(stay.client) == client);
            own.filter_map(move |stay| self.member(stay.span, &actor.track))
        };
        actors.flat_map(stays).collect()
    }

    /// The members of the pawns' class, those that the connections follow first.
    fn pawns(&self, numbered: &[(usize, &'a Actor)]) -> Vec<Member<'a>> {
        let others = numbered.iter().filter(|(number, _)| !self.players.pawns.contains(number));
        let mut others: Vec<&Actor> = others.map(|&(_, actor)| actor).collect();
        if !self.players.tracks.is_empty() {
            return [self.players(), self.in_world(others.into_iter())].concat();
        }
        let span = self.clock.span;
        let likelihood = |actor: &Actor| (actor.is_called, actor.held(span));
        others.sort_by(|a, b| {
            likelihood(b).partial_cmp(&likelihood(a)).unwrap_or(std::cmp::Ordering::Equal)
        });
        // A player's pawn is there even while no other client has it.
        let followed = if self.connections > 1 { self.connections.min(others.len()) } else { 0 };
        let whole = |actor: &&'a Actor| {
            let lives = actor.lives();
            self.member([lives.first()?[0], lives.last()?[1]], &actor.track)
        };
        let rest = self.in_world(others[followed..].iter().copied());
        others[..followed].iter().filter_map(whole).chain(rest).collect()
    }

    /// A player lives from the first message that places it to the last.
    fn players(&self) -> Vec<Member<'a>> {
        let slack = 2.0 * self.survey.messages.gaps.usual().unwrap_or(0.0);
        let member = |track: &'a Track| {
            let first = track.sightings().next().map_or(0.0, |it| it.seconds - slack);
            let last = track.sightings().next_back().map_or(0.0, |it| it.seconds);
            let last = if last + slack >= self.clock.span[1] { f64::INFINITY } else { last };
            self.member([first, last], track).unwrap_or(Member { first: 0, last: 0, track })
        };
        self.players.tracks.iter().map(member).collect()
    }
}
