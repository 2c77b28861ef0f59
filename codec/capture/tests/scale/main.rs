//! Captures that are long or crowded. They take too long to run for each mutant.

mod busy_server;
mod limits;
mod other_traffic;
mod stages;
