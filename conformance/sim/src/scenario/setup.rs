//! Reads `[settings]`, `[nodes.NAME]` and `[classes.NAME]`.

use posewire_model::graph::{Changes, Class, NodeKind, NodeSetup, Settings, Setup};
use posewire_model::limits::{CLASSES, NODES};

use super::engine_names::{self, translate};
use super::error::{Error, unknown};
use super::fields::Fields;
use super::rates::IniRate;
use super::traits::Traits;

type Tables<'a> = Vec<(String, Fields<'a>)>;

/// Also gives each class's traits.
pub(super) fn read(
    settings: Fields<'_>,
    tick_rate: IniRate,
    nodes: Tables<'_>,
    classes: Tables<'_>,
) -> Result<(Setup, Vec<Traits>), Error> {
    if nodes.len() > NODES || classes.len() > CLASSES {
        return Err(Error::new(format!(
            "the scenario is over the limit of {NODES} nodes or {CLASSES} classes"
        )));
    }
    let mut setup = Setup::default();
    let mut traits: Vec<Traits> = Vec::new();
    setup.settings = read_settings(settings, tick_rate)?;
    let class_names: Vec<String> = classes.iter().map(|(name, _)| name.clone()).collect();
    for (name, fields) in nodes {
        setup.nodes.push(node(&name, fields, &class_names)?);
    }
    let node_names: Vec<String> = setup.nodes.iter().map(|node| node.name.clone()).collect();
    for (index, (name, mut fields)) in classes.into_iter().enumerate() {
        translate(&mut fields, engine_names::ACTOR)?;
        let mut class = Class::default();
        class.parent = fields.take("parent")?;
        class.route = fields.names("route")?;
        class.placement = fields.take("placement")?;
        class.rebuilds_grid = fields.take("rebuilds_grid")?;
        class.name = name;
        let parent = class_names.iter().position(|name| Some(name) == class.parent.as_ref());
        let inherited = parent.and_then(|parent| traits.get(parent)).copied();
        traits.push(Traits::read(&mut fields, inherited.unwrap_or_default())?);
        class.settings = changes(&fields)?;
        all_known(&fields, "route", "node", class.route.iter().flatten(), &node_names)?;
        all_known(&fields, "parent", "class", &class.parent, &class_names)?;
        if let Some(parent) = class.parent.as_ref().filter(|p| !class_names[..index].contains(p)) {
            return Err(
                fields.error("parent", format!("`{parent}` must be declared above its children"))
            );
        }
        setup.classes.push(class);
    }
    Ok((setup, traits))
}

fn read_settings(mut fields: Fields<'_>, tick_rate: IniRate) -> Result<Settings, Error> {
    translate(&mut fields, engine_names::SETTINGS)?;
    let mut settings: Settings = fields.rest()?;
    settings.tick_rate = tick_rate.replacing(&fields, "tick_rate").unwrap_or(settings.tick_rate);
    settings.max_distance = fields.distance("max_distance", settings.max_distance);
    settings.notice_distance = fields.distance("notice_distance", settings.notice_distance);
    settings.check().map_err(|error| fields.refused(error))?;
    Ok(settings)
}

fn node(name: &str, mut fields: Fields<'_>, classes: &[String]) -> Result<NodeSetup, Error> {
    translate(&mut fields, engine_names::NODE)?;
    let per_connection = fields.take("per_connection")?.unwrap_or(false);
    let kind: NodeKind = fields.rest()?;
    kind.check().map_err(|error| fields.refused(error))?;
    if let NodeKind::AlwaysRelevant { classes: listed } = &kind {
        all_known(&fields, "classes", "class", listed, classes)?;
    }
    let mut node = NodeSetup::new(name, kind);
    node.per_connection = per_connection;
    Ok(node)
}

/// The keys that are left in a table, as an actor's settings.
pub(super) fn changes(fields: &Fields<'_>) -> Result<Changes, Error> {
    let mut changes: Changes = fields.rest()?;
    changes.cull_distance = changes.cull_distance.map(|it| fields.distance("cull_distance", it));
    changes.check().map_err(|error| fields.refused(error))?;
    Ok(changes)
}

fn all_known<'a>(
    fields: &Fields<'_>,
    key: &str,
    what: &str,
    used: impl IntoIterator<Item = &'a String>,
    known: &[String],
) -> Result<(), Error> {
    match used.into_iter().find(|name| !known.contains(name)) {
        Some(name) => Err(fields.error(key, unknown(what, name, known.iter().map(String::as_str)))),
        None => Ok(()),
    }
}
