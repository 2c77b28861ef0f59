//! Compiles generated modules as a user would, with warnings denied and overflow checks on, and
//! compares their answers with the interpreter's.

mod cpp;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use posewire_spec::{Fault, Layout, Schema, Stream, Value};
use serde_json::{Value as Json, json};

/// A program in the making, and the questions for it.
pub struct Program {
    /// It outlives the test, so that a failure can be looked into.
    folder: PathBuf,
    main: String,
    servers: Vec<String>,
    requests: String,
    /// The same requests, for C++.
    questions: Vec<Json>,
    expected: Vec<(Subject, Json)>,
}

/// One type of the program.
#[derive(Clone)]
pub struct Subject {
    pub layout: Layout,
    pub has_arguments: bool,
    server: usize,
    module: String,
}

impl Program {
    pub fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("driver.rs"), include_str!("driver.rs")).unwrap();
        let main = "#[macro_use] mod driver;\nuse driver::{Wire, Words};\n".to_owned();
        Self {
            folder,
            main,
            servers: Default::default(),
            requests: Default::default(),
            questions: Default::default(),
            expected: Default::default(),
        }
    }

    /// Adds a schema's module. Gives each type at each version that changes it, and a type with
    /// parameters at up to two sets of arguments.
    pub fn add(&mut self, module: &str, text: &str) -> (Schema, Vec<Subject>) {
        let schema = Schema::standard().with_files(&[(module, text)]).unwrap();
        let signatures: Vec<String> = schema.own_signatures().collect();
        let names: Vec<&str> = signatures.iter().filter_map(|ty| ty.split('(').next()).collect();
        let code = schema.generate_rust(&names).expect(text);
        fs::write(self.folder.join(module).with_extension("wire"), text).unwrap();
        fs::write(self.folder.join(module).with_extension("rs"), &code).unwrap();
        self.main += &format!("mod {module};\n{}", conversions(module, &code));
        let mut subjects = Vec::new();
        for signature in &signatures {
            // A standard type of the same name comes earlier.
            let after_comment = code.rsplit(&format!("/// Reads `{signature}` (")).next().unwrap();
            let stem = after_comment.split("fn read_").nth(1).unwrap().split(['<', '(']).next();
            let stem = stem.unwrap();
            for (layout, arguments) in instances(&schema, signature) {
                let server = self.servers.len();
                let read = if code.contains(&format!("fn read_{stem}__each<")) {
                    let each = format!("{module}::read_{stem}__each(r{arguments}, each)");
                    format!("|r| driver::streamed(|each| {each})")
                } else {
                    format!("|r| {module}::read_{stem}(r{arguments})")
                };
                let write = format!("|w, it| {module}::write_{stem}(w, it{arguments})");
                self.servers.push(format!("|words| driver::serve(words, {read}, {write})"));
                let has_arguments = !arguments.is_empty();
                subjects.extend(layout.distinct_versions().into_iter().map(|version| Subject {
                    layout: layout.at(version),
                    has_arguments,
                    server,
                    module: module.into(),
                }));
            }
        }
        (schema, subjects)
    }

    /// The text of a module that was added.
    pub fn code(&self, module: &str) -> String {
        fs::read_to_string(self.folder.join(module).with_extension("rs")).unwrap()
    }

    /// Makes a module fail wherever a fast path declines. Gives the functions that have one.
    pub fn forbid_exact_code(&self, module: &str) -> Vec<String> {
        let code = self.code(module);
        let mut functions = code.split("\nfn ");
        let mut changed = functions.next().unwrap().to_owned();
        let mut names = Vec::new();
        for function in functions {
            changed += "\nfn ";
            let name = function.split(['<', '(']).next().unwrap();
            match name.strip_suffix("__exactly") {
                Some(name) => {
                    // A writer must not panic, as it rightly declines a buffer that is too short.
                    let failure = match name.starts_with("write_") {
                        true => "return Err(w.refusal(\"declined\"));",
                        false => "panic!(\"declined\");",
                    };
                    changed += &function.replacen("{\n", &format!("{{\n{failure}\n"), 1);
                    names.push(name.to_owned());
                }
                None => changed += function,
            }
        }
        fs::write(self.folder.join(module).with_extension("rs"), changed).unwrap();
        names
    }

    /// Asks for a value from the start of these bits, and gives the interpreter's.
    pub fn read(
        &mut self,
        subject: &Subject,
        bytes: &[u8],
        at: usize,
        len: usize,
    ) -> Option<Value> {
        let decoded = subject.layout.read(Stream::new(bytes, at, Some(len)).unwrap().open_ended());
        let expected = decoded.as_ref().map_or_else(fault, |decoded| {
            let value = subject.layout.to_wire_json(&decoded.value);
            json!([value, decoded.bits, decoded.noncanonical.as_ref().map(fault)])
        });
        self.questions.push(json!({ "at": at, "len": len, "bytes": bytes }));
        self.ask(subject, &format!("{at} read {len} {}", hex::encode(bytes)), expected);
        decoded.ok().map(|decoded| decoded.value)
    }

    /// Asks for a value's bits, and gives the interpreter's.
    pub fn write(
        &mut self,
        subject: &Subject,
        value: &Value,
        at: usize,
    ) -> Option<(Vec<u8>, usize)> {
        let written = subject.layout.write(value).map(|encoded| (encoded.bytes, encoded.bits));
        let request = format!("{at} write {}", words(&subject.layout.to_wire_json(value)));
        self.questions.push(json!({ "at": at, "value": subject.layout.to_wire_json(value) }));
        self.ask(subject, &request, written.as_ref().map_or_else(fault, |written| json!(written)));
        written.ok()
    }

    fn ask(&mut self, subject: &Subject, request: &str, expected: Json) {
        self.requests +=
            &format!("{} {} {request}\n", subject.server, subject.layout.net_version());
        self.expected.push((subject.clone(), expected));
    }

    /// Compiles and runs the program, which must agree on every answer. Gives those answers.
    pub fn assert_agrees(self) -> Vec<Json> {
        let replies = self.replies();
        self.assert_same(&replies)
    }

    fn assert_same(self, replies: &str) -> Vec<Json> {
        assert_eq!(replies.lines().count(), self.expected.len());
        let mut differences = Vec::new();
        let mut last = None;
        let exchanges = self.requests.lines().zip(replies.lines());
        for ((request, reply), (subject, expected)) in exchanges.zip(&self.expected) {
            let Subject { layout, module, .. } = subject;
            let mut reply: Json = serde_json::from_str(reply).unwrap();
            if reply[1].is_u64() && reply.get(2).is_some_and(|last| !last.is_string()) {
                reply[0] = layout.to_wire_json(&layout.from_wire_json(&reply[0]).unwrap());
            }
            if reply != *expected && last.replace(module) != Some(module) {
                let [expected, reply] = [expected, &reply].map(Json::to_string);
                differences.push(format!(
                    "{module}::{}: {request:.400}\n  interpreter {expected:.400}\n  generated   {reply:.400}",
                    layout.name()
                ));
            }
        }
        assert!(
            differences.is_empty(),
            "in {}:\n{}",
            self.folder.display(),
            differences.join("\n")
        );
        self.expected.into_iter().map(|(_, answer)| answer).collect()
    }

    fn replies(&self) -> String {
        let servers = self.servers.join(",\n");
        let main = format!("{}fn main() {{ driver::answer_all(&[{servers}]) }}", self.main);
        fs::write(self.folder.join("main.rs"), main).unwrap();
        fs::write(self.folder.join("requests"), &self.requests).unwrap();
        let run = |command: &mut Command| {
            let output = command.current_dir(&self.folder).output().unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "in {}:\n{errors}", self.folder.display());
            String::from_utf8(output.stdout).unwrap()
        };
        let rustc = |arguments: &str, source: &Path| {
            let common = ["--edition=2024", "-Coverflow-checks=on"];
            run(Command::new("rustc").args(common).args(arguments.split(' ')).arg(source))
        };
        let codec = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../codec/src/lib.rs");
        rustc("--crate-type=lib --crate-name=posewire", &codec);
        rustc("-Dwarnings --extern posewire=libposewire.rlib", Path::new("main.rs"));
        let requests = fs::File::open(self.folder.join("requests")).unwrap();
        run(Command::new(self.folder.join("main")).stdin(requests))
    }
}

/// A type with the first and the last of some arguments that it accepts, each after a comma.
fn instances(schema: &Schema, signature: &str) -> Vec<(Layout, String)> {
    let Some((name, parameters)) = signature.split_once('(') else {
        return vec![(schema.layout(signature, 0).unwrap(), String::new())];
    };
    let mut lists = vec![String::new()];
    for _ in parameters.split(',') {
        let longer = |list: &String| [-3, 0, 5, 16, 64].map(|next| format!("{list}, {next}"));
        lists = lists.iter().flat_map(longer).collect();
    }
    let mut accepted = lists.iter().filter_map(|list| {
        let arguments = list.trim_start_matches(", ");
        Some((schema.layout(&format!("{name}({arguments})"), 0).ok()?, list.clone()))
    });
    [accepted.next(), accepted.next_back()].into_iter().flatten().collect()
}

fn fault(fault: &Fault) -> Json {
    json!([fault.kind.name(), fault.bit_offset, fault.clause])
}

/// JSON as the driver takes it: a list or an object is a count and then its parts.
fn words(json: &Json) -> String {
    let parts: Vec<String> = match json {
        Json::Array(items) => items.iter().map(words).collect(),
        Json::Object(fields) => fields.iter().map(|(k, v)| format!("{k} {}", words(v))).collect(),
        scalar => return scalar.to_string().replace('"', ""),
    };
    [vec![parts.len().to_string()], parts].concat().join(" ")
}

/// A call of the driver's `wire!` for each struct and enum of a module.
fn conversions(module: &str, code: &str) -> String {
    let items =
        code.split("\npub ").filter(|it| it.starts_with("struct ") || it.starts_with("enum "));
    let conversion = |item: &str| {
        let (head, body) = item.split_once(" {").unwrap();
        let (kind, name) = head.split_once(' ').unwrap();
        let lines = body.lines().skip(1).take_while(|line| line.starts_with(' '));
        let parts = lines.filter_map(|line| {
            let line = line.strip_prefix("    ").filter(|l| l.starts_with(char::is_alphabetic))?;
            let ident = line.trim_start_matches("pub ").split([':', '(']).next()?;
            Some(format!("{:?} {ident} ", key(ident)))
        });
        let name = name.replace("'a", "'static");
        let parts = parts.collect::<String>();
        format!("wire!({kind} {module}::{name} {{ {parts}}});\n")
    };
    items.map(conversion).collect()
}

/// A field's or a variant's name in the schema.
fn key(ident: &str) -> String {
    match ident {
        "R2" => "r_2".to_owned(),
        "b_pressed_jump" => "bPressedJump".to_owned(),
        "option" => "Option".to_owned(),
        "eof" => "EOF".to_owned(),
        _ => ident.trim_end_matches('_').to_ascii_lowercase(),
    }
}
