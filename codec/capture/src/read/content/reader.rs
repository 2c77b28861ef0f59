//! One bunch's bits, and the three things that reading them gives: findings, spans and notes.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use posewire::Reader;
use posewire_spec::run::{Node, Program, Tape};
use posewire_spec::{Layout, Stream};
use serde::Serialize;

use super::heads::FieldHead;
use super::lessons::Lessons;
use super::payload::Payload;
use super::span::{Part, Span};
use super::value::{Content, Finding, Known};
use crate::catalog::{Class, Tables};
use crate::read::bunch::value::InBunch;
use crate::read::explain::Notes;
use crate::summary::Verdict;
use crate::{Event, Subobject};

pub(super) struct BunchReader<'a, 'm> {
    pub bunch: &'a InBunch<'a>,
    pub payload: Payload<'a>,
    pub known: Known<'a>,
    pub tables: &'a Tables,
    pub lessons: &'m mut Lessons,
    pub content: &'m mut Content,
    pub field_heads: &'m mut Vec<FieldHead>,
    /// The one whose block is being read.
    pub subobject: Option<Subobject>,
    /// What that block's object is sure to derive from: `AActor`, unless it is a subobject.
    pub base: Option<&'a Class>,
    /// Where the spans of that block start.
    pub first_span: usize,
    notes: Option<&'m mut Notes>,
}

impl<'a, 'm> BunchReader<'a, 'm> {
    #[inline]
    pub fn new(
        bunch: &'a InBunch<'a>,
        known: Known<'a>,
        lessons: &'m mut Lessons,
        content: &'m mut Content,
        field_heads: &'m mut Vec<FieldHead>,
        notes: Option<&'m mut Notes>,
    ) -> Self {
        content.restart(known.actor);
        let tables = known.options.catalog.at(known.framing.version);
        let payload = Payload::of(bunch.bits());
        Self {
            bunch,
            payload,
            known,
            tables,
            lessons,
            content,
            field_heads,
            subobject: None,
            base: None,
            first_span: 0,
            notes,
        }
    }

    /// The codec's reader, for what it has a quicker way to read.
    #[inline]
    pub fn codec(&self, range: Range<usize>) -> Reader<'a> {
        Reader::new(self.payload.bits(range), self.known.framing.version)
    }

    /// Whether the user wants the kinds of record that only `Options::all` gives.
    pub fn wants_details(&self) -> bool {
        self.known.is_deep && self.known.options.all && !self.known.options.is_summary_only
    }

    /// A value that has been measured, if the user wants to see it.
    #[inline(always)]
    pub fn value<'t>(
        &self,
        program: &'t Program,
        stream: Stream<'t>,
        tape: &'t mut Tape,
    ) -> Option<Node<'t>> {
        self.wants_details().then(|| program.read(stream, tape).root())
    }

    /// A finding about the object whose block is being read.
    #[inline]
    pub fn finding(&self, event: Event, doubt: Option<&'static str>) -> Finding {
        // The control channel has no actor to be in doubt of.
        let of_actor = self.content.actor.doubt().filter(|_| !self.bunch.header.is_control());
        let doubt = of_actor.or(doubt).map(Cow::Borrowed);
        Finding { subobject: self.subobject.clone(), doubt, ..Finding::new(event) }
    }

    /// Adds a named value, if the user wants it.
    #[inline(always)]
    pub fn detail(
        &mut self,
        event: impl FnOnce() -> Event,
        name: Option<&Arc<str>>,
        value: Option<Node<'_>>,
        doubt: Option<&'static str>,
    ) {
        if self.wants_details() {
            self.add_detail(event(), name, value, doubt);
        }
    }

    fn add_detail(
        &mut self,
        event: Event,
        name: Option<&Arc<str>>,
        value: Option<Node<'_>>,
        doubt: Option<&'static str>,
    ) {
        let json = value.and_then(|node| json(&node.shown(&self.known)));
        let finding = Finding { name: name.cloned(), json, ..self.finding(event, doubt) };
        self.content.findings.push(finding);
    }

    pub fn verdict(&mut self, class: Option<&Arc<str>>, verdict: Option<Verdict>) {
        self.content.verdicts.extend(class.cloned().zip(verdict));
    }

    #[inline(always)]
    pub fn span(
        &mut self,
        bits: Range<usize>,
        value_start: usize,
        part: impl FnOnce() -> Part,
        is_guess: bool,
    ) {
        if self.known.wants_spans && !bits.is_empty() {
            let origin = self.payload.start;
            self.content.spans.push(Span {
                bits: bits.start - origin..bits.end - origin,
                value_start: value_start - origin,
                subobject: self.subobject.as_ref().map(|_| self.content.subobjects.len() - 1),
                part: part(),
                is_guess,
                float: None,
            });
        }
    }

    /// Makes guesses of the block's spans so far, where their part is doubtful.
    pub fn doubt_spans(&mut self, is_doubtful: impl Fn(&Self, &Part) -> bool) {
        for index in self.first_span..self.content.spans.len() {
            self.content.spans[index].is_guess |=
                is_doubtful(self, &self.content.spans[index].part);
        }
    }

    /// Bits that only frame others.
    #[inline(always)]
    pub fn overhead(&mut self, bits: Range<usize>, part: Part) {
        self.span(bits.clone(), bits.start, || part, false);
    }

    /// Gives up on some bits, which start with `handle` if there is one.
    pub fn unread(&mut self, bits: Range<usize>, handle: Option<(u32, usize)>, why: &str) {
        if bits.is_empty() {
            return;
        }
        let value = handle.map_or(bits.start, |(_, value_start)| value_start)..bits.end;
        let handle = handle.map(|(handle, _)| handle);
        self.content.skipped_bits += value.len();
        self.span(bits, value.start, || Part::Unread { handle }, false);
        self.detail(|| Event::Unread { handle, bits: value.len() }, None, None, None);
        self.note_skipped("the rest", value, why, "actor.block");
    }

    /// Where a position is in what is being explained.
    fn place(&self, position: usize) -> usize {
        self.bunch.position().unwrap_or(0) + position - self.payload.start
    }

    pub fn is_explaining(&self) -> bool {
        self.notes.is_some()
    }

    /// Explains the value at the start of `bits`, as far as `until`.
    #[inline]
    pub fn note_until(&mut self, name: &str, layout: &Layout, bits: Range<usize>, until: usize) {
        if self.is_explaining() {
            let shown = self.place(bits.start)..self.place(until);
            if let Some(notes) = &mut self.notes {
                notes.explained(name, layout, self.payload.bits(bits), shown, &self.known);
            }
        }
    }

    #[inline]
    pub fn note(&mut self, name: &str, program: &Program, bits: Range<usize>) {
        self.note_until(name, program.layout(), bits.clone(), bits.end);
    }

    /// Explains a property or a call under its name.
    #[inline(always)]
    pub fn note_member(
        &mut self,
        name: &str,
        doubt: Option<&str>,
        program: &Program,
        bits: Range<usize>,
    ) {
        if self.is_explaining() {
            let mark = if doubt.is_some() { " (guessed)" } else { "" };
            self.note(&[name, mark].concat(), program, bits);
        }
    }

    /// The same for a type that is not otherwise run, by its name in the schema.
    #[inline(always)]
    pub fn note_type(&mut self, name: &str, ty: impl Display, bits: Range<usize>) {
        if self.is_explaining() && !bits.is_empty() {
            self.explain_type(name, &ty.to_string(), bits);
        }
    }

    #[cold]
    fn explain_type(&mut self, name: &str, ty: &str, bits: Range<usize>) {
        let schema = self.known.options.catalog.schema().standard_part();
        if let Ok(layout) = schema.layout(ty, self.known.framing.version.0) {
            self.note_until(name, &layout, bits.clone(), bits.end);
        }
    }

    #[inline]
    pub fn note_skipped(&mut self, name: &str, bits: Range<usize>, why: &str, clause: &str) {
        if self.is_explaining() && !bits.is_empty() {
            let place = self.place(bits.start)..self.place(bits.end);
            self.notes
                .iter_mut()
                .for_each(|notes| notes.plain(name, place.clone(), Some(why), clause));
        }
    }

    /// Explains all that `read` notes under one name, which is made only if it will be shown.
    #[inline]
    pub fn group<T>(
        &mut self,
        name: impl FnOnce(&Self) -> String,
        clause: &str,
        bits: Range<usize>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !self.is_explaining() {
            return read(self);
        }
        let name = name(self);
        let place = self.place(bits.start)..self.place(bits.end);
        let group = self.notes.as_mut().map(|notes| notes.begin(&name, place.start, clause));
        let result = read(self);
        if let Some((notes, group)) = self.notes.as_mut().zip(group) {
            notes.end(group, place.end);
        }
        result
    }

    /// Reads the whole bunch with `read`.
    pub fn finish(mut self, clause: &str, read: impl FnOnce(&mut Self)) {
        let channel = self.bunch.header.channel;
        let joined = if self.bunch.position().is_some() { "" } else { ", joined" };
        let bits = self.payload.start..self.payload.end;
        self.group(|_| format!("channel {channel}{joined}"), clause, bits, read);
    }
}

pub(super) fn json(value: &impl Serialize) -> Option<String> {
    serde_json::to_string(value).ok()
}
