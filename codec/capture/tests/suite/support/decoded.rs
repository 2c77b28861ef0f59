//! All that a decoder gave.

use posewire_capture::{ConnectionSummary, Decoder, Event, Explanation, Record, Summary};

pub struct Decoded {
    pub records: Vec<Record>,
    pub explanations: Vec<Explanation>,
    pub summary: Summary,
}

impl Decoded {
    pub fn of(decoder: &mut Decoder) -> Self {
        let records = decoder.records().collect();
        let explanations = decoder.explanations().collect();
        Self { records, explanations, summary: decoder.summary() }
    }

    /// Each record in a few words, and a question mark if it is a guess.
    pub fn story(&self) -> String {
        self.records.iter().map(told).collect::<Vec<_>>().join(", ")
    }

    /// The same without openings and control messages.
    pub fn updates(&self) -> String {
        let is_update = |it: &&Record| !matches!(it.event, Event::Open | Event::Control { .. });
        self.records.iter().filter(is_update).map(told).collect::<Vec<_>>().join(", ")
    }

    /// The sync messages and movements.
    pub fn values(&self) -> Vec<&Record> {
        let is_value =
            |it: &&Record| matches!(it.event, Event::Sync { .. } | Event::Movement { .. });
        self.records.iter().filter(is_value).collect()
    }

    #[track_caller]
    pub fn connection(&self) -> &ConnectionSummary {
        assert_eq!(self.summary.connections.len(), 1, "{:#?}", self.summary.notes());
        &self.summary.connections[0]
    }

    /// Each cause and its count, as in `packet 2`.
    pub fn faults(&self) -> String {
        let faults = self.summary.connections.iter().flat_map(|connection| &connection.faults);
        let each = faults.map(|(cause, tally)| format!("{} {}", cause.name(), tally.count));
        each.collect::<Vec<_>>().join(", ")
    }

    pub fn has_note(&self, phrase: &str) -> bool {
        self.summary.notes().iter().any(|note| note.contains(phrase))
    }

    #[track_caller]
    pub fn notes(&self, phrase: &str) -> &Self {
        assert!(self.has_note(phrase), "no {phrase:?} in {:#?}", self.summary.notes());
        self
    }

    #[track_caller]
    pub fn does_not_note(&self, phrase: &str) -> &Self {
        assert!(!self.has_note(phrase), "{phrase:?} in {:#?}", self.summary.notes());
        self
    }

    /// Checks how many sync messages and movements there are.
    #[track_caller]
    pub fn gives(&self, values: usize) -> &Self {
        assert_eq!(self.values().len(), values, "{:#?}", self.summary.notes());
        self
    }

    #[track_caller]
    pub fn is_exact(&self) -> &Self {
        assert!(self.summary.is_exact(), "{:#?}", self.summary.notes());
        self
    }
}

fn told(record: &Record) -> String {
    let name = record.name.as_deref().unwrap_or_default();
    let json = record.json.as_deref().unwrap_or_default();
    let words = match &record.event {
        Event::Sync { players, .. } if players.len() > 4 => format!("sync of {}", players.len()),
        Event::Sync { players, .. } => {
            players.iter().fold("sync".to_owned(), |all, it| format!("{all} {}", it.uid))
        }
        Event::Movement { movement, settings, .. } => {
            format!("move {}", movement.location.to_floats(settings.location_scale.into())[0])
        }
        Event::Property { handle, layout, value, .. } => {
            format!("{name}@{handle}={}", layout.show(value))
        }
        Event::Member { .. } => format!("{name}={json}"),
        Event::Call { .. } => format!("call {name}{json}"),
        Event::Array { .. } => format!("array {name}"),
        Event::Field { index, bits, .. } => format!("field {index} of {bits}"),
        Event::Unread { handle: Some(handle), bits, .. } => format!("unread {bits} at {handle}"),
        Event::Unread { bits, .. } => format!("unread {bits}"),
        Event::Control { .. } => format!("control {name}"),
        Event::Open => format!("open {}", record.class.as_deref().unwrap_or("unnamed")),
        other => format!("{other:?}"),
    };
    let subobject =
        record.subobject.as_ref().map(|it| match it.name.as_ref().or(it.class.as_ref()) {
            Some(label) => format!("{label}: "),
            None => format!("{}: ", it.id),
        });
    format!("{}{words}{}", subobject.unwrap_or_default(), if record.guessed { "?" } else { "" })
}
