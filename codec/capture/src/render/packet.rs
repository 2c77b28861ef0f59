//! The text that all of a packet's records share. Formatting it costs as much as the rest of one.

use std::net::SocketAddr;
use std::time::Duration;

use crate::Record;

/// None of it needs escapes or quotes in any format.
#[derive(Default)]
pub struct PacketText {
    /// The time since 1970 in seconds: exactly, and with no trailing zeros.
    pub seconds: Spelled<Duration>,
    pub connection: Spelled<SocketAddr>,
    pub server: Spelled<SocketAddr>,
}

/// A value and its text, which is made again only when the value changes.
pub struct Spelled<T> {
    value: Option<T>,
    text: String,
}

impl PacketText {
    pub fn update(&mut self, record: &Record) {
        // Datagrams given in hex have no addresses.
        let has_addresses = !record.connection.ip().is_unspecified();
        self.seconds.update(record.time, push_seconds);
        self.connection.update(has_addresses.then_some(record.connection), push_address);
        self.server.update(has_addresses.then_some(record.server), push_address);
    }
}

impl<T: Copy + PartialEq> Spelled<T> {
    pub fn text(&self) -> Option<&str> {
        self.value.map(|_| self.text.as_str())
    }

    fn update(&mut self, value: Option<T>, push: impl Fn(&mut String, T)) {
        if self.value != value {
            self.value = value;
            self.text.clear();
            value.into_iter().for_each(|value| push(&mut self.text, value));
        }
    }
}

impl<T> Default for Spelled<T> {
    fn default() -> Self {
        Self { value: None, text: String::new() }
    }
}

fn push_seconds(text: &mut String, time: Duration) {
    let mut digits = itoa::Buffer::new();
    text.push_str(digits.format(time.as_secs()));
    if time.subsec_nanos() > 0 {
        text.push('.');
        // The leading 1 keeps the zeros after the point.
        text.push_str(
            digits.format(1_000_000_000 + time.subsec_nanos())[1..].trim_end_matches('0'),
        );
    }
}

/// As `Display` writes it, which is several times slower.
fn push_address(text: &mut String, address: SocketAddr) {
    let SocketAddr::V4(address) = address else { return text.push_str(&address.to_string()) };
    let mut digits = itoa::Buffer::new();
    for (octet, separator) in address.ip().octets().into_iter().zip(['.', '.', '.', ':']) {
        text.push_str(digits.format(octet));
        text.push(separator);
    }
    text.push_str(digits.format(address.port()));
}
