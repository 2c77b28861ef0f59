//! Says in words what was assumed and what was found.

use std::collections::{BTreeMap, BTreeSet};

use posewire::{MovementSettings, NetVersion};

use super::capture::Summary;
use super::class::ClassSummary;
use super::connection::ConnectionSummary;
use super::gaps::counted;
use crate::Framing;
use crate::options::is_class;

/// How many names a note lists.
const LISTED: usize = 8;

const NO_OUTER_STOP: &str = "the outer stop bit is missing, as in bytes that a packet handler logs; \
    they were read without it";
const UNVERIFIED: &str = "network version 44 (UE 5.8) was read with the framing of 5.7; this is \
    unverified, since no packet of 5.8 has been compared with it";

impl Summary {
    /// What a user should know about the records, as sentences. They name the command line's flags.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.routine_note());
        notes.extend(self.misfit_note());
        notes.extend(self.option_notes());
        notes.extend(self.description_notes());
        let total = |count: fn(&ConnectionSummary) -> u64| self.total(count);
        let counts = [
            (
                total(|c| c.unnamed_guesses),
                "records whose bits fit, but which nothing on the wire confirms, marked as guesses",
            ),
            (total(|c| c.lost_messages), "sync messages lost (--events shows where)"),
            (
                total(|c| c.from_server.unacknowledged),
                "server packets that the client says never arrived (--undelivered shows them)",
            ),
            (total(|c| c.noncanonical), "non-canonical sync messages"),
        ];
        notes.extend(counted(counts));
        notes.extend(self.unconfirmed_note());
        notes.extend(self.cautions());
        notes
    }

    /// What nearly every capture gives shares one line, so that the other notes stand out.
    fn routine_note(&self) -> Option<String> {
        let mut parts = self.engines();
        parts.extend(self.assumed_scales());
        let skipped: u64 = self.classes.iter().map(|class| class.skipped_bits).sum();
        if skipped > 0 {
            parts.push(format!(
                "skipped {skipped} bits of RPCs and unknown properties (see `posewire inspect`)"
            ));
        }
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// What a user should know about the totals: how the capture was read, and its
    /// [`problems`](Self::problems).
    #[doc(hidden)]
    pub fn cautions(&self) -> Vec<String> {
        let mut notes = self.found_settings();
        notes.extend(self.replaced_movement());
        notes.extend(self.repairs());
        notes.extend(self.losses());
        notes.extend(self.problems());
        notes
    }

    /// Whether all was read, with no gap, limit or time-out that may have changed the result.
    pub fn is_exact(&self) -> bool {
        self.losses().is_empty() && self.problems().is_empty()
    }

    fn replaced_movement(&self) -> Option<String> {
        let note = "the schema changes a type within movement, so that is shown as a property, with \
                    --all, and gives no paths to a map or to `predict`";
        self.options.schema.as_ref()?.is_replaced("Movement").then(|| note.to_owned())
    }

    /// What the game was found to change, as the flags that would say so.
    fn found_settings(&self) -> Vec<String> {
        let mut notes = BTreeSet::new();
        for connection in &self.connections {
            let found = connection.framing;
            let given = self.options.framing_like(&found);
            let Framing { magic_bits, handler_bits, max_packet, .. } = found;
            if magic_bits != given.magic_bits {
                notes.insert(format!(
                    "found a prefix of {magic_bits} bits before each packet (--magic-bits {magic_bits})"
                ));
            }
            if handler_bits != given.handler_bits {
                notes.insert(format!(
                    "found bits of another packet handler in each data packet (--handler-bits {handler_bits})"
                ));
            }
            if max_packet != given.max_packet {
                notes.insert(format!(
                    "found that the largest packet is not 1024 bytes; {max_packet} is the nearest \
                     size that fits (--max-packet {max_packet})"
                ));
            }
            notes.extend((!found.outer_stop).then(|| NO_OUTER_STOP.to_owned()));
            notes.extend((found.version > NetVersion::UE5_7).then(|| UNVERIFIED.to_owned()));
        }
        notes.into_iter().take(LISTED).collect()
    }

    /// The options that had no effect, and the types among them that are in doubt.
    fn option_notes(&self) -> Vec<String> {
        if self.classes.is_empty() {
            return Vec::new();
        }
        let verdicts = self.verdicts();
        let is_there = |given: &str| {
            self.classes.iter().any(|class| is_class(given, class.name.as_deref()))
                || verdicts.has(|class| is_class(given, Some(class)))
        };
        let absent = |given: &str| {
            format!("the capture names no class {given}; `posewire inspect` lists its classes")
        };
        let moving = self.options.movement.iter().filter(|(class, _)| !is_there(class));
        let mut notes: Vec<String> = moving.map(|(class, _)| absent(class)).collect();
        for (place, given) in self.options.properties.iter().enumerate() {
            let trial = verdicts.types.of(place);
            if !is_there(&given.class) {
                notes.push(absent(&given.class));
            } else if !self.is_problem(&trial) {
                notes.extend(trial.note(given));
            }
        }
        notes
    }

    /// A type for one handle is no description, so the classes that lack one are then no news.
    fn description_notes(&self) -> Vec<String> {
        let verdicts = self.verdicts();
        let is_wanted = self.options.all || self.options.properties.is_empty();
        let unchecked = verdicts.unchecked_note().filter(|_| self.options.all);
        verdicts.notes().filter(|_| is_wanted).chain(unchecked).chain(verdicts.problems()).collect()
    }

    fn engines(&self) -> Vec<String> {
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
        let how =
            if self.options.version.is_some() { ", as given" } else { " (--engine overrides)" };
        let note = |((server, engine), count): ((String, String), usize)| {
            format!(
                "{server}, {count} connection{}: read as {engine}{how}",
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

    fn assumed_scales(&self) -> Vec<String> {
        let assumed = |class: &ClassSummary| class.movement.filter(|_| class.has_assumed_scale);
        let mut distinct = Vec::new();
        for settings in self.classes.iter().filter_map(assumed) {
            if !distinct.contains(&settings) {
                distinct.push(settings);
            }
        }
        let words = |settings| {
            let names = self.list_classes(|class| assumed(class) == Some(settings))?;
            let MovementSettings { location_scale, angle_bits, velocity_scale } = settings;
            Some(format!(
                "assumed --movement {location_scale},{angle_bits},{velocity_scale} for {names}, \
                 so locations may be 10 or 100 times off"
            ))
        };
        distinct.into_iter().filter_map(words).collect()
    }

    fn misfit_note(&self) -> Option<String> {
        let names = self.list_classes(|class| class.misfits > 0)?;
        Some(format!(
            "the movement of {names} does not fit its settings; try the other size of angle \
             (--movement CLASS=100,8,1 or CLASS=100,16,1) and, in UE4, other scales"
        ))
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
