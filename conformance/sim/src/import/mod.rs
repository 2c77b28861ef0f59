//! Makes a scenario of a capture.
//!
//! The survey says which actors there were and where they went, and the profile what each class cost.
//! From those come a cast, and sizes with which it costs the same. The scenario is then played, to fit
//! its cull distances and to say how near it comes.

mod cast;
mod clock;
mod draft;
mod fit;
mod paths;
mod players;
mod sizes;
mod text;
mod unknowns;

use posewire_capture::profile::Profile;

use crate::scenario::Scenario;
use crate::survey::{Survey, SurveyError};
use cast::{Cast, Reach};
use clock::Clock;
use draft::Draft;
use fit::Search;
use players::Players;

/// A scenario that was made of a capture.
pub struct Import {
    /// The file.
    pub text: String,
    /// What the capture could not tell, a sentence or two each. The file's first comment has them too.
    pub unknowns: Vec<String>,
}

/// The survey and the profile must be of the same part of the capture that is called `name`.
pub fn scenario(
    name: &str,
    survey: &Survey,
    profile: &Profile,
    tick_rate: Option<u32>,
) -> Result<Import, SurveyError> {
    if survey.actors.is_empty() {
        let why = "no actor was found; `posewire inspect` shows what is there";
        return Err(SurveyError(why.to_owned()));
    }
    let clock = Clock::new(survey, profile, tick_rate.unwrap_or_else(|| survey.tick_rate()))?;
    let players = Players::new(survey);
    let mut draft = Draft::new(Cast::new(survey, &players, &clock), survey, profile, &clock)?;
    play(&mut draft).map_err(|error| SurveyError(format!("its scenario cannot run: {error}")))?;

    let unknowns = unknowns::unknowns(&draft, tick_rate.is_some());
    let mut text = String::new();
    let _ = draft.write_preface(&mut text, name, &unknowns);
    let _ = draft.write_body(&mut text);
    Ok(Import { text, unknowns })
}

/// Gives the draft's classes their cull distances, and their loads in the scenario.
fn play(draft: &mut Draft<'_>) -> Result<(), crate::scenario::Error> {
    let mut text = String::new();
    let _ = draft.write_body(&mut text);
    let mut scenario = Scenario::parse(&text)?;
    let across = draft.across();
    let near = draft.classes.iter().enumerate().filter(|(_, it)| it.cast.reach == Reach::Near);
    let mut searches: Vec<_> =
        near.map(|(number, it)| Search::new(number, it.sizes.bytes_per_second, across)).collect();
    fit::fit(&mut scenario, &mut searches)?;
    for search in searches {
        draft.classes[search.class].cull_distance = Some(search.distance());
    }
    for (class, load) in draft.classes.iter_mut().zip(fit::play(&scenario)?.classes) {
        class.played = load.bytes_per_second;
    }
    Ok(())
}
