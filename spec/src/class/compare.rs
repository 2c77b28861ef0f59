//! Holds a description whose checksum cannot be worked out against the engine's class that has the
//! exported one. Like a checksum, this covers the names, order and types of properties.

use std::sync::Arc;

use super::value::{Class, Coding, Member, Property};
use crate::decl::Decl;
use crate::{Layout, Schema};

/// In words, how a user's class differs from the engine's.
type Difference = Option<String>;

impl Class {
    /// Whether a user answers for it: it is theirs, or they have replaced it or a struct in it.
    /// The engine's own are only likely, since they change between releases.
    pub fn is_users(&self) -> bool {
        let is_changed = |stock: Self| {
            self.checksum != stock.checksum || self.first_difference(&stock).is_some()
        };
        !self.is_standard
            || self.is_replacement
            || self.may_hold_replacements() && self.stock().is_some_and(is_changed)
    }

    /// How it differs from the one among `engines` that the exported checksum stands for, where its
    /// own checksum cannot show that.
    pub fn difference_from_engine<'a>(
        &self,
        exported: u32,
        mut engines: impl Iterator<Item = &'a Self>,
    ) -> Difference {
        let wanted = self.checksum_to_compare(exported)?;
        let engine = engines.find(|engine| engine.checksum == Some(wanted))?;
        let difference = self.difference_from(engine, exported)?;
        Some(format!("its checksum shows the engine's {}, but {difference}", engine.name))
    }

    /// `None` if its own checksum settles the matter, or there is nothing of a user's to compare.
    fn checksum_to_compare(&self, exported: u32) -> Option<u32> {
        self.unhashed.as_ref().filter(|_| !self.properties.is_empty())?;
        match self.anchor.filter(|anchor| anchor.continued == exported) {
            Some(anchor) if anchor.is_stock && !self.may_hold_replacements() => None,
            Some(anchor) => Some(anchor.checksum),
            None => self.checksum.is_none().then_some(exported),
        }
    }

    /// The engine's class of this name, with nothing replaced.
    pub(super) fn stock(&self) -> Option<Self> {
        Schema::standard().class(&self.name, self.net_version)?.ok()
    }

    /// The exported checksums under which it can be compared with one of `engines`.
    pub fn comparable_checksums(&self, engines: &[Self]) -> impl Iterator<Item = u32> {
        let anchored = self.anchor.map(|anchor| anchor.continued);
        engines.iter().filter_map(|engine| engine.checksum).chain(anchored)
    }

    /// It may add to the engine's class only if that is an ancestor, and not what was exported.
    fn difference_from(&self, engine: &Self, exported: u32) -> Difference {
        let last = |class: &Self| class.properties.last().map_or(0, |it| it.handle);
        let extra = self.properties.iter().find(|it| it.handle > last(engine));
        let extra = extra.filter(|_| engine.checksum == Some(exported));
        let missing = engine.properties.iter().find(|it| it.handle > last(self));
        let missing = missing.filter(|_| self.is_complete);
        let at = |it: &Property, how: &str| format!("at handle {} it {how} {}", it.handle, it.name);
        self.first_difference(engine)
            .or(extra.map(|it| at(it, "adds")))
            .or(missing.map(|it| at(it, "lacks")))
    }

    /// Working out a stock class is slow, and most games replace only the settings of tags.
    pub(super) fn may_hold_replacements(&self) -> bool {
        let Schema { replaced, classes, structs, .. } = &*self.standard;
        replaced.iter().any(|name| classes.contains_key(name) || structs.contains_key(name))
    }

    /// Among the handles that both have.
    fn first_difference(&self, engine: &Self) -> Difference {
        self.properties.iter().find_map(|own| {
            let other = engine.properties.iter().find(|it| it.handle == own.handle)?;
            let difference = Side::of_property(own).difference(Side::of_property(other), self)?;
            Some(format!("at handle {} it {difference}", own.handle))
        })
    }
}

/// A property or a member, in one of the two classes.
#[derive(Clone, Copy)]
struct Side<'a> {
    name: &'a str,
    type_name: &'a str,
    coding: &'a Coding,
}

impl<'a> Side<'a> {
    fn of_property(property: &'a Property) -> Self {
        Self { name: &property.name, type_name: &property.type_name, coding: &property.coding }
    }

    fn of_member(member: &'a Member) -> Self {
        Self { name: &member.name, type_name: &member.ty.name, coding: &member.ty.coding }
    }

    fn difference(self, engine: Self, class: &Class) -> Difference {
        let unlike = || {
            let [own, other] = [self, engine].map(|it| format!("{} : {}", it.name, it.type_name));
            Some(format!("has `{own}` in the place of `{other}`"))
        };
        if !self.name.eq_ignore_ascii_case(engine.name) {
            return unlike();
        }
        let shape = |decl: &Arc<Decl>| Layout::new(decl.clone(), class.net_version).shape().clone();
        match (self.coding, engine.coding) {
            (Coding::Unknown, _) | (_, Coding::Unknown) => None,
            (Coding::Flattened(own), Coding::Flattened(other)) => {
                self.members_difference(own, other, class)
            }
            (Coding::Array(own), Coding::Array(other))
            | (Coding::FastArray { item: own, .. }, Coding::FastArray { item: other, .. }) => {
                let own = Side { type_name: &own.name, coding: &own.coding, ..self };
                let other = Side { type_name: &other.name, coding: &other.coding, ..engine };
                own.difference(other, class)
            }
            // What a type of the same name writes is for the game to say.
            _ if self.type_name == engine.type_name => None,
            (Coding::Wire(own) | Coding::Bool(own), Coding::Wire(other) | Coding::Bool(other))
                if shape(own) == shape(other) =>
            {
                None
            }
            _ => unlike(),
        }
    }

    fn members_difference(self, own: &[Member], engine: &[Member], class: &Class) -> Difference {
        let differs = |(own, other): (&Member, &Member)| {
            let difference = Side::of_member(own).difference(Side::of_member(other), class);
            let is_resized = own.len != other.len;
            difference.or(is_resized.then(|| format!("has another length of {}", own.name)))
        };
        let extra = own.get(engine.len()).map(|it| format!("adds {}", it.name));
        let missing = engine.get(own.len()).map(|it| format!("lacks {}", it.name));
        let difference = own.iter().zip(engine).find_map(differs).or(extra).or(missing)?;
        Some(format!("{difference}, within {}", self.name))
    }
}
