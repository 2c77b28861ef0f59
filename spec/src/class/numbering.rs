//! Gives a class's properties their handles (`class.handles`), and its fields their indexes
//! (`class.fields`).

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use super::checksum::with_property;
use super::resolve::{Mistake, Resolver, check_new_name};
use super::value::{Anchor, Class, Coding, Field, FieldKind, Member, Property};
use crate::error::suggestion;
use crate::schema::Described;
use crate::syntax::{Form, Line, LineKind};
use crate::{Schema, SchemaError, limits, versions};

impl Schema {
    /// A class at one network version, or `None` if none has that name.
    #[doc(hidden)]
    pub fn class(&self, name: &str, net_version: u32) -> Option<Result<Class, SchemaError>> {
        Classes::new(net_version).class(self, name)
    }
}

/// Works out one schema's classes at one network version, each parent only once.
#[doc(hidden)]
pub struct Classes {
    net_version: u32,
    /// By the description's address.
    parents: HashMap<usize, Numbering>,
}

impl Classes {
    pub fn new(net_version: u32) -> Self {
        Self { net_version, parents: HashMap::new() }
    }

    /// `None` if none has that name. It must always be given the same schema.
    pub fn class(&mut self, schema: &Schema, name: &str) -> Option<Result<Class, SchemaError>> {
        let budget = Cell::new(limits::EXPANDED_FIELDS);
        let resolver = Resolver::new(schema, self.net_version, &budget);
        Some(Numbering::of(schema.find_class(name)?, resolver, self).map(|it| it.class))
    }

    /// Only the engine's are remembered, since a user's may nest past the limit.
    fn parent(
        &mut self,
        parent: &Described,
        resolver: Resolver<'_>,
    ) -> Result<Numbering, SchemaError> {
        let key = std::ptr::from_ref(parent).addr();
        if let Some(known) = self.parents.get(&key) {
            return Ok(known.clone());
        }
        let numbering = Numbering::of(parent, resolver, self)?;
        if parent.is_standard {
            self.parents.insert(key, numbering.clone());
        }
        Ok(numbering)
    }
}

/// Finds the mistakes in a user's descriptions. One that shows only at an older network version is
/// found when a class is asked for at that version.
pub(crate) fn check_descriptions(schema: &Schema) -> Result<(), SchemaError> {
    let all = schema.structs.values().chain(schema.classes.values());
    let replaced = schema.standard_part().classes.values().filter(|it| it.is_replacement);
    let classes = &mut Classes::new(versions::LAST);
    for described in all.filter(|described| !described.is_standard).chain(replaced) {
        let budget = Cell::new(limits::EXPANDED_FIELDS);
        let resolver = Resolver::new(schema, versions::LAST, &budget);
        match described.syntax.form {
            Form::Class { .. } => drop(Numbering::of(described, resolver, classes)?),
            _ => drop(resolver.described(described)?),
        }
    }
    Ok(())
}

#[derive(Clone)]
struct Numbering {
    class: Class,
    /// `None` after a `...`, until a handle is given by number.
    next_handle: Option<u32>,
    /// The highest handle so far.
    last_handle: u32,
}

impl Numbering {
    fn of(
        described: &Described,
        outer: Resolver<'_>,
        classes: &mut Classes,
    ) -> Result<Self, SchemaError> {
        let description = &described.syntax;
        let here = |message: String| described.source.error(description.place, message);
        let resolver = outer.within(described).map_err(here)?;
        let mut numbering = match &description.form {
            Form::Class { parent: Some(parent) } => {
                let parent =
                    find_parent(resolver.schema, &description.name, parent).map_err(here)?;
                let mut numbering = classes.parent(parent, resolver)?;
                numbering.class.ancestors.insert(0, numbering.class.name.clone());
                numbering
            }
            _ => Self::root(resolver),
        };
        numbering.class.name = description.name.clone();
        numbering.class.is_standard = described.is_standard;
        numbering.class.is_replacement = described.is_replacement;
        // Properties take their indexes first, and then RPCs in the order of their names.
        let call_name = |line: &&Line| match &line.kind {
            LineKind::Call { name, .. } => (1, name.to_ascii_lowercase()),
            LineKind::MoreCalls => (1, String::new()),
            LineKind::FieldCount(_) | LineKind::Checksum(_) => (2, String::new()),
            _ => (0, String::new()),
        };
        let mut lines: Vec<&Line> = description.lines.iter().collect();
        lines.sort_by_cached_key(call_name);
        for line in lines {
            numbering
                .add(line, resolver)
                .map_err(|mistake| mistake.placed(described, line.place))?;
        }
        numbering.class.fields.sort_by_key(|field| field.index);
        if let Some(checksum) = numbering.checksum_of_namesake() {
            numbering.anchor_at(checksum);
        }
        Ok(numbering)
    }

    fn root(resolver: Resolver<'_>) -> Self {
        let class = Class {
            name: String::new(),
            ancestors: Vec::new(),
            is_standard: false,
            is_replacement: false,
            is_complete: true,
            checksum: Some(0),
            unhashed: None,
            anchor: None,
            field_count: Some(0),
            properties: Vec::new(),
            fields: Vec::new(),
            subobjects: Vec::new(),
            unplaced: Vec::new(),
            standard: resolver.schema.shared_standard_part(),
            net_version: resolver.net_version,
        };
        Self { class, next_handle: Some(1), last_handle: 0 }
    }

    fn add(&mut self, line: &Line, resolver: Resolver<'_>) -> Result<(), Mistake> {
        if !resolver.applies(line)? {
            return Ok(());
        }
        let number = line.number.map(within_limit).transpose()?;
        match &line.kind {
            LineKind::Property(variable) => {
                self.add_property(resolver.member(variable)?, number)?
            }
            LineKind::Call { kind, name, parameters } => {
                let mut members: Vec<Member> = Vec::new();
                for parameter in parameters {
                    check_new_name(&parameter.name, members.iter().map(|m| &*m.name))?;
                    members.push(resolver.member(parameter)?);
                }
                if number.is_some() && number != self.class.field_count {
                    self.class.field_count = None;
                }
                let index = self.next_index().or(number);
                self.add_field(index, name, FieldKind::Call(*kind), members)?;
            }
            _ if number.is_some() => {
                return Err("only a property or an RPC takes a number".to_owned().into());
            }
            LineKind::Subobject { name, class } => {
                if resolver.schema.find_class(class).is_none() {
                    return Err(not_a_class(resolver.schema, class).into());
                }
                self.class.subobjects.retain(|(other, _)| other != name);
                self.class.subobjects.push((name.clone(), class.clone()));
            }
            LineKind::FieldCount(count) => self.class.field_count = Some(within_limit(*count)?),
            LineKind::Checksum(checksum) => self.give_checksum(*checksum)?,
            LineKind::MoreCalls => self.class.field_count = None,
            LineKind::Parent(_) => unreachable!("only a struct's grammar gives this"),
            LineKind::More => {
                self.leave_gap();
                self.next_handle = None;
            }
        }
        Ok(())
    }

    fn leave_gap(&mut self) {
        self.class.is_complete = false;
        self.class.field_count = None;
        self.lose_checksum(format!("{} is described only in part", self.class.name));
    }

    fn lose_checksum(&mut self, why: String) {
        self.class.checksum = None;
        self.class.anchor = None;
        self.class.unhashed.get_or_insert(why);
    }

    fn give_checksum(&mut self, checksum: i128) -> Result<(), String> {
        let checksum = u32::try_from(checksum).map_err(|_| "a checksum has 32 bits")?;
        match self.class.checksum.replace(checksum) {
            Some(own) if own != checksum => Err(format!("the description gives checksum {own}")),
            Some(_) => Ok(()),
            None => {
                self.anchor_at(checksum);
                let name = &self.class.name;
                self.class.unhashed =
                    Some(format!("the checksum of {name} is given, not worked out"));
                Ok(())
            }
        }
    }

    /// A user's version of one of the engine's classes may have that one's checksum, if it has none.
    fn checksum_of_namesake(&self) -> Option<u32> {
        let class = &self.class;
        let is_users = !class.is_standard || class.may_hold_replacements();
        class.standard.classes.get(&class.name).filter(|_| is_users && class.checksum.is_none())?;
        class.stock()?.checksum
    }

    fn anchor_at(&mut self, checksum: u32) {
        let is_stock = self.class.is_standard && !self.class.is_replacement;
        self.class.anchor = Some(Anchor { checksum, continued: checksum, is_stock });
    }

    fn next_index(&mut self) -> Option<u32> {
        let index = self.class.field_count?;
        self.class.field_count = Some(index + 1);
        Some(index)
    }

    fn add_property(&mut self, member: Member, handle: Option<u32>) -> Result<(), String> {
        match handle {
            Some(handle) if handle <= self.last_handle => {
                let last = self.last_handle;
                return Err(format!("handles rise from 1, and {last} is taken before {handle}"));
            }
            Some(_) if handle != self.next_handle => {
                self.leave_gap();
                self.next_handle = handle;
            }
            _ => {}
        }
        let Member { name, ty, len } = &member;
        match &ty.cpp {
            Some(cpp) => {
                let with_this = |checksum| with_property(checksum, name, cpp, len.unwrap_or(1));
                self.class.checksum = self.class.checksum.map(with_this);
                if let Some(anchor) = &mut self.class.anchor {
                    anchor.continued = with_this(anchor.continued);
                }
            }
            None => self.lose_checksum(format!("{}.{name} has no C++ type", self.class.name)),
        }
        let index = self.next_index();
        match ty.coding {
            Coding::FastArray { .. } => {
                self.add_field(index, name, FieldKind::FastArray, vec![member.clone()])?;
            }
            Coding::CustomDelta { .. } => {
                self.add_field(index, name, FieldKind::CustomDelta, vec![member.clone()])?;
            }
            _ if self.next_handle.is_none() => self.class.unplaced.push(name.clone()),
            _ => {}
        }
        self.add_handles(&member)
    }

    fn add_handles(&mut self, member: &Member) -> Result<(), String> {
        let Some(first) = self.next_handle else { return Ok(()) };
        within_limit(i128::from(self.last_handle.max(first - 1)) + member.handle_count() as i128)?;
        self.last_handle = first - 1;
        for (name, ty) in member.flattened() {
            check_new_name(&name, self.class.properties.iter().map(|it| &*it.name))?;
            self.last_handle += 1;
            let handle = self.last_handle;
            let type_name = ty.name.clone();
            let coding = Arc::as_ref(&ty).coding.clone();
            self.class.properties.push(Property { handle, name, type_name, coding });
        }
        self.next_handle = Some(self.last_handle + 1);
        Ok(())
    }

    fn add_field(
        &mut self,
        index: Option<u32>,
        name: &str,
        kind: FieldKind,
        members: Vec<Member>,
    ) -> Result<(), String> {
        check_new_name(name, self.class.fields.iter().map(|field| &*field.name))?;
        let Some(index) = index else {
            self.class.unplaced.push(name.to_owned());
            return Ok(());
        };
        within_limit(index.into())?;
        if let Some(other) = self.class.fields.iter().find(|field| field.index == index) {
            return Err(format!("`{name}` has index {index}, which is that of `{}`", other.name));
        }
        self.class.fields.push(Field { index, name: name.to_owned(), kind, members });
        Ok(())
    }
}

/// A user's class that hides one of the engine's can still derive from it.
fn find_parent<'a>(schema: &'a Schema, class: &str, parent: &str) -> Result<&'a Described, String> {
    let schema = if parent == class { schema.standard_part() } else { schema };
    schema.find_class(parent).ok_or_else(|| not_a_class(schema, parent))
}

fn not_a_class(schema: &Schema, name: &str) -> String {
    format!("`{name}` is not a class{}", suggestion(name, schema.class_names()))
}

fn within_limit(number: i128) -> Result<u32, String> {
    let limit = limits::HANDLES;
    let small = u32::try_from(number).ok().filter(|&number| number as usize <= limit);
    small.ok_or_else(|| format!("this is past the limit of {limit} handles or fields in a class"))
}
