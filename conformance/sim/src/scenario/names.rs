//! The names in a scenario, and the numbers that the model knows them by.

use std::collections::HashMap;
use std::ops::Range;

use posewire_model::graph::Setup;

use super::error::{Error, unknown};
use super::fields::Fields;

pub(super) struct Names {
    pub actors: NameTable,
    pub connections: NameTable,
    classes: Vec<String>,
    /// Teams and levels need no declaration: each new word gets the next number.
    words: HashMap<String, u32>,
}

impl Names {
    pub fn new(setup: &Setup) -> Self {
        Self {
            actors: NameTable::new("actor"),
            connections: NameTable::new("connection"),
            classes: setup.classes.iter().map(|class| class.name.clone()).collect(),
            words: HashMap::new(),
        }
    }

    pub fn class(&self, fields: &mut Fields<'_>) -> Result<String, Error> {
        let class: String = fields.need("class")?;
        if self.classes.contains(&class) {
            return Ok(class);
        }
        Err(fields
            .error("class", unknown("class", &class, self.classes.iter().map(String::as_str))))
    }

    pub fn number(&mut self, word: String) -> u32 {
        let next = self.words.len() as u32;
        *self.words.entry(word).or_insert(next)
    }

    pub fn word(
        &mut self,
        fields: &mut Fields<'_>,
        key: &'static str,
    ) -> Result<Option<u32>, Error> {
        Ok(fields.take(key)?.map(|word| self.number(word)))
    }
}

/// Groups of actors or of connections. The members of `crate` are `crate.0`, `crate.1` and so on.
pub(super) struct NameTable {
    what: &'static str,
    groups: Vec<(String, Range<u32>)>,
    by_name: HashMap<String, Range<u32>>,
}

impl NameTable {
    fn new(what: &'static str) -> Self {
        Self { what, groups: Vec::new(), by_name: HashMap::new() }
    }

    pub fn len(&self) -> u32 {
        self.groups.last().map_or(0, |(_, ids)| ids.end)
    }

    pub fn add(&mut self, name: &str, count: u32, most: u32) -> Result<Range<u32>, String> {
        if name.is_empty() || name.contains('.') {
            return Err(format!("a name cannot be empty or hold a dot, as `{name}` does"));
        }
        if count > most - self.len() {
            return Err(format!("the scenario is over the limit of {most} {}s", self.what));
        }
        let ids = self.len()..self.len() + count;
        self.groups.push((name.to_owned(), ids.clone()));
        self.by_name.insert(name.to_owned(), ids.clone());
        Ok(ids)
    }

    /// A whole group, or one member.
    pub fn find(&self, name: &str) -> Result<Range<u32>, String> {
        let (group, member) = name.split_once('.').map_or((name, None), |(g, m)| (g, Some(m)));
        let Some(ids) = self.by_name.get(group) else {
            return Err(unknown(
                self.what,
                group,
                self.groups.iter().map(|(name, _)| name.as_str()),
            ));
        };
        match member.map(|member| ids.clone().nth(member.parse().ok()?)) {
            None => Ok(ids.clone()),
            Some(Some(id)) => Ok(id..id + 1),
            Some(None) => Err(format!(
                "there is no {} `{name}`: `{group}` has {}, counted from 0",
                self.what,
                ids.len()
            )),
        }
    }

    pub fn one(&self, name: &str) -> Result<u32, String> {
        match self.find(name)? {
            ids if ids.len() == 1 => Ok(ids.start),
            ids => {
                Err(format!("`{name}` is a group of {}: name one, such as `{name}.0`", ids.len()))
            }
        }
    }

    pub fn name(&self, id: u32) -> String {
        match self.groups.get(self.groups.partition_point(|(_, ids)| ids.end <= id)) {
            Some((name, ids)) if ids.len() == 1 => name.clone(),
            Some((name, ids)) => format!("{name}.{}", id - ids.start),
            None => id.to_string(),
        }
    }

    /// Those that a key names, if it is there.
    pub fn take(
        &self,
        fields: &mut Fields<'_>,
        key: &'static str,
    ) -> Result<Option<Range<u32>>, Error> {
        let name: Option<String> = fields.take(key)?;
        name.map(|name| self.find(&name).map_err(|why| fields.error(key, why))).transpose()
    }

    pub fn need(&self, fields: &mut Fields<'_>, key: &'static str) -> Result<Range<u32>, Error> {
        let name: String = fields.need(key)?;
        self.find(&name).map_err(|why| fields.error(key, why))
    }
}

/// When one group refers to another, their members pair off, and the other starts again if it is
/// smaller.
pub(super) fn partner(others: &Range<u32>, member: usize) -> Option<u32> {
    member.checked_rem(others.len()).map(|index| others.start + index as u32)
}
