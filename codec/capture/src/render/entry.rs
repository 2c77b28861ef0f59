//! What each kind of record shows. A new kind needs only an arm in [`Entry::of`].

use std::borrow::Cow;

use posewire::MovementSettings;

use super::content::{Content, Row};
use super::standard::Standard;
use crate::{Compact, Event, Loss, Record};

/// A record as every format sees it.
pub struct Entry<'a> {
    pub(super) record: &'a Record,
    /// The record's `type`.
    pub(super) name: &'a str,
    /// The wire type that it holds, or whose absence it explains.
    pub wire_type: Option<&'a str>,
    /// Whom it is about.
    pub subject: Subject,
    /// The JSON keys of its own kind, in order.
    pub(super) keys: Vec<(&'static str, Detail<'a>)>,
    /// What a table or CSV says of it in words.
    remark: Option<Cow<'static, str>>,
}

/// Whom a record is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Anything on the connection.
    Connection,
    /// The channel's actor.
    Actor,
    /// The players of a sync message.
    Players,
    /// The player with this UID.
    Player(u64),
}

/// What stands after a key.
pub(super) enum Detail<'a> {
    Number(u64),
    Text(Cow<'static, str>),
    Settings(MovementSettings),
    Fault(posewire::Error),
    Content(Content<'a>),
}

impl<'a> Entry<'a> {
    /// The entry for a record.
    pub fn of(record: &'a Record) -> Self {
        let event = |name, subject| Self {
            record,
            name,
            wire_type: None,
            subject,
            keys: Vec::new(),
            remark: None,
        };
        let typed = |wire_type, entry| Self { wire_type: Some(wire_type), ..entry };
        let value = |name, subject| typed(name, event(name, subject));
        let sync_event = |name, subject| typed("Sync", event(name, subject));
        let member = |name| event(name, Subject::Actor);
        let entry = match &record.event {
            Event::Sync { players, bits, noncanonical, compact: Some(compact) } => {
                value("CompactSync", Subject::Players)
                    .bits(*bits)
                    .noncanonical(*noncanonical)
                    .compact(*compact)
                    .key("value", Detail::Content(Content::Players(players)))
            }
            Event::Sync { players, bits, noncanonical, .. } => value("Sync", Subject::Players)
                .bits(*bits)
                .noncanonical(*noncanonical)
                .key("value", Detail::Content(Content::Players(players))),
            Event::Movement { movement, settings, handle, bits } => {
                value("Movement", Subject::Actor)
                    .handle(*handle)
                    .bits(*bits)
                    .key("value", Detail::Content(Content::Movement(movement, *settings)))
                    .key("settings", Detail::Settings(*settings))
            }
            Event::Property { handle, layout, value: property, bits } => {
                value(layout.name(), Subject::Actor)
                    .number("handle", *handle)
                    .bits(*bits)
                    .key("value", Detail::Content(Content::Value(layout, property)))
            }
            Event::Member { handle, bits } => {
                member("property").number("handle", *handle).bits(*bits)
            }
            Event::Call { index, bits } => {
                member("call").number("index", *index).sender().bits(*bits)
            }
            Event::Array { index, bits } => member("array").number("index", *index).bits(*bits),
            Event::Field { index, bits } => {
                member("field").number("index", *index).sender().size(*bits)
            }
            Event::Unread { handle, bits } => member("unread").handle(*handle).sender().size(*bits),
            Event::Control { bits } => member("control").sender().bits(*bits),
            Event::Empty => sync_event("empty", Subject::Players),
            Event::Lost(loss) => sync_event("lost", Subject::Players).cause(match loss {
                Loss::MissingFragment => "missing_fragment".into(),
                Loss::NotAcknowledged => "not_acknowledged".into(),
            }),
            Event::Absent(uid) => sync_event("absent", Subject::Player(*uid))
                .key("uid", Detail::Text(uid.to_string().into())),
            Event::Gap(packets) => event("gap", Subject::Connection)
                .number("packets", *packets)
                .remark(match packets {
                    1 => "1 packet missing".into(),
                    _ => format!("{packets} packets missing").into(),
                }),
            Event::Open => event("open", Subject::Actor),
            Event::Close(reason) => event("close", Subject::Actor).cause(match reason {
                0 => "destroyed".into(),
                1 => "dormancy".into(),
                _ => format!("reason_{reason}").into(),
            }),
        };
        match &record.json {
            Some(json) if !entry.has_value() => {
                entry.key("value", Detail::Content(Content::Json(json)))
            }
            _ => entry,
        }
    }

    fn number(self, key: &'static str, number: u32) -> Self {
        self.key(key, Detail::Number(number.into()))
    }

    fn compact(self, compact: Compact) -> Self {
        let entry = self.number("number", compact.number).number("unplaced", compact.unplaced);
        if compact.is_late { entry.cause("late".into()) } else { entry }
    }

    fn handle(self, handle: Option<u32>) -> Self {
        handle.into_iter().fold(self, |entry, handle| entry.number("handle", handle))
    }

    fn bits(self, bits: usize) -> Self {
        self.key("bits", Detail::Number(bits as u64))
    }

    /// The length of something of which nothing else is known.
    fn size(self, bits: usize) -> Self {
        self.bits(bits).remark(format!("({bits} bits)").into())
    }

    fn sender(self) -> Self {
        let sender = self.sender_name();
        self.key("from", Detail::Text(sender.into()))
    }

    pub(super) fn sender_name(&self) -> &'static str {
        if self.record.from_server { "server" } else { "client" }
    }

    /// The number under one of its keys.
    pub(super) fn number_at(&self, wanted: &str) -> Option<u64> {
        self.keys.iter().find_map(|(key, detail)| match detail {
            Detail::Number(number) if *key == wanted => Some(*number),
            _ => None,
        })
    }

    /// The subobject as people know it, or else by its id.
    pub(super) fn subobject(&self) -> Option<String> {
        let subobject = self.record.subobject.as_ref()?;
        Some(subobject.label().map_or_else(|| subobject.id.to_string(), |label| label.to_string()))
    }

    /// Which property or call it is, as in `HealthSet.Health.BaseValue` or `handle 28`.
    pub(super) fn member(&self) -> Option<String> {
        let numbered = |key| Some(format!("{key} {}", self.number_at(key)?));
        let subobject = self.subobject();
        if let Some(name) = &self.record.name {
            return Some(subobject.map_or_else(|| name.to_string(), |it| format!("{it}.{name}")));
        }
        let number = numbered("handle").or_else(|| numbered("index"));
        subobject.into_iter().chain(number).reduce(|subobject, it| format!("{subobject} {it}"))
    }

    /// The record's `type`.
    pub fn kind(&self) -> &'a str {
        self.name
    }

    fn key(mut self, key: &'static str, detail: Detail<'a>) -> Self {
        self.keys.push((key, detail));
        self
    }

    fn remark(self, remark: Cow<'static, str>) -> Self {
        Self { remark: Some(remark), ..self }
    }

    fn cause(self, cause: Cow<'static, str>) -> Self {
        self.key("cause", Detail::Text(cause.clone())).remark(cause)
    }

    fn noncanonical(self, fault: Option<posewire::Error>) -> Self {
        let Some(fault) = fault else { return self };
        self.key("noncanonical", Detail::Fault(fault)).remark("noncanonical".into())
    }

    /// Whether it holds a value, and does not just tell of an event.
    pub fn has_value(&self) -> bool {
        self.content().is_some()
    }

    pub(super) fn content(&self) -> Option<Content<'a>> {
        self.keys.iter().find_map(|(_, detail)| match detail {
            Detail::Content(content) => Some(*content),
            _ => None,
        })
    }

    /// The reasons for doubt that apply to it.
    pub(super) fn marks(&self) -> impl Iterator<Item = &'static str> {
        let marks = [("guessed", self.record.guessed), ("undelivered", self.record.undelivered)];
        marks.into_iter().filter_map(|(mark, applies)| applies.then_some(mark))
    }

    /// The value as text, if its rows have no columns for it.
    pub(super) fn value_text(&self) -> Option<String> {
        self.content().and_then(Content::outside_columns)
    }

    /// Whatever a table or CSV has no column for.
    pub(super) fn note(&self, member: Option<&str>, value: Option<&str>) -> String {
        let mut words: Vec<&str> = self.marks().collect();
        words.extend(member);
        words.extend(self.remark.as_deref());
        words.extend(value);
        words.join(" ")
    }

    /// Gives each of its rows in a table or CSV to `write`.
    pub(super) fn rows(&self, standard: &Standard, mut write: impl FnMut(Row<'_>)) {
        match (self.content(), self.subject) {
            (Some(content), _) => content.rows(standard, write),
            (None, Subject::Player(uid)) => write(Row { uid: Some(uid), ..Row::default() }),
            (None, _) => write(Row::default()),
        }
    }
}
