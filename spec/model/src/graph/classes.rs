//! The class layer: inheritance, and the copy that a first look-up leaves.

use std::sync::Arc;

use super::error::within;
use super::ids::{ActorSet, HashMap};
use super::{ActorSettings, Changes, Class, Error, Placement};
use crate::limits::CLASSES;

pub(super) struct Entry {
    pub name: String,
    pub parent: Option<usize>,
    /// Indices of nodes, each once.
    pub route: Vec<usize>,
    pub placement: Placement,
    pub rebuilds_grid: bool,
    /// Its actors that are in the graph.
    pub members: ActorSet,
    changes: Vec<Changes>,
    copy: Option<Arc<ActorSettings>>,
}

pub(super) struct Classes {
    pub entries: Vec<Entry>,
    by_name: HashMap<String, usize>,
    tick_rate: u32,
}

impl Classes {
    pub fn new(declared: &[Class], nodes: &[String], tick_rate: u32) -> Result<Self, Error> {
        within("classes", declared.len(), 0..=CLASSES)?;
        let mut classes = Self { entries: Vec::new(), by_name: HashMap::default(), tick_rate };
        for class in declared {
            let entry = classes.entry(class, nodes)?;
            if classes.by_name.insert(class.name.clone(), classes.entries.len()).is_some() {
                return Err(Error::NameTaken(class.name.clone()));
            }
            classes.entries.push(entry);
        }
        Ok(classes)
    }

    fn entry(&self, class: &Class, nodes: &[String]) -> Result<Entry, Error> {
        class.settings.check()?;
        let parent = class.parent.as_deref().map(|name| self.find(name)).transpose()?;
        let inherited = parent.map(|parent| &self.entries[parent]);
        let node = |name: &String| {
            nodes
                .iter()
                .position(|node| node == name)
                .ok_or_else(|| Error::NoSuchNode(name.clone()))
        };
        let mut route = match &class.route {
            Some(names) => names.iter().map(node).collect::<Result<Vec<_>, _>>()?,
            None => inherited.map(|parent| parent.route.clone()).unwrap_or_default(),
        };
        route.sort_unstable();
        route.dedup();
        Ok(Entry {
            name: class.name.clone(),
            parent,
            route,
            placement: class.placement.or(inherited.map(|p| p.placement)).unwrap_or_default(),
            rebuilds_grid: class.rebuilds_grid.or(inherited.map(|p| p.rebuilds_grid))
                != Some(false),
            members: ActorSet::default(),
            changes: vec![class.settings],
            copy: None,
        })
    }

    pub fn find(&self, name: &str) -> Result<usize, Error> {
        self.by_name.get(name).copied().ok_or_else(|| Error::NoSuchClass(name.to_owned()))
    }

    /// A class, its parent, and so on up.
    pub fn lineage(&self, class: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(class), |&class| self.entries[class].parent)
    }

    pub fn settings(&self, class: usize) -> ActorSettings {
        let entries = || self.lineage(class).map(|class| &self.entries[class]);
        let nearest_copy =
            entries().find_map(|entry| entry.copy.as_deref().copied()).unwrap_or_default();
        let below: Vec<&Entry> = entries().take_while(|entry| entry.copy.is_none()).collect();
        let changes = below.iter().rev().flat_map(|entry| &entry.changes);
        changes.fold(nearest_copy, |settings, changes| settings.with(changes, self.tick_rate))
    }

    /// From now on the class does not see changes to its ancestors (`layer.class`).
    pub fn keep_copy(&mut self, class: usize) -> Arc<ActorSettings> {
        let settings = self.settings(class);
        self.entries[class].copy.get_or_insert_with(|| settings.into()).clone()
    }

    pub fn change(&mut self, class: usize, changes: &Changes) {
        let entry = &mut self.entries[class];
        match &mut entry.copy {
            Some(copy) => *copy = copy.with(changes, self.tick_rate).into(),
            None => entry.changes.push(*changes),
        }
    }
}
