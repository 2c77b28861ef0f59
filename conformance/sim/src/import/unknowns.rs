//! What a capture does not show, and what the scenario has in its place.

use super::cast::Reach;
use super::draft::{Class, Draft};
use crate::words::some_of;

/// With less play than this, in seconds, rates are rough.
const SHORT: f64 = 5.0;
/// A class whose load is further than this from the capture's is pointed out.
const TOLERANCE: f64 = 0.15;

pub(super) fn unknowns(draft: &Draft<'_>, is_tick_rate_given: bool) -> Vec<String> {
    let clock = draft.clock;
    let mut lines = Vec::new();
    let mut tell = |applies: bool, line: String| lines.extend(applies.then_some(line));
    let names = |is_it: &dyn Fn(&Class<'_>) -> bool| {
        some_of(draft.classes.iter().filter(|it| is_it(it)).map(|it| it.name.clone()))
    };

    let rate = clock.tick_rate;
    tell(
        !is_tick_rate_given,
        format!(
            "The tick rate: {rate} Hz is a guess from when packets came. --tick-rate gives another."
        ),
    );
    tell(
        true,
        "The client rate: the budget is unlimited until you give one, here or with --ini.".into(),
    );
    tell(
        true,
        "NetUpdateFrequency: only changes are sent, so `change_rate` is how often one was, and no class has a period. \
         What the server held back or the network lost is not in it."
            .into(),
    );
    tell(
        true,
        "The graph's nodes and priorities, and the actors that no client was sent. One that left every client's range \
         ends there."
            .into(),
    );
    let near = names(&|class| class.cast.reach == Reach::Near);
    tell(near.is_empty(), "Cull distances: every client is sent every actor that is here.".into());
    tell(
        !near.is_empty(),
        format!(
            "Cull distances: they are fitted to give the capture's load for {near}. No other class has one."
        ),
    );
    let merged = names(&|class| class.sizes.is_merged);
    tell(
        !merged.is_empty(),
        format!(
            "The size of one update of {merged}: more came than there are frames at {rate} Hz, so `bits` is that of several."
        ),
    );
    let partial = names(&|class| class.cast.reach == Reach::AsOneClient);
    tell(
        !partial.is_empty(),
        format!("Why clients had different actors of {partial}: one client's stand for all."),
    );
    let has_pawns = draft.classes.iter().any(|class| class.is_pawn);
    tell(
        !has_pawns,
        "Where the clients were looking from: the camera is in the middle of what was seen.".into(),
    );
    tell(
        has_pawns && draft.survey.messages.players.is_empty(),
        "Which pawn is whose: the cameras follow the likeliest, as far as the capture shows their paths.".into(),
    );
    tell(
        draft.classes.iter().any(|class| class.cast.class == Some(&None)),
        "The classes of channels that opened before the capture began: they are all `Unnamed`. Capture from before a \
         client joins."
            .into(),
    );
    tell(
        clock.has_join,
        "Steady play: there is next to none, so the rates include the join burst.".into(),
    );
    let seconds = clock.duration();
    tell(
        seconds < SHORT,
        format!("Anything rare: the rates are from only {seconds:.1} s of play."),
    );
    let is_off = |class: &Class<'_>| {
        (class.played - class.sizes.bytes_per_second).abs()
            > TOLERANCE * class.sizes.bytes_per_second
    };
    let off = names(&is_off);
    tell(
        !off.is_empty(),
        format!("How to give the load of {off}: the scenario's is over 15% off."),
    );
    lines
}
