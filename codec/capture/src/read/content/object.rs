//! The object that a block is for, and the class that it is read with.

use std::sync::Arc;

use super::heads::SubobjectHead;
use super::lessons::Identity;
use super::matching::{Basis, Match};
use super::reader::BunchReader;
use crate::catalog::Class;
use crate::summary::Verdict;
use crate::{Cause, Subobject};

pub(super) struct Object {
    /// Its class's name, or else its own.
    pub name: Option<Arc<str>>,
    pub matched: Match,
    /// A value of this block has been read by a guess at the class, which may have lost the place.
    pub has_guessed: bool,
    /// Where its match is kept. `None` if nothing is to be learnt of it.
    place: Option<usize>,
}

impl Object {
    #[inline]
    fn new(name: Option<Arc<str>>, matched: Match, place: Option<usize>) -> Self {
        Self { name, matched, has_guessed: false, place }
    }
}

impl<'a> BunchReader<'a, '_> {
    /// The object that a block is about, or `None` if its block is to be skipped.
    #[inline]
    pub(super) fn enter(&mut self, subobject: Option<&SubobjectHead>) -> Option<Object> {
        match subobject {
            None if self.is_read_deeply() => Some(self.actor_object()),
            None => Some(Object::new(None, Match::NONE, None)),
            Some(head) if self.known.is_deep => {
                let object = self.enter_subobject(head);
                if self.is_read_deeply() {
                    return Some(object);
                }
                self.remember(object);
                None
            }
            Some(_) => None,
        }
    }

    #[inline]
    pub(super) fn is_read_deeply(&self) -> bool {
        let mut given = self.known.options.properties.iter();
        self.known.reads_every_block()
            || self.known.is_deep && given.any(|it| self.declaration(it.handle).is_some())
    }

    #[inline]
    fn actor_object(&mut self) -> Object {
        let actor = &self.content.actor;
        self.recall(actor.class.clone(), actor.checksum, None)
    }

    /// Also makes it the subobject that findings and spans are about.
    fn enter_subobject(&mut self, head: &SubobjectHead) -> Object {
        let (channel, id) = (self.bunch.header.channel, head.id);
        if let Some(class) = head.class {
            self.lessons.keep_class_of(channel, id, class);
            self.lessons.keep_spawned(id);
        }
        let names = self.known.names;
        let sent_class = self.lessons.class_of(channel, id).and_then(|class| names.get(class));
        let exported = names.get(id);
        let name = exported.map(|object| object.name.clone());
        let sent_name = sent_class.map(|class| class.name.clone());
        let class = sent_name.or_else(|| self.described_class(name.as_deref()?));
        let checksum = sent_class.or(exported).and_then(|object| object.checksum);
        let object = self.recall(class.clone().or(name.clone()), checksum, Some(id));
        let described = self.class(&object).filter(|_| object.matched.is_described());
        let class = class.or(described.map(|class| class.name.clone()));
        let subobject = Subobject { id, name, class };
        if self.known.wants_spans {
            self.content.subobjects.push(subobject.clone());
        }
        self.subobject = Some(subobject);
        object
    }

    /// The class that the actor's description gives to a subobject's stable name.
    fn described_class(&mut self, name: &str) -> Option<Arc<str>> {
        let actor = self.actor_object();
        let owner = self.class(&actor).filter(|_| actor.matched.basis != Basis::Trial);
        self.remember(actor);
        owner?.subobject(name).cloned()
    }

    fn recall(
        &mut self,
        name: Option<Arc<str>>,
        checksum: Option<u32>,
        subobject: Option<u64>,
    ) -> Object {
        let is_actor = subobject.is_none();
        let identity = match name.clone() {
            Some(name) => Identity::Class { name, checksum, is_actor },
            None => Identity::Object { channel: self.bunch.header.channel, subobject },
        };
        let place = self.lessons.place_of(identity);
        if let Some(matched) = place.and_then(|place| self.lessons.take_match(place)) {
            return Object::new(name, matched, place);
        }
        let matched = Match::new(self.tables, name.as_deref(), checksum, is_actor);
        if let Basis::Differs { .. } = matched.basis {
            self.content.add_fault(Cause::Description);
        }
        let object = Object::new(name, matched, place);
        self.report(&object);
        object
    }

    #[inline]
    pub(super) fn remember(&mut self, object: Object) {
        if let Some(place) = object.place {
            self.lessons.keep_match(place, object.matched);
        }
    }

    /// Tells the summary what the object is now read as.
    pub(super) fn report(&mut self, object: &Object) {
        let verdict = object.name.as_ref().map(|name| object.matched.verdict(self.tables, name));
        self.verdict(object.name.as_ref(), verdict);
    }

    /// Counts a fault against what the user said of the object.
    pub(super) fn misfit(&mut self, object: &Object, place: String) {
        self.content.add_fault(Cause::Property);
        let packet = self.bunch.packet.number;
        self.verdict(object.name.as_ref(), Some(Verdict::Misfit { place, packet }));
    }

    #[inline]
    pub(super) fn class(&self, object: &Object) -> Option<&'a Class> {
        self.tables.class(object.matched.class?)
    }
}
