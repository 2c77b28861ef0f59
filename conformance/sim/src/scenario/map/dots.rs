//! The actors on the map. Colour is the class, and form is what the clients have of the actor.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use posewire_model::graph::{ActorId, Connection};

use super::legend::Legend;
use crate::scenario::Run;
use crate::scenario::actors::Group;

/// In the order of the classes that have actors. Any more classes take these again.
const COLOURS: [&str; 10] = [
    "#0072b2", "#d55e00", "#009e73", "#e6b000", "#8c6d4f", "#cc79a7", "#56b4e9", "#7a3db8",
    "#8fb032", "#006b6b",
];
const GREY: &str = "#5b6470";
const ALARM: &str = "#e0001b";
/// The legend names the classes with the most actors, and no more than this.
const NAMED_CLASSES: usize = 30;

/// What the clients have of an actor. The last that holds on any of them is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Absent,
    Held,
    Open,
    Starved,
}

const STATES: [(State, &str); 4] = [
    (State::Absent, "not on a client"),
    (State::Held, "held, with no channel"),
    (State::Open, "open channel"),
    (State::Starved, "starved"),
];

/// The classes that are in view, the most numerous first.
pub(super) struct Dots<'a>(Vec<ClassDots<'a>>);

struct ClassDots<'a> {
    name: &'a str,
    colour: &'static str,
    dots: Vec<(State, [f64; 2])>,
}

/// By actor.
pub(super) fn states(run: &Run<'_>, shown: &[&Connection]) -> Vec<State> {
    let mut states = vec![State::Absent; run.scenario().actor_count() as usize];
    for connection in shown {
        for link in connection.links().filter(|link| link.on_client) {
            let state = &mut states[link.actor.index()];
            *state = (*state).max(if link.channel.is_open() { State::Open } else { State::Held });
        }
        let turn = run.graph().last_frame().turn(connection.client().connection);
        for actor in turn.iter().flat_map(|turn| &turn.starved) {
            states[actor.index()] = State::Starved;
        }
    }
    states
}

impl<'a> Dots<'a> {
    pub fn new(run: &Run<'a>, visible: &[(ActorId, [f64; 2])], states: &[State]) -> Self {
        let mut by_class = BTreeMap::<usize, Vec<_>>::new();
        for &(id, point) in visible {
            let class = run.graph().world().actor(id).map_or(0, |actor| actor.class);
            by_class.entry(class).or_default().push((states[id.index()], point));
        }
        // A class keeps its colour whichever of the others are in view.
        let classes = &run.scenario().setup().classes;
        let groups = &run.scenario().groups;
        let has_place = |group: &Group| group.members.iter().any(|it| it.body.location != [0.0; 3]);
        // Classes with no place, such as game states, are the ones to take a colour again.
        let (placed, others): (Vec<&Group>, Vec<&Group>) =
            groups.iter().partition(|it| has_place(it));
        let mut seen = BTreeSet::new();
        let used = placed.into_iter().chain(others).map(|group| &group.spawn.class);
        let used: Vec<&String> = used.filter(|class| seen.insert(*class)).collect();
        let class_dots = |(class, dots): (usize, _)| {
            let name = &classes[class].name;
            let place = used.iter().position(|other| *other == name).unwrap_or(0);
            ClassDots { name, colour: COLOURS[place % COLOURS.len()], dots }
        };
        let mut all: Vec<_> = by_class.into_iter().map(class_dots).collect();
        all.sort_by_key(|class| Reverse(class.dots.len()));
        Self(all)
    }

    /// The rarer a class is, the larger its dots are and the later they are drawn.
    pub fn draw(&self, svg: &mut String) {
        for class in &self.0 {
            let width = (22.0 / (class.dots.len() as f64).powf(0.25)).clamp(1.6, 9.0);
            let _ = writeln!(svg, "<g><title>{}</title>", posewire_input::xml_safe(class.name));
            for (state, _) in STATES {
                let dots = class.dots.iter().filter(|dot| dot.0 == state);
                let path: String = dots.map(|(_, [x, y])| format!("M{x:.1} {y:.1}h0")).collect();
                if !path.is_empty() {
                    *svg += &drawn(&path, state, class.colour, width);
                }
            }
            *svg += "</g>\n";
        }
    }

    pub fn explain(&self, legend: &mut Legend) {
        let sign = |state, colour| drawn("M0 0h0", state, colour, 10.0);
        for class in self.0.iter().take(NAMED_CLASSES) {
            let meaning = format!("{} {}", class.dots.len(), class.name);
            legend.add(&sign(State::Open, class.colour), &meaning);
        }
        legend.new_line();
        for (state, meaning) in STATES {
            legend.add(&sign(state, GREY), meaning);
        }
    }
}

/// Each point of a path, as a dot.
fn drawn(path: &str, state: State, colour: &str, width: f64) -> String {
    let layer = |colour: &str, width: f64, opacity: f64| {
        format!(
            r#"<path d="{path}" stroke="{colour}" stroke-width="{width:.1}" opacity="{opacity:.2}" stroke-linecap="round"/>"#
        )
    };
    match state {
        State::Absent => layer(colour, width, (0.1 + width / 14.0).min(0.45)),
        State::Held => layer(colour, width + 0.6, 1.0) + &layer("#fff", width / 2.0, 1.0),
        State::Open => layer(colour, width, 1.0),
        State::Starved => {
            let ring = layer(ALARM, width + 5.0, 1.0) + &layer("#fff", width + 2.0, 1.0);
            ring + &layer(colour, width, 1.0)
        }
    }
}
