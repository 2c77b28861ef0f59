//! Each default of the graph's chapter on settings is changed in turn, and some vector must fail.

use posewire_conformance::check::{Filter, Own, Reference, Suite};
use posewire_conformance::operations::play::unknown_keys::keys_of;
use posewire_model::graph::{Changes, Class, Client, NodeKind, Settings, Spawn, Viewer};
use posewire_spec::{CHAPTERS, Schema};
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

/// These bound two zones whose periods are all 30, so no request can tell.
const WITHOUT_EFFECT: [&str; 3] =
    ["fast_zones/0/max_dot", "fast_zones/0/distance", "fast_zones/1/distance"];

/// A row of one of the chapter's tables.
struct Setting {
    section: &'static str,
    key: &'static str,
    /// None if it must be given.
    default: Option<Json>,
}

fn settings() -> Vec<Setting> {
    let (_, chapter) = CHAPTERS.iter().find(|(name, _)| name.ends_with("06-setup.md")).unwrap();
    let mut settings = Vec::new();
    for text in chapter.split("\n#").filter(|text| text.contains("| Default |")) {
        let section = text.lines().next().unwrap().trim_matches(['#', ' ']);
        let block = text.split("```").find_map(|part| part.strip_prefix("json"));
        for row in text.lines().filter(|line| line.starts_with("| `")) {
            let cells: Vec<&str> = row.split('|').map(|it| it.trim_matches([' ', '`'])).collect();
            let default = match cells[2] {
                "" => None,
                "below" => Some(block.unwrap().parse::<Json>().unwrap()[cells[1]].take()),
                json => Some(json.parse().unwrap()),
            };
            settings.push(Setting { section, key: cells[1], default });
        }
    }
    settings
}

/// The least changes to a value, each with the path to what it changes: 1 for a count, 1% for a real.
fn nudged(path: &str, value: &Json) -> Vec<(String, Json)> {
    let within = |step: String| {
        let parts = nudged(&format!("{path}/{step}"), value.pointer(&format!("/{step}")).unwrap());
        parts.into_iter().map(move |(path, part)| {
            let mut whole = value.clone();
            *whole.pointer_mut(&format!("/{step}")).unwrap() = part;
            (path, whole)
        })
    };
    let others = match (value, value.as_i64(), value.as_f64()) {
        (Json::Array(items), ..) => {
            return (0..items.len()).map(|at| at.to_string()).flat_map(within).collect();
        }
        (Json::Object(keys), ..) => return keys.keys().cloned().flat_map(within).collect(),
        (Json::Bool(flag), ..) => vec![json!(!flag)],
        (_, Some(count), _) => vec![json!(count - 1), json!(count + 1)],
        (_, _, Some(0.0)) => vec![json!(-0.01), json!(0.01)],
        (_, _, Some(real)) => vec![json!(real * 0.99), json!(real * 1.01)],
        _ => panic!("{path} needs a wrong default of its own"),
    };
    others.into_iter().map(|other| (path.to_owned(), other)).collect()
}

fn wrong_defaults(key: &str, default: &Json) -> Vec<(String, Json)> {
    let others = match key {
        // To hold it to within one would take a vector of more than a megabyte.
        "max_channels" => json!([255]),
        "placement" => json!(["static", "dormancy"]),
        "dormancy" if default.is_string() => json!(["dormant", "initial"]),
        "parent" => json!(["A"]),
        "route" => json!([["n"]]),
        "classes" => json!([["A"]]),
        "levels" => json!([[0]]),
        "thresholds" => json!([[{ "max_actors": 100, "buckets": 2 }]]),
        "frequency" => json!([15]),
        "max_nearest" => json!([16]),
        "far_corner" => json!([[9_999, 9_999]]),
        "max_z" => json!([1e8]),
        "spatial_frequency" => json!([{}]),
        "team" | "level" | "owner" | "controller" | "target" => json!([0]),
        _ => return nudged(key, default),
    };
    others.as_array().unwrap().iter().map(|other| (key.to_owned(), other.clone())).collect()
}

/// The objects of a request that a section of the chapter describes.
fn objects<'a>(section: &str, request: &'a mut Json) -> Vec<&'a mut Json> {
    let items = |list: &'a mut Json| list.as_array_mut().into_iter().flatten();
    let ops = |request: &'a mut Json, names: &'static [&str]| {
        let all = items(&mut request["frames"]).flat_map(items);
        all.filter(|op| names.iter().any(|name| op["op"] == *name))
    };
    let roots = |request: &'a mut Json| {
        items(&mut request["setup"]["classes"]).filter(|class| class["parent"].is_null())
    };
    let kind = section.to_lowercase().replace(' ', "_");
    let of_kind = |node: &'a mut Json| match (node["kind"].as_str().unwrap(), kind.as_str()) {
        ("grid" | "cell", "grid_and_cell") | (_, "nodes") => Some(node),
        ("grid" | "cell", "buckets") => Some(&mut node["moving"]),
        ("grid" | "cell", "dormancy") => Some(&mut node["dormancy"]),
        ("grid" | "cell", "spatial_frequency") => node.get_mut("spatial_frequency"),
        (own, wanted) if own == wanted => Some(node),
        _ => None,
    };
    match section {
        "The graph" => vec![&mut request["setup"]["settings"]],
        "Classes" => roots(request).collect(),
        "Actor settings" => roots(request).map(|class| &mut class["settings"]).collect(),
        "Clients" => ops(request, &["connect", "set_client"]).collect(),
        "Viewers" => ops(request, &["view"]).flat_map(|op| items(&mut op["viewers"])).collect(),
        "Spawns" => ops(request, &["spawn"]).collect(),
        _ => items(&mut request["setup"]["nodes"]).filter_map(of_kind).collect(),
    }
}

impl Setting {
    /// The request as an implementation with this default would take it.
    fn filled(&self, value: &Json, mut request: Json) -> Json {
        for object in objects(self.section, &mut request) {
            let has = |key| object.get(key).is_some();
            let is_given = has(self.key) || (self.key == "period" && has("frequency"));
            let is_own_parent = self.key == "parent" && object["name"] == *value;
            if !is_given && !is_own_parent {
                object[self.key] = value.clone();
            }
        }
        request
    }

    /// Whether a vector fails. None if the value is outside the setting's range.
    fn fails_with(&self, value: &Json, suites: &[Suite]) -> Option<bool> {
        let reference = Reference::new(Own::Interpreter, Schema::standard());
        let mut adapter = |request: &Json| match request["op"].as_str() {
            Some("graph") => reference.reply(&self.filled(value, request.clone())),
            _ => reference.reply(request),
        };
        for suite in suites {
            let totals = suite.run(&mut adapter).unwrap().totals();
            if totals.failed + totals.unsupported > 0 {
                return (totals.failed > 0).then_some(true);
            }
        }
        Some(false)
    }
}

/// The graph's vectors. Those that are made for this come first, and mostly spare running the rest.
fn suites() -> [Suite; 2] {
    let vectors = posewire_vectors::all().into_iter().filter(|vector| vector.op == "graph");
    let (own, others): (Vec<Vector>, _) = vectors.partition(|it| it.id.contains("/defaults/"));
    [own, others]
        .map(|vectors| Suite::new(&vectors, Schema::standard(), &Filter::default()).unwrap())
}

#[test]
fn the_chapter_has_every_setting_of_the_model() {
    let kind = |name| keys_of::<NodeKind>(Some(("kind", name)));
    let sections = [
        ("The graph", keys_of::<Settings>(None)),
        ("Classes", keys_of::<Class>(None)),
        ("Actor settings", keys_of::<Changes>(None)),
        ("Always relevant", kind("always_relevant")),
        ("Team", kind("team")),
        ("Frustum", kind("frustum")),
        ("Limiter", kind("limiter")),
        ("Buckets", kind("buckets")),
        ("Dormancy", kind("dormancy")),
        ("Spatial frequency", kind("spatial_frequency")),
        ("Grid and cell", kind("grid")),
        ("Clients", keys_of::<Client>(None)),
        ("Viewers", keys_of::<Viewer>(None)),
        ("Spawns", keys_of::<Spawn>(None)),
    ];
    let settings = settings();
    for (section, keys) in sections {
        let listed = settings.iter().filter(|it| it.section == section).map(|it| it.key);
        let mut both = [Vec::from_iter(listed), keys.unwrap().to_vec()];
        both.iter_mut().for_each(|keys| keys.sort_unstable());
        assert_eq!(both[0], both[1], "{section}");
    }
}

#[test]
fn the_defaults_of_the_chapter_are_those_of_the_vectors() {
    let settings = settings();
    let reference = Reference::new(Own::Interpreter, Schema::standard());
    let fill = |request, it: &Setting| match &it.default {
        Some(default) if !default.is_null() => it.filled(default, request),
        _ => request,
    };
    let mut adapter =
        |request: &Json| reference.reply(&settings.iter().fold(request.clone(), fill));
    for suite in suites() {
        let report = suite.run(&mut adapter).unwrap();
        assert_eq!((report.complaint(), report.totals().unsupported), (None, 0));
    }
}

#[test]
fn a_vector_fails_when_any_default_is_changed() {
    let suites = suites();
    let mut caught = 0;
    let mut missed = Vec::new();
    for setting in settings() {
        // An empty object only holds other settings.
        let Some(default) = setting.default.as_ref().filter(|it| **it != json!({})) else {
            continue;
        };
        let before = caught;
        for (path, wrong) in wrong_defaults(setting.key, default) {
            if WITHOUT_EFFECT.iter().any(|start| path.starts_with(start)) {
                continue;
            }
            match setting.fails_with(&wrong, &suites) {
                Some(true) => caught += 1,
                Some(false) => missed.push(format!("{}: {path} as in {wrong}", setting.section)),
                None => {}
            }
        }
        if caught == before {
            missed.push(format!("{}: {} was never caught", setting.section, setting.key));
        }
    }
    assert_eq!(missed, [""; 0], "{caught} were caught");
}
