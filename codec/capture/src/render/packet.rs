//! The text that all of a packet's records share. Formatting it costs as much as the rest of one.

use std::net::SocketAddr;
use std::time::Duration;

use crate::Record;

#[derive(Default)]
pub struct PacketText {
    of: Option<(Option<Duration>, SocketAddr, SocketAddr)>,
    /// The time since 1970 in seconds: exactly, and with no trailing zeros.
    pub seconds: Option<String>,
    /// Datagrams given in hex have no addresses.
    pub connection: Option<String>,
    pub server: Option<String>,
}

impl PacketText {
    pub fn update(&mut self, record: &Record) {
        let of = Some((record.time, record.connection, record.server));
        if self.of == of {
            return;
        }
        let has_addresses = !record.connection.ip().is_unspecified();
        *self = Self {
            of,
            seconds: record.time.map(seconds),
            connection: has_addresses.then(|| record.connection.to_string()),
            server: has_addresses.then(|| record.server.to_string()),
        };
    }
}

fn seconds(time: Duration) -> String {
    let mut text = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    text
}
