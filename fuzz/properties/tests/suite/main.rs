//! The properties on seeded bytes, in one program.

mod arena;
mod captures;
mod compiled;
mod fast_paths;
mod generated_rust;
mod properties;
mod runner;
mod scenarios;
