//! Chooses the classes that can appear on the wire, and describes each.

use std::collections::BTreeSet;
use std::iter::successors;

use posewire_spec::Schema;

use crate::declaration::{Declarations, Function, Record};
use crate::description::{Description, Entry, Kind, label};
use crate::limits;
use crate::types::Types;

/// Engine classes that replicate nothing of their own, and the class that stands for each. In Lyra's
/// traffic, the checksums of their subclasses bear this out.
const STAND_INS: [(&str, Option<&str>); 13] = [
    ("UObject", None),
    ("UAttributeSet", None),
    ("AInfo", Some("AActor")),
    ("AHUD", Some("AActor")),
    ("AGameModeBase", Some("AActor")),
    ("AModularCharacter", Some("ACharacter")),
    ("AModularPlayerController", Some("APlayerController")),
    ("AModularPlayerState", Some("APlayerState")),
    ("AModularGameStateBase", Some("AGameStateBase")),
    ("UGameFrameworkComponent", Some("UActorComponent")),
    ("UPawnComponent", Some("UActorComponent")),
    ("UControllerComponent", Some("UActorComponent")),
    ("UGameStateComponent", Some("UActorComponent")),
];

/// A longer RPC takes a line for each parameter.
const LONGEST_CALL: usize = 112;

/// The game's classes by name, then any missing parents, and then the structs and enums.
pub(crate) fn describe(all: &Declarations, engine: &Schema) -> Vec<Description> {
    let classes = Classes { all, engine: engine.class_names().map(str::to_owned).collect() };
    let mut chosen = BTreeSet::new();
    for name in all.classes.keys().filter(|name| classes.is_replicated(name)) {
        chosen.extend(classes.lineage(name).filter(|name| all.classes.contains_key(*name)));
    }

    let mut types = Types::new(all, engine);
    let mut descriptions = Vec::new();
    let mut missing = Vec::new();
    let mut taken = BTreeSet::new();
    for &name in &chosen {
        let record = &all.classes[name];
        if !taken.insert(wire_name(name)) {
            continue;
        }
        descriptions.push(classes.describe(name, record, &chosen, &mut types));
        missing.extend(
            classes.parent(name).filter(|it| classes.is_missing(it)).map(|it| (it, record)),
        );
    }
    descriptions.sort_by(|a, b| a.name.cmp(&b.name));
    for (parent, child) in missing.into_iter().filter(|(it, _)| taken.insert(wire_name(it))) {
        let why =
            format!("the parent `{parent}` is in neither these headers nor the specification");
        let why = child.place.unknown(why);
        descriptions.push(Description::opaque(Kind::MissingClass, wire_name(parent), why));
    }
    types.descriptions.sort_by(|a, b| a.name.cmp(&b.name));
    descriptions.extend(types.descriptions);
    descriptions
}

/// On the wire, a class has no prefix.
fn wire_name(cpp: &str) -> &str {
    cpp.strip_prefix(['A', 'U']).filter(|name| !name.is_empty()).unwrap_or(cpp)
}

struct Classes<'a> {
    all: &'a Declarations,
    engine: BTreeSet<String>,
}

impl<'a> Classes<'a> {
    fn parent(&self, name: &str) -> Option<&'a str> {
        let parent = self.all.classes.get(name)?.parent.as_deref()?;
        match STAND_INS.iter().find(|(known, _)| *known == parent) {
            Some(&(_, stand_in)) if !self.all.classes.contains_key(parent) => stand_in,
            _ => Some(parent),
        }
    }

    /// The class and its ancestors, as far as the first that is not in the headers.
    fn lineage(&self, name: &'a str) -> impl Iterator<Item = &'a str> {
        successors(Some(name), |name| self.parent(name)).take(limits::NESTING)
    }

    fn is_the_engines(&self, name: &str) -> bool {
        self.engine.contains(wire_name(name))
    }

    fn is_missing(&self, name: &str) -> bool {
        !self.all.classes.contains_key(name) && !self.is_the_engines(name)
    }

    fn is_replicated(&self, name: &'a str) -> bool {
        let replicates = |it: &Record| !it.properties.is_empty() || !it.functions.is_empty();
        self.lineage(name).any(|name| {
            self.is_the_engines(name) || self.all.classes.get(name).is_some_and(replicates)
        })
    }

    fn describe(
        &self,
        name: &str,
        record: &Record,
        chosen: &BTreeSet<&str>,
        types: &mut Types<'_>,
    ) -> Description {
        let mut properties = Vec::new();
        for property in &record.properties {
            let (entries, is_counted) = types.property(property);
            properties.extend(entries);
            if !is_counted {
                properties
                    .push(Entry::Other("...  # The handles from here on are not known.".into()));
            }
        }
        let calls = record.functions.iter().flat_map(|function| call(function, types)).collect();
        let subobjects = self.all.subobjects.get(name).into_iter().flatten();
        let subobjects = subobjects
            .filter(|(_, class)| chosen.contains(class.as_str()) || self.is_the_engines(class))
            .filter(|(name, _)| {
                !name.is_empty() && !name.contains(|c: char| c == '\\' || c.is_control())
            })
            .map(|(name, class)| {
                format!("subobject {} : {}", label(name), label(wire_name(class)))
            });

        let mut entries = Vec::new();
        for group in [properties, calls, subobjects.map(Entry::Other).collect()] {
            if !entries.is_empty() && !group.is_empty() {
                entries.push(Entry::Blank);
            }
            entries.extend(group);
        }
        let parent = self.parent(name).map(|parent| format!(" : {}", label(wire_name(parent))));
        let head = format!("class {}{}", label(wire_name(name)), parent.unwrap_or_default());
        Description::new(Kind::Class, wire_name(name), &record.place, head, entries)
    }
}

fn call(function: &Function, types: &mut Types<'_>) -> Vec<Entry> {
    let unknown = |message: &str| Entry::Unknown(function.place.unknown(message));
    let Some((name, parameters)) = &function.signature else {
        let more = Entry::Other(format!("{} ...", function.kind));
        return vec![unknown("this `UFUNCTION` could not be read"), more];
    };
    let mut entries = Vec::new();
    if function.is_conditional {
        entries.push(unknown(&format!("`{name}` is under an `#if`, taken as true")));
    }
    let mut list = Vec::new();
    for parameter in parameters {
        let ty = types.variable(parameter);
        entries.extend(ty.doubt.as_deref().map(unknown));
        list.push(format!("{} : {}", label(&parameter.name), ty.text));
    }
    let head = format!("{} {}", function.kind, label(name));
    let line = format!("{head}({})", list.join(", "));
    let tall = || format!("{head}(\n        {}\n    )", list.join(",\n        "));
    entries.push(Entry::Call(if line.len() <= LONGEST_CALL { line } else { tall() }));
    entries
}
