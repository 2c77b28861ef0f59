//! Puts a program's questions to generated C++, built with sanitisers and with warnings denied.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use posewire_spec::Schema;
use serde_json::{Value as Json, json};

use super::Program;

const FLAGS: &str = "-std=c++17 -Wall -Wextra -Wconversion -Wshadow -Werror main.cpp";

impl Program {
    /// As `assert_agrees`, for C++.
    pub fn assert_cpp_agrees(self) -> Vec<Json> {
        self.write_cpp();
        let lines = self.questions.iter().zip(&self.expected).map(|(question, (subject, _))| {
            let layout = &subject.layout;
            format!("{}\n", json!([subject.module, layout.name(), layout.net_version(), question]))
        });
        fs::write(self.folder.join("questions"), lines.collect::<String>()).unwrap();
        let run = |command: &mut Command| {
            let output = command.current_dir(&self.folder).output().unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "in {}:\n{errors:.6000}", self.folder.display());
            String::from_utf8(output.stdout).unwrap()
        };
        run(Command::new("clang++").args(FLAGS.split(' ')).arg("-fsyntax-only"));
        let sanitisers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
        run(Command::new("g++").args(FLAGS.split(' ')).args(sanitisers).args(["-o", "main"]));
        let questions = fs::File::open(self.folder.join("questions")).unwrap();
        let replies = run(Command::new(self.folder.join("main")).stdin(questions));
        self.assert_same(&replies)
    }

    /// Every schema goes into one translation unit, each in a namespace of its own.
    fn write_cpp(&self) {
        let modules: BTreeSet<&str> = self.expected.iter().map(|(s, _)| &*s.module).collect();
        let mut includes = "#define POSEWIRE_NO_MAIN\n".to_owned();
        let mut table = String::new();
        for module in modules {
            let path = self.folder.join(module);
            let text = fs::read_to_string(path.with_extension("wire")).unwrap();
            let schema = Schema::standard().with_files(&[(module, &text)]).unwrap();
            let signatures: Vec<String> = schema.own_signatures().collect();
            let names: Vec<&str> = signatures.iter().filter_map(|s| s.split('(').next()).collect();
            let code = schema.generate_cpp_adapter(&names, module).unwrap();
            fs::write(path.with_extension("hpp"), code).unwrap();
            includes += &format!("#include \"{module}.hpp\"\n");
            table += &format!("{{{module:?}, {module}::adapted_types()}},\n");
        }
        let driver = include_str!("driver.cpp");
        let main = format!("{includes}{driver}\nint main() {{ answer_all({{\n{table}}}); }}\n");
        fs::write(self.folder.join("main.cpp"), main).unwrap();
    }
}
