//! The engine's classes and structs as a user would restate them for 5.7, and then Lyra's.

use std::collections::BTreeSet;

use posewire_capture::Record;
use posewire_spec::{CHAPTERS, Schema};

use super::{LYRA, TRUTH, VERSION, schema};

/// Anything that starts at the margin, with a line for each member.
#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub lines: Vec<String>,
    is_engines: bool,
}

pub fn restated() -> Vec<Declaration> {
    let chapters = CHAPTERS.iter().filter(|(path, _)| path.starts_with("engine/"));
    let blocks = chapters.flat_map(|(_, text)| text.split("```wire").skip(1));
    let engines = blocks.flat_map(|block| declarations(block.split("```").next().unwrap(), true));
    engines.filter(Declaration::has_properties).chain(declarations(&LYRA, false)).collect()
}

/// What a description needs for a change to one declaration to take effect: all that uses it, and
/// what of Lyra's those use in turn. Any more would only be slower to load.
pub fn around<'a>(changed: &'a Declaration, all: &'a [Declaration]) -> Vec<&'a Declaration> {
    let mut needed = vec![changed];
    let mut add_all = |is_needed: fn(&Declaration, &Declaration) -> bool| {
        let mut next = 0;
        while let Some(&known) = needed.get(next) {
            let is_new = |it: &&Declaration| needed.iter().all(|other| other.name != it.name);
            let new: Vec<_> = all.iter().filter(is_new).filter(|it| is_needed(it, known)).collect();
            needed.extend(new);
            next += 1;
        }
    };
    add_all(|it, known| it.uses(known));
    add_all(|it, known| !it.is_engines && known.uses(it));
    needed
}

fn declarations(text: &str, is_engines: bool) -> Vec<Declaration> {
    let mut all: Vec<Declaration> = Vec::new();
    for line in lines_that_apply(text) {
        if line.starts_with(char::is_alphabetic) {
            let head = line.split([':', '{', '=']).next().unwrap().split_whitespace();
            let name = head.take(2).last().unwrap().to_owned();
            all.push(Declaration { name, lines: Vec::new(), is_engines });
        }
        let Some(last) = all.last_mut() else { continue };
        let on_one_line = line.strip_suffix(" }").and_then(|line| line.split_once(" { "));
        match on_one_line.filter(|(head, _)| head.starts_with("struct")) {
            Some((head, members)) => {
                last.lines.push(format!("{head} {{"));
                last.lines.extend(members.split("  ").chain(["}"]).map(str::to_owned));
            }
            None => last.lines.push(line.to_owned()),
        }
    }
    all
}

/// Without comments, and without the `when` blocks and members of other versions.
fn lines_that_apply(text: &str) -> Vec<&str> {
    let holds = |condition: &str| {
        let ty = Schema::standard().layout(&format!("u(2 if {condition} else 1)"), VERSION.0);
        ty.unwrap().size_bounds().0 == 2
    };
    let mut kept = Vec::new();
    let mut block = None;
    for line in text.lines().map(|line| line.split('#').next().unwrap().trim_end()) {
        let opening = line.strip_prefix("    when ").and_then(|rest| rest.strip_suffix(" {"));
        let conditional = line.split_once("  if ").filter(|(it, _)| member_name(it).is_some());
        match (opening, conditional) {
            (Some(condition), _) => block = Some(holds(condition)),
            _ if block.is_some() && line == "    }" => block = None,
            _ if block == Some(false) => {}
            (_, Some((member, condition))) => kept.extend(holds(condition).then_some(member)),
            _ => kept.push(line),
        }
    }
    kept
}

/// `None` unless the line is a property or a struct's member.
pub fn member_name(line: &str) -> Option<&str> {
    let name = line.split_once(" : ")?.0.trim();
    (!name.contains(' ') && !line.ends_with([',', ')'])).then_some(name)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

impl Declaration {
    fn uses(&self, other: &Self) -> bool {
        let has_it = |line: &&String| line.contains(&other.name);
        self.lines.iter().filter(has_it).flat_map(|line| words(line)).any(|word| word == other.name)
    }

    /// Whether it is a class, or a struct whose members are sent one by one.
    fn has_properties(&self) -> bool {
        let has_serializer = self.lines.iter().any(|it| it.contains(" as "));
        self.lines[0].starts_with("class") || self.lines[0].starts_with("struct") && !has_serializer
    }
}

/// What the capture holds, by name.
pub struct Held {
    members: BTreeSet<&'static str>,
    declarations: BTreeSet<String>,
}

impl Held {
    pub fn among(all: &[Declaration]) -> Self {
        let texts = |it: &'static Record| [it.name.as_deref(), it.json.as_deref()];
        let members = TRUTH.iter().flat_map(texts).flatten().flat_map(words).collect();
        let class_of = |it: &'static Record| match &it.subobject {
            Some(subobject) => subobject.class.as_deref(),
            None => it.class.as_deref(),
        };
        let lyra = schema(&LYRA);
        let mut declarations = BTreeSet::new();
        for name in TRUTH.iter().filter_map(class_of).collect::<BTreeSet<_>>() {
            let class = lyra.class(name, VERSION.0).unwrap().unwrap();
            declarations.extend(class.ancestors.into_iter().chain([class.name]));
        }
        let mut held = Self { members, declarations };
        while held.add_structs(all) {}
        held
    }

    /// Adds the types of the members and calls that are held, and says whether any was new.
    fn add_structs(&mut self, all: &[Declaration]) -> bool {
        let before = self.declarations.len();
        for declaration in all.iter().filter(|it| self.has(it)).collect::<Vec<_>>() {
            // A call goes on over the lines that follow a `(` or a `,`.
            let text = declaration.lines[1..].join("\n").replace("(\n", "(").replace(",\n", ",");
            for line in text.lines() {
                let head = line.split([':', '(']).next().unwrap();
                if head.split_whitespace().last().is_some_and(|it| self.members.contains(it)) {
                    let structs = words(line).filter(|word| word.starts_with('F'));
                    self.declarations.extend(structs.map(str::to_owned));
                }
            }
        }
        self.declarations.len() > before
    }

    pub fn has(&self, declaration: &Declaration) -> bool {
        declaration.has_properties() && self.declarations.contains(&declaration.name)
    }

    pub fn has_member(&self, name: &str) -> bool {
        self.members.contains(name)
    }
}
