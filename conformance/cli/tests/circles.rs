//! No file of any package depends on itself through others. Cargo sees to the same between packages.
//!
//! A file depends on the files that define what it imports with `use`. Declaring a module and
//! re-exporting a name do not count, since a `mod.rs` does both for files that it never calls.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

/// A path from the crate's root, such as `["graph", "Link"]`.
type ItemPath = Vec<String>;
type Dependencies = BTreeMap<ItemPath, BTreeSet<ItemPath>>;

struct Import {
    path: ItemPath,
    /// The name that it has in the importing file.
    name: String,
    is_reexport: bool,
}

/// A crate's files, each by its module's path.
struct Crate(BTreeMap<ItemPath, Vec<Import>>);

impl Crate {
    fn new(files: impl IntoIterator<Item = (ItemPath, String)>) -> Self {
        let with_imports = |(module, text): (ItemPath, String)| {
            let imports = imports(&module, &text);
            (module, imports)
        };
        Self(files.into_iter().map(with_imports).collect())
    }

    /// The module that defines an item, behind any re-exports. `None` for another crate's item.
    fn home(&self, path: &[String]) -> Option<ItemPath> {
        let depth = (0..=path.len()).rev().find(|&depth| self.0.contains_key(&path[..depth]))?;
        let (module, rest) = path.split_at(depth);
        let source = self.0[module].iter().find(|import| rest.first() == Some(&import.name));
        match source {
            Some(import) if import.path.starts_with(&path[..=depth]) => None,
            Some(import) => self.home(&import.path),
            None => Some(module.to_vec()),
        }
    }

    fn dependencies(&self) -> Dependencies {
        let of_file = |(module, imports): (&ItemPath, &Vec<Import>)| {
            let used = imports.iter().filter(|import| !import.is_reexport);
            // Another crate's path leads nowhere from here, and so seems to be this file's own.
            let homes = used.filter_map(|import| self.home(&import.path));
            (module.clone(), homes.filter(|home| home != module).collect())
        };
        self.0.iter().map(of_file).collect()
    }

    /// The shortest circle through each file, as `a -> b -> a`.
    fn circles(&self) -> Vec<String> {
        let dependencies = self.dependencies();
        let name = |module: &&ItemPath| format!("/{}", module.join("/"));
        let circles = dependencies.keys().filter_map(|file| shortest_circle(&dependencies, file));
        // A circle is found from each of its files, and given from the first.
        let distinct = circles.filter(|circle| circle.iter().min() == circle.first());
        distinct.map(|circle| circle.iter().map(name).collect::<Vec<_>>().join(" -> ")).collect()
    }
}

fn shortest_circle<'a>(all: &'a Dependencies, start: &'a ItemPath) -> Option<Vec<&'a ItemPath>> {
    let mut seen = BTreeSet::new();
    let mut routes = VecDeque::from([vec![start]]);
    while let Some(route) = routes.pop_front() {
        for next in &all[*route.last()?] {
            let longer = [&route[..], &[next]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                routes.push_back(longer);
            }
        }
    }
    None
}

/// The file's own `use` items. Formatting puts those, and no others, at the start of a line.
fn imports(module: &[String], text: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    for start in ["\nuse ", "\npub use ", "\npub(crate) use ", "\npub(super) use "] {
        for item in format!("\n{text}").split(start).skip(1) {
            for written in flattened(item.split(';').next().unwrap()) {
                let (written, alias) = written.split_once(" as ").unwrap_or((&written, ""));
                let path = from_root(module, written);
                let name = if alias.is_empty() { written.rsplit("::").next() } else { Some(alias) };
                let name = name.unwrap().to_owned();
                imports.push(Import { path, name, is_reexport: start.contains("pub") });
            }
        }
    }
    imports
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn flattened(tree: &str) -> Vec<String> {
    let mut prefixes = vec![String::new()];
    let mut paths = Vec::new();
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let words = piece.trim_end_matches(['{', ',', '}']).trim();
        let path = format!("{}{words}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if !words.is_empty() {
            paths.push(path.trim_end_matches("::self").to_owned());
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

fn from_root(module: &[String], written: &str) -> ItemPath {
    let mut path = module.to_vec();
    for segment in written.split("::") {
        match segment {
            "crate" => path.clear(),
            "super" => path.truncate(path.len().saturating_sub(1)),
            "self" => {}
            name => path.push(name.to_owned()),
        }
    }
    path
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn rust_files(folder: &Path, module: &[String]) -> Vec<(ItemPath, String)> {
    let mut files = Vec::new();
    for path in children(folder) {
        let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_root = ["lib", "main", "mod"].contains(&stem.as_str());
        let inner = if is_root { module.to_vec() } else { [module, &[stem]].concat() };
        if path.is_dir() {
            files.extend(rust_files(&path, &inner));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push((inner, fs::read_to_string(&path).unwrap()));
        }
    }
    files
}

/// Packages lie at the top of the repository, or directly within one that does.
fn packages(folder: &Path) -> Vec<PathBuf> {
    let is_package = |path: &PathBuf| path.join("Cargo.toml").exists() && path.join("src").exists();
    let with_inner = |package: PathBuf| [packages(&package), vec![package]].concat();
    children(folder).filter(is_package).flat_map(with_inner).collect()
}

#[test]
fn no_package_has_a_circle_between_its_files() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let packages = packages(repository);
    assert!(packages.len() >= 10, "{packages:?}");
    let mut found = Vec::new();
    for package in packages {
        let circles = Crate::new(rust_files(&package.join("src"), &[])).circles();
        let name = package.strip_prefix(repository).unwrap().display();
        found.extend(circles.iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(found.is_empty(), "these files import each other:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_behind_a_reexport() {
    let circles = |packet: &str| {
        let files = [
            ("", "pub use bunch::Bunch;\npub use read::packet::Packet as Datagram;"),
            ("bunch", "use std::fmt;\nuse crate::{\n    Datagram,\n    read::{self},\n};"),
            ("read", ""),
            ("read packet", packet),
        ];
        let module = |path: &str| path.split_whitespace().map(str::to_owned).collect();
        Crate::new(files.map(|(path, text)| (module(path), text.to_owned()))).circles()
    };
    assert_eq!(circles("use std::fmt;"), [""; 0]);
    assert_eq!(circles("use super::super::Bunch;"), ["/bunch -> /read/packet -> /bunch"]);
}
