//! A short way to write down a graph vector.

use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

use posewire_conformance::operations::play::graph::decide;
use posewire_conformance::operations::types::merged;

/// Starts with one list, a class `A` that is routed to it, and in frame 1 a connection with no limit on
/// its rate and a viewer at the origin. Frame 0 is left empty, since what happens in it is a ruling.
#[derive(Clone)]
pub(super) struct Script {
    id: String,
    clauses: Vec<&'static str>,
    why: &'static str,
    setup: Json,
    frames: Vec<Vec<Json>>,
    report: Vec<String>,
    now: usize,
    actors: u32,
}

/// The clauses are the main one, and then every ruling that the answer rests on.
pub(super) fn script(id: &str, clauses: &'static str, why: &'static str) -> Script {
    let setup = json!({ "settings": {}, "nodes": [{ "name": "n", "kind": "list" }], "classes": [{ "name": "A", "route": ["n"], "settings": {} }] });
    let id = format!("graph/{id}");
    let clauses = clauses.split(' ').collect();
    let script = Script {
        id,
        clauses,
        why,
        setup,
        frames: vec![Vec::new(); 2],
        report: Vec::new(),
        now: 1,
        actors: 0,
    };
    script.connect(0, [0, 0, 0])
}

impl Script {
    pub fn settings(mut self, settings: Json) -> Self {
        self.setup["settings"] = settings;
        self
    }

    /// Replaces the list.
    pub fn node(mut self, kind: &str, settings: Json) -> Self {
        self.setup["nodes"][0] = merged(json!({ "name": "n", "kind": kind }), settings);
        self
    }

    /// Sets the settings of `A`.
    pub fn each(mut self, settings: Json) -> Self {
        self.setup["classes"][0]["settings"] = settings;
        self
    }

    /// Adds to the setup's `nodes` or `classes`.
    pub fn declare(mut self, list: &str, entry: Json) -> Self {
        self.setup[list].as_array_mut().expect("a list").push(entry);
        self
    }

    /// Changes connection 0 from the start.
    pub fn client(mut self, settings: Json) -> Self {
        self.frames[1][0] = merged(self.frames[1][0].take(), settings);
        self
    }

    pub fn starting_in_frame_zero(mut self) -> Self {
        self.frames.remove(0);
        self.at(0)
    }

    /// What follows happens just before this frame.
    pub fn at(mut self, frame: usize) -> Self {
        self.frames.resize(self.frames.len().max(frame + 1), Vec::new());
        self.now = frame;
        self
    }

    pub fn op(mut self, op: &str, more: Json) -> Self {
        self.frames[self.now].push(merged(json!({ "op": op }), more));
        self
    }

    pub fn to(self, actor: u32, op: &str) -> Self {
        self.op(op, json!({ "actor": actor }))
    }

    pub fn move_to(self, actor: u32, location: [i32; 3]) -> Self {
        self.op("move", json!({ "actor": actor, "location": location }))
    }

    pub fn depends(self, dependent: u32, parent: u32) -> Self {
        self.op("add_dependent", json!({ "actor": parent, "dependent": dependent }))
    }

    pub fn connect(self, connection: u32, location: [i32; 3]) -> Self {
        self.op("connect", json!({ "connection": connection, "bytes_per_second": 0 }))
            .op("view", json!({ "connection": connection, "viewers": [{ "location": location }] }))
    }

    pub fn viewers(self, viewers: Json) -> Self {
        self.op("view", json!({ "connection": 0, "viewers": viewers }))
    }

    pub fn view(self, location: [i32; 3]) -> Self {
        self.viewers(json!([{ "location": location }]))
    }

    /// The next actor, of class `A` unless `more` says otherwise.
    pub fn spawn(mut self, location: [i32; 3], more: Json) -> Self {
        let spawn = json!({ "actor": self.actors, "class": "A", "location": location });
        self.actors += 1;
        self.op("spawn", merged(spawn, more))
    }

    /// One actor at each of these places on the x axis.
    pub fn along(self, places: &[i32], more: Json) -> Self {
        places.iter().fold(self, |script, &x| script.spawn([x, 0, 0], more.clone()))
    }

    pub fn actors(self, places: &[i32]) -> Self {
        self.along(places, json!({}))
    }

    pub fn around(self, places: &[[i32; 3]]) -> Self {
        places.iter().fold(self, |script, &place| script.spawn(place, json!({})))
    }

    /// The only actors, in as few bytes as will do.
    pub fn crowd(self, count: u32) -> Self {
        let spawn = |script: Self, id| script.op("spawn", json!({ "actor": id, "class": "A" }));
        (0..count).fold(self, spawn)
    }

    /// Replaces the whole request.
    pub fn asking(self, mut request: Json) -> Self {
        let frames = serde_json::from_value(request["frames"].take()).expect("frames");
        let report = serde_json::from_value(request["report"].take()).expect("names");
        Self { setup: request["setup"].take(), frames, report, ..self }
    }

    /// One actor on the x axis, with settings of its own.
    pub fn actor(self, x: i32, settings: Json) -> Self {
        self.spawn([x, 0, 0], json!({ "settings": settings }))
    }

    /// Asks for these reports, of the frames up to this one.
    pub fn until(mut self, frame: usize, report: &'static str) -> Self {
        self.report = report.split(' ').map(str::to_owned).collect();
        self.at(frame)
    }

    pub fn finish(self) -> Vector {
        let input = json!({ "setup": self.setup, "frames": self.frames, "report": self.report });
        let output = decide(&input).expect(&self.id);
        for key in &self.report {
            let mut frames = output[key].as_array().into_iter().flatten();
            assert!(frames.any(|rows| *rows != json!([])), "{} has nothing in {key}", self.id);
        }
        Vector::new(&self.id, &self.clauses, self.why, "graph", input, output)
    }
}
