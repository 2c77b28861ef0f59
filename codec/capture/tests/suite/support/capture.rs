//! Datagrams in the order that a capture has them.

use std::net::SocketAddr;
use std::time::Duration;

use posewire_capture::{CaptureReader, Datagram, Decoder, Options};

use super::{CLIENT, Decoded, SERVER, fixture};

pub const START: Duration = Duration::from_secs(1_700_000_000);

/// They are numbered only when they are read, so a test may drop, repeat and swap them.
#[derive(Clone, Default)]
pub struct Capture {
    pub datagrams: Vec<Datagram>,
    /// Since `START`.
    pub now: Duration,
}

impl Capture {
    /// A capture file, or lines of hex that `<` marks as the server's and `>` as the client's.
    pub fn of_fixture(name: &str) -> Self {
        let file = fixture(name);
        if !name.ends_with(".hex") {
            return Self::of_file(&file);
        }
        let datagram = |line: &str| {
            let from_server = line.starts_with(['<', '>']).then(|| line.starts_with('<'));
            Datagram::bare(0, from_server, hex::decode(line.replace(['<', '>', ' '], "")).unwrap())
        };
        let datagrams = String::from_utf8(file).unwrap().lines().map(datagram).collect();
        Self { datagrams, ..Self::default() }
    }

    pub fn of_file(file: &[u8]) -> Self {
        let datagrams = CaptureReader::new(file).unwrap().map(Result::unwrap).collect();
        Self { datagrams, ..Self::default() }
    }

    pub fn add(&mut self, from_server: bool, payload: Vec<u8>) {
        match from_server {
            true => self.add_between(SERVER, CLIENT, payload),
            false => self.add_between(CLIENT, SERVER, payload),
        }
    }

    pub fn add_between(&mut self, from: SocketAddr, to: SocketAddr, payload: Vec<u8>) {
        self.datagrams.push(Datagram::new(0, Some(START + self.now), from, to, payload));
    }

    pub fn wait(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
    }

    /// Only these, by their places from 0, in this order.
    pub fn picked(&self, places: impl IntoIterator<Item = usize>) -> Self {
        let datagrams = places.into_iter().map(|place| self.datagrams[place].clone()).collect();
        Self { datagrams, ..*self }
    }

    /// The same traffic between two other ends.
    pub fn between(&self, server: SocketAddr, client: SocketAddr) -> Self {
        let mut moved = self.clone();
        for datagram in &mut moved.datagrams {
            let from_server = datagram.from == SERVER;
            datagram.from = if from_server { server } else { client };
            datagram.to = if from_server { client } else { server };
        }
        moved
    }

    /// As a list with no addresses. `mark` takes whether the server sent one.
    pub fn listed(&self, mark: fn(bool) -> Option<bool>) -> Self {
        let bare = |it: &Datagram| Datagram::bare(0, mark(it.from == SERVER), it.payload.clone());
        Self { datagrams: self.datagrams.iter().map(bare).collect(), ..*self }
    }

    /// Both, by their times.
    pub fn merged(&self, other: &Self) -> Self {
        let mut datagrams = [&self.datagrams[..], &other.datagrams].concat();
        datagrams.sort_by_key(|datagram| datagram.time);
        Self { datagrams, ..*self }
    }

    pub fn numbered(&self) -> Vec<Datagram> {
        let mut datagrams = self.datagrams.clone();
        datagrams.iter_mut().zip(1..).for_each(|(datagram, number)| datagram.number = number);
        datagrams
    }

    pub fn read(&self, options: Options) -> Decoded {
        self.read_with(Decoder::new(options).unwrap())
    }

    pub fn read_with(&self, mut decoder: Decoder) -> Decoded {
        self.numbered().into_iter().for_each(|datagram| decoder.push(datagram));
        decoder.finish();
        Decoded::of(&mut decoder)
    }

    /// Reads each as it comes, which leaves no chance to put them back in order.
    pub fn read_at_once(&self, options: Options) -> Decoded {
        let mut decoder = Decoder::new(options).unwrap();
        for datagram in self.numbered() {
            decoder.push(datagram);
            assert!(decoder.step() && !decoder.step());
        }
        decoder.finish();
        Decoded::of(&mut decoder)
    }

    /// What has been read when all are pushed, and more may yet come.
    pub fn read_so_far(&self, options: Options) -> Decoded {
        let mut decoder = Decoder::new(options).unwrap();
        self.numbered().into_iter().for_each(|datagram| decoder.push(datagram));
        Decoded::of(&mut decoder)
    }
}
