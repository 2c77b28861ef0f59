//! From a file's bytes to datagrams, and back.

mod compression;
mod formats;
mod frames;
mod links;
mod reading;
mod tunnels;
mod writing;
