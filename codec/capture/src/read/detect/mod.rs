//! Works out whether a flow is Unreal's, its framing, and which end is the server.
//!
//! `fit` asks whether packets parse and their numbers make sense, which is cheap. `search` proposes
//! framings when the stock ones do not fit. `trial` reads payloads, to choose among those that do.

pub(super) mod detector;
pub(super) mod family;
mod fit;
pub(super) mod ranking;
mod score;
mod search;
pub(super) mod trial;
