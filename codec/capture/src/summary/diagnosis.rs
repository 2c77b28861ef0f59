//! Says what could not be read, the likeliest cause, and what to do about it.

use std::collections::{BTreeMap, BTreeSet};

use super::capture::Summary;
use super::cause::Cause;
use super::connection::ConnectionSummary;
use super::description::Verdicts;
use super::given::TypeTrial;
use crate::options::DEFAULT_PORT;

const SNAP_LENGTH: &str = "the capture's snap length is too short; capture again with `tcpdump -s 0`, \
    or with no limit in Wireshark";
const TOO_OLD: &str = "the handshake is that of an engine older than 4.25, whose packets posewire \
    does not read; bare values still can be, with --engine";
const REVERSED: &str = "the lines marked `<` hold the client's Hello, but `<` means from the \
    server; swap the marks, or leave them out";
const ENCRYPTED: &str = "the connection turns on encryption, which cannot be read without its key; \
    capture a test server with encryption off";
const AFTER_HANDSHAKE: &str = "the handshake is readable but the packets after it look random, so \
    they are probably encrypted or compressed (Oodle): turn those packet handlers off on a test server";
const UNREADABLE: &str = "almost nothing parses, and no sequence numbers are to be found. The \
    traffic may be encrypted or compressed (turn that off on a test server), or not Unreal's";
const SENSELESS: &str = "packets end where they should, but their sequence numbers make no sense, \
    so the framing fits only by chance. Check --handler-bits and --magic-bits; a changed engine \
    needs a --schema that has `replace PacketHeader`. Clients that share a list and their sequence \
    numbers look the same";
const CHANGED_HEADERS: &str = "sequence numbers are in the clear, but no known framing fits the \
    rest, so this looks like a changed engine, or one after UE 5.7. Describe it in a --schema, with \
    `replace PacketHeader` or `replace BunchHeader`";
const CHANGED_CONTENT: &str = "the packets parse but what is inside their bunches does not, so this \
    looks like a changed engine. Describe it in a --schema, as with `replace NetGuid`; `posewire \
    explain` shows where reading stops";
const WRONG_ENGINE: &str = "if the engine that was given is not quite right, some packets fail like \
    this; leave it out to have it found";
const IRIS: &str = "this looks like Iris, which posewire does not read; run the server with \
    -UseIrisReplication=0";
const IRIS_OR_CHANGED: &str = "the packets parse but hold nothing like a classic actor channel. The \
    server may use Iris (run it with -UseIrisReplication=0), or a changed engine; a capture from \
    before the client joins will tell";

impl Summary {
    /// What could not be read, and the likely causes with their remedies.
    pub fn problems(&self) -> Vec<String> {
        let mut faults: BTreeMap<Cause, (u64, u64)> = BTreeMap::new();
        for (cause, tally) in self.connections.iter().flat_map(|connection| &connection.faults) {
            let (count, first) = faults.entry(*cause).or_insert((0, tally.first_packet));
            *count += tally.count;
            *first = tally.first_packet.min(*first);
        }
        let counts = faults.iter().map(|(cause, (count, first))| {
            format!("not read, {count} from packet {first} on: {}", cause.description())
        });
        let mut problems: Vec<String> = counts.collect();
        let mut diagnoses: BTreeSet<&str> =
            self.connections.iter().filter_map(ConnectionSummary::diagnosis).collect();
        if faults.contains_key(&Cause::Packet) && self.options.version.is_some() {
            problems.push(WRONG_ENGINE.to_owned());
            // The other engines were not tried, so it is too early to say that none fits.
            diagnoses.remove(CHANGED_HEADERS);
        }
        problems.extend(diagnoses.into_iter().map(str::to_owned));
        problems.extend(self.why_passed_over());
        problems.extend(self.suspect_types());
        problems
    }

    pub(super) fn verdicts(&self) -> Verdicts {
        let mut all = Verdicts::default();
        self.connections.iter().for_each(|connection| all.merge(&connection.verdicts));
        all
    }

    /// A right type is suspect now and then, and `--strict` alone must pass it.
    pub(super) fn is_problem(&self, trial: &TypeTrial) -> bool {
        self.options.all && trial.is_suspect()
    }

    fn suspect_types(&self) -> Vec<String> {
        let types = self.verdicts().types;
        let given = self.options.properties.iter().enumerate();
        let trials = given.map(|(place, given)| (types.of(place), given));
        let suspects = trials.filter(|(trial, _)| self.is_problem(trial));
        suspects.filter_map(|(trial, given)| trial.note(given)).collect()
    }

    fn why_passed_over(&self) -> Option<String> {
        let is_empty = self.connections.is_empty();
        Some(match (self.unrelated, self.unrelated_on_usual_port) {
            (_, 0) if !is_empty => return None,
            (0, _) => "the capture holds no UDP datagrams".to_owned(),
            _ if is_empty && self.cut_unrelated > 0 => SNAP_LENGTH.to_owned(),
            (count, _) if self.options.port.is_some() => format!(
                "none of its {count} UDP datagrams has the port that was given; leave out --port \
                 to have it found"
            ),
            (count, 0) => format!(
                "none of its {count} UDP datagrams is Unreal traffic that can be read; give the \
                 server's --port to learn why. Encrypted or compressed traffic cannot be told \
                 from any other"
            ),
            (_, count) => format!(
                "UDP datagrams with port {DEFAULT_PORT} that show no sign of being Unreal's: {count}. \
                 They may be encrypted or compressed; --port {DEFAULT_PORT} reads them regardless"
            ),
        })
    }
}

impl ConnectionSummary {
    /// The likely reason, if this connection as a whole could not be read.
    pub(super) fn diagnosis(&self) -> Option<&'static str> {
        let signs = self.signs;
        let data_packets = self.packets().saturating_sub(self.handshakes);
        let mostly_unparsed = 2 * self.unparsed() > data_packets;
        let mostly_senseless = 2 * self.count_of(&[Cause::Sequence]) >= data_packets.max(1);
        let malformed = self.count_of(&[Cause::Payload, Cause::Exports]);
        let mostly_malformed =
            self.messages == 0 && malformed >= 4 && 2 * malformed > self.actor_bunches;
        Some(match () {
            _ if self.count_of(&[Cause::SnapLength]) > 0 => SNAP_LENGTH,
            _ if signs.too_old => TOO_OLD,
            _ if signs.hello_from_server && self.server.ip().is_unspecified() => REVERSED,
            _ if signs.encryption && self.unparsed() > 0 => ENCRYPTED,
            _ if signs.iris && !signs.actor_channels => IRIS,
            _ if mostly_unparsed && signs.clear_headers => CHANGED_HEADERS,
            _ if mostly_senseless => SENSELESS,
            _ if mostly_unparsed && self.handshakes >= 2 => AFTER_HANDSHAKE,
            _ if mostly_unparsed => UNREADABLE,
            _ if mostly_malformed && signs.actor_channels => CHANGED_CONTENT,
            _ if mostly_malformed => IRIS_OR_CHANGED,
            _ => return None,
        })
    }
}
