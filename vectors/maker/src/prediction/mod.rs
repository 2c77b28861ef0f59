//! The vectors for the server's cadence and the client's predictors. The model answers.

mod cadence;
mod client;
mod predictor;
mod script;

use posewire_vectors::File;

pub(crate) fn files() -> Vec<(&'static str, File)> {
    vec![
        ("cadence", File::new("Which connection is sent players, and when.", cadence::all())),
        ("published", File::new("The client, and the sync post's predictor.", client::all())),
        ("predictors", File::new("The other predictors.", predictor::all())),
    ]
}
