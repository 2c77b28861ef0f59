//! Says in words what was assumed, and what to do about what could not be read.

use std::collections::BTreeMap;

use posewire::{MovementSettings, NetVersion};

use super::capture::Summary;
use super::cause::Cause;
use super::class::ClassSummary;
use super::connection::ConnectionSummary;
use super::description::Verdicts;
use crate::limits;
use crate::options::is_class;

/// How many names a note lists.
const LISTED: usize = 8;

const SNAP_LENGTH: &str = "the capture's snap length is too short; capture again with `tcpdump -s 0`, or with no limit in Wireshark";
const ENCRYPTED: &str = "the connection turns on encryption, which cannot be read without its key; capture a test server with encryption off";
const AFTER_HANDSHAKE: &str = "the handshake is readable but the packets after it are not, so they are probably encrypted or \
    compressed (Oodle): turn those packet handlers off on a test server. A network version after 43 (UE 5.7) or a changed \
    --handler-bits or --max-packet looks the same";
const UNREADABLE: &str = "almost nothing parses. The traffic may be encrypted or compressed (turn that off on a test server), \
    from a network version after 43 (UE 5.7), or framed otherwise: check --engine, --magic-bits, --handler-bits and --max-packet";
const WRONG_ENGINE: &str = "if the engine that was given is not quite right, some packets fail like this; leave it out to have it found";
const IRIS: &str = "the packets parse but hold no classic actor channels, so the server probably uses Iris, which posewire \
    does not read; run it with -UseIrisReplication=0";

impl Summary {
    /// What a user should know about the records, as sentences. They name the command line's flags.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.assumptions();
        notes.extend(self.movement_notes());
        notes.extend(self.unmatched_classes());
        notes.extend(self.description_notes());
        let total =
            |count: fn(&ConnectionSummary) -> u64| self.connections.iter().map(count).sum::<u64>();
        let skipped: u64 = self.classes.iter().map(|class| class.skipped_bits).sum();
        let counts = [
            (
                total(|c| c.guesses),
                "records whose bits fit, but which nothing on the wire confirms, marked as guesses",
            ),
            (total(|c| c.lost_messages), "sync messages lost (--events shows where)"),
            (
                total(|c| c.from_server.unacknowledged),
                "server packets that the client says never arrived (--undelivered shows them)",
            ),
            (total(|c| c.noncanonical), "non-canonical sync messages"),
            (
                skipped,
                "bits of RPCs and unknown properties skipped (`posewire inspect` has them by class)",
            ),
        ];
        notes.extend(
            counts
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!("{what}: {count}")),
        );
        if self.dropped > 0 {
            let limit = format!(
                "{} connections or {} MiB of names and fragments",
                limits::CONNECTIONS,
                limits::STATE_BYTES >> 20
            );
            notes.push(format!(
                "{} quiet connections were dropped, at the limit of {limit}",
                self.dropped
            ));
        }
        notes.extend(self.problems());
        notes
    }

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
        let mut diagnoses: Vec<&str> =
            self.connections.iter().filter_map(ConnectionSummary::diagnosis).collect();
        diagnoses.sort_unstable();
        diagnoses.dedup();
        let nothing = self.connections.is_empty().then(|| self.why_nothing_was_read());
        if faults.contains_key(&Cause::Packet) && self.options.version.is_some() {
            diagnoses.insert(0, WRONG_ENGINE);
        }
        counts.chain(diagnoses.into_iter().map(str::to_owned)).chain(nothing).collect()
    }

    fn why_nothing_was_read(&self) -> String {
        match self.unrelated {
            0 => "the capture holds no UDP datagrams".to_owned(),
            _ if self.cut_unrelated > 0 => SNAP_LENGTH.to_owned(),
            count if self.options.port.is_some() => format!(
                "none of its {count} UDP datagrams has the port that was given; leave out --port \
                 to have it found"
            ),
            count => format!(
                "none of its {count} UDP datagrams is Unreal traffic that can be read; give the \
                 server's --port to learn why. Encrypted or compressed traffic cannot be told \
                 from any other"
            ),
        }
    }

    fn unmatched_classes(&self) -> impl Iterator<Item = String> {
        let given = self
            .options
            .movement
            .iter()
            .map(|(class, _)| class)
            .chain(self.options.properties.iter().map(|property| &property.class));
        let verdicts = self.verdicts();
        let is_there = move |given: &&String| {
            self.classes.iter().any(|class| is_class(given, class.name.as_deref()))
                || verdicts.has(|class| is_class(given, Some(class)))
        };
        given.filter(move |given| !is_there(given) && !self.classes.is_empty()).map(|given| {
            format!("the capture names no class {given}; `posewire inspect` lists its classes")
        })
    }

    fn verdicts(&self) -> Verdicts {
        let mut all = Verdicts::default();
        self.connections.iter().for_each(|connection| all.merge(&connection.verdicts));
        all
    }

    /// A type for one handle is no description, so the classes that lack one are then no news.
    fn description_notes(&self) -> Vec<String> {
        let verdicts = self.verdicts();
        let is_wanted = self.options.all || self.options.properties.is_empty();
        verdicts.notes().filter(|_| is_wanted).chain(verdicts.problems()).collect()
    }

    fn assumptions(&self) -> Vec<String> {
        let mut groups: BTreeMap<(String, String), usize> = BTreeMap::new();
        for connection in
            self.connections.iter().filter(|connection| connection.diagnosis().is_none())
        {
            let server = if connection.server.ip().is_unspecified() {
                "the datagrams".to_owned()
            } else {
                format!("server {}", connection.server)
            };
            *groups.entry((server, self.engine(connection))).or_default() += 1;
        }
        let how = if self.options.version.is_some() {
            "as given"
        } else {
            "going by the bytes; --engine overrides"
        };
        let note = |((server, engine), count): ((String, String), usize)| {
            format!(
                "{server}, {count} connection{}: read as {engine}, {how}",
                if count == 1 { "" } else { "s" }
            )
        };
        groups.into_iter().take(LISTED).map(note).collect()
    }

    /// The releases that a connection could be from, as in `UE 5.5 to 5.7`.
    pub fn engine(&self, connection: &ConnectionSummary) -> String {
        if let Some(NetVersion(version)) = self.options.version {
            return format!("network version {version}");
        }
        let releases = |version: &NetVersion| match version.0 {
            ..23 => "4.26 to 4.27",
            23..28 => "5.0",
            28..36 => "5.1 to 5.4",
            _ => "5.5 to 5.7",
        };
        let used = releases(&connection.framing.version);
        let others: Vec<&str> =
            connection.alike.iter().map(releases).filter(|other| *other != used).collect();
        if others.is_empty() {
            format!("UE {used}")
        } else {
            format!("UE {used} ({} fits too)", others.join(" or "))
        }
    }

    fn movement_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let was_assumed =
            |class: &ClassSummary| class.movement.is_some() && class.has_assumed_scale;
        if let Some(names) = self.list_classes(was_assumed) {
            let MovementSettings { location_scale, angle_bits, velocity_scale } =
                MovementSettings::default();
            notes.push(format!(
                "movement's scale is not on the wire; assumed \
                 {location_scale},{angle_bits},{velocity_scale} for {names}. If locations are 10 \
                 or 100 times off, give --movement CLASS=1,8,1"
            ));
        }
        if let Some(names) = self.list_classes(|class| class.misfits > 0) {
            notes.push(format!(
                "the movement of {names} does not fit its settings; try the other size of angle \
                 (--movement CLASS=100,8,1 or CLASS=100,16,1) and, in UE4, other scales"
            ));
        }
        notes
    }

    /// The names of the first few such classes, or `None` if there are none.
    fn list_classes(&self, is_wanted: impl Fn(&ClassSummary) -> bool) -> Option<String> {
        let wanted = self.classes.iter().filter(|class| is_wanted(class));
        let names: Vec<&str> =
            wanted.map(|class| class.name.as_deref().unwrap_or("unnamed classes")).collect();
        match names.len() {
            0 => None,
            1..=LISTED => Some(names.join(", ")),
            count => Some(format!("{} and {} more", names[..LISTED].join(", "), count - LISTED)),
        }
    }
}

impl ConnectionSummary {
    /// The likely reason, if this connection as a whole could not be read.
    fn diagnosis(&self) -> Option<&'static str> {
        let mostly_unparsed = 2 * self.unparsed() > self.packets() - self.handshakes;
        let mostly_not_actors =
            self.actor_bunches >= 4 && 2 * self.count_of(&[Cause::Payload]) > self.actor_bunches;
        match () {
            _ if self.count_of(&[Cause::SnapLength]) > 0 => Some(SNAP_LENGTH),
            _ if self.saw_encryption && self.unparsed() > 0 => Some(ENCRYPTED),
            _ if mostly_unparsed && self.handshakes >= 2 => Some(AFTER_HANDSHAKE),
            _ if mostly_unparsed => Some(UNREADABLE),
            _ if self.messages == 0 && (self.saw_iris || mostly_not_actors) => Some(IRIS),
            _ => None,
        }
    }
}
