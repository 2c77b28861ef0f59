//! Writes a draft as TOML, with comments.

use std::fmt::{Result, Write};

use super::cast::{Reach, Spawning};
use super::draft::{Class, Draft, bounds};
use super::sizes::Messages;

const WIDTH: usize = 112;
/// The grid has no more cells across than this, nor smaller ones than the usual.
const CELLS_ACROSS: f64 = 16.0;
const USUAL_CELL: f64 = 10_000.0;

/// To three significant digits or more, which is as well as any rate is known.
fn rough(number: f64) -> f64 {
    let scale = 10_f64.powf((2.0 - number.log10().floor()).clamp(0.0, 9.0));
    (number * scale).round() / scale
}

fn vector([x, y, z]: [f64; 3]) -> String {
    format!("[{x}, {y}, {z}]")
}

fn write_item(text: &mut String, item: &str) -> Result {
    let mut line = "# -".to_owned();
    for word in item.split_whitespace() {
        if line.len() + word.len() >= WIDTH {
            writeln!(text, "{}", std::mem::replace(&mut line, "#  ".to_owned()))?;
        }
        write!(line, " {word}")?;
    }
    writeln!(text, "{line}")
}

impl Draft<'_> {
    /// The comment at the top.
    pub fn write_preface(&self, text: &mut String, capture: &str, unknowns: &[String]) -> Result {
        let play = if self.clock.has_join { "play" } else { "steady play" };
        let clients = self.survey.clients.len();
        writeln!(text, "# Imported from {}:", posewire_input::printable(capture))?;
        let plural = if clients == 1 { "" } else { "s" };
        writeln!(
            text,
            "# {:.1} s of {play}, as {clients} client{plural} saw it.\n#",
            self.clock.duration()
        )?;
        const HEADING: &str = "bytes a second to a client";
        let width = self.classes.iter().map(|it| it.name.len()).fold(HEADING.len(), usize::max);
        writeln!(text, "# {HEADING:width$}   capture  scenario")?;
        for Class { name, sizes, played, .. } in &self.classes {
            writeln!(text, "# {name:width$}  {:8.1}  {played:8.1}", sizes.bytes_per_second)?;
        }
        writeln!(
            text,
            "# As in `posewire profile`, these have no packet or bunch headers, and no exports."
        )?;
        writeln!(text, "#\n# What the capture could not tell:")?;
        unknowns.iter().try_for_each(|item| write_item(text, item))
    }

    pub fn write_body(&self, text: &mut String) -> Result {
        let clock = self.clock;
        writeln!(text, "format = 1\nframes = {}", clock.frames)?;
        writeln!(
            text,
            "warm_up = {} # Clients are sent the world in these frames, which are not counted.",
            clock.warm_up
        )?;
        writeln!(
            text,
            "recorded_at = {} # The tick rate that these frames and the paths are for.",
            clock.tick_rate
        )?;
        writeln!(text, "\n[settings]\ntick_rate = {}", clock.tick_rate)?;
        self.write_sync(text)?;
        self.write_nodes(text)?;
        for class in &self.classes {
            self.write_class(text, class)?;
            self.write_actors(text, class)?;
        }
        self.write_connections(text)?;
        self.write_paths(text)
    }

    fn write_sync(&self, text: &mut String) -> Result {
        let messages = &self.survey.messages;
        writeln!(text, "\n[sync] # For `posewire simulate`.")?;
        let Some(class) = self.classes.iter().find(|class| class.sizes.messages.is_some()) else {
            return writeln!(
                text,
                "message = \"none\" # The capture has none. Try \"sync\" or \"compact\"."
            );
        };
        writeln!(text, "message = \"{}\"", if messages.is_compact { "compact" } else { "sync" })?;
        if let Some(gap) = messages.gaps.usual() {
            writeln!(
                text,
                "interval = {}",
                (gap * f64::from(self.clock.tick_rate)).round().max(1.0)
            )?;
        }
        match messages.class {
            Some(_) => writeln!(text, "class = \"{}\"", class.name),
            None => Ok(()),
        }
    }

    fn write_nodes(&self, text: &mut String) -> Result {
        writeln!(text, "\n[nodes.everyone]\nkind = \"list\"")?;
        if self.classes.iter().any(|class| class.cast.reach == Reach::Near) {
            let [[x, y, _], _] = self.bounds();
            writeln!(text, "\n[nodes.world]\nkind = \"grid\"")?;
            writeln!(
                text,
                "cell_size = {}",
                (self.across() / CELLS_ACROSS).round().max(USUAL_CELL)
            )?;
            writeln!(text, "bias = [{x}, {y}]")?;
            writeln!(
                text,
                "moving.buckets = 1 # The rates of change are already those that got through."
            )?;
            writeln!(text, "dormancy.trickle = false")?;
        }
        Ok(())
    }

    fn write_class(&self, text: &mut String, class: &Class<'_>) -> Result {
        let Class { name, cast, sizes, .. } = class;
        if cast.class.is_none() {
            return writeln!(
                text,
                "\n[classes.{name}] # No route: only the sync messages show these."
            );
        }
        writeln!(text, "\n[classes.{name}] # A client had {:.1} at a time.", cast.held)?;
        writeln!(
            text,
            "route = \"{}\"",
            if cast.reach == Reach::Near { "world" } else { "everyone" }
        )?;
        if let Some(distance) = class.cull_distance {
            writeln!(text, "cull_distance = {distance} # Fitted.")?;
        }
        writeln!(text, "bits = {}\nopening_bits = {}", sizes.bits, sizes.opening_bits)?;
        writeln!(text, "change_rate = {}", rough(sizes.change_rate))?;
        if sizes.is_dormant {
            writeln!(text, "dormancy = \"dormant\"")?;
        }
        if cast.owners_skipped > 0 {
            writeln!(text, "skip_owner = true")?;
        }
        Ok(())
    }

    fn write_actors(&self, text: &mut String, class: &Class<'_>) -> Result {
        let Class { name, cast, .. } = class;
        let count = cast.members.len();
        writeln!(text, "\n[actors.{name}]\nclass = \"{name}\"")?;
        if let Some(Spawning { rate, lifetime }) = cast.spawning {
            writeln!(
                text,
                "frame = {}\nspawn_rate = {} # {count} in all.",
                cast.members[0].first,
                rough(rate)
            )?;
            writeln!(
                text,
                "lifetime = {}",
                rough(f64::from(lifetime) / f64::from(self.clock.tick_rate))
            )?;
            if let Some([from, to]) = bounds(cast.members.iter()) {
                writeln!(text, "scatter = {{ from = {}, to = {} }}", vector(from), vector(to))?;
            }
        } else if class.paths.is_some() {
            writeln!(
                text,
                "paths = \"{name}\" # {count} in all.\nrecorded_until = {}",
                self.clock.frames - 1
            )?;
        } else {
            writeln!(text, "count = {count}")?;
        }
        if let Some(Messages { bits, rate }) = class.sizes.messages {
            writeln!(
                text,
                "\n[actors.{}] # `posewire simulate` encodes real ones in their place.",
                self.messages_name
            )?;
            writeln!(
                text,
                "class = \"{name}\"\ngraph_only = true\nbits = {bits}\nopening_bits = 0"
            )?;
            writeln!(text, "change_rate = {}", rough(rate))?;
        }
        Ok(())
    }

    fn write_connections(&self, text: &mut String) -> Result {
        writeln!(text, "\n[connections.client]")?;
        match self.classes.iter().find(|class| class.is_pawn) {
            Some(class) => writeln!(text, "pawn = \"{}\"", class.name)?,
            None => {
                let members = self.classes.iter().flat_map(|class| &class.cast.members);
                let [least, most] = bounds(members).unwrap_or_default();
                let middle = [0, 1, 2].map(|axis| ((least[axis] + most[axis]) / 2.0).round() + 0.0);
                writeln!(text, "location = {}", vector(middle))?;
            }
        }
        writeln!(text, "count = {}", self.connections)?;
        writeln!(
            text,
            "bytes_per_second = 0 # Unlimited. The engine's usual MaxClientRate is 100000."
        )
    }

    fn write_paths(&self, text: &mut String) -> Result {
        if self.classes.iter().any(|class| class.paths.is_some()) {
            writeln!(text, "\n[paths] # As in the capture, to within {} cm.", self.tolerance)?;
        }
        for class in &self.classes {
            if let Some(table) = &class.paths {
                writeln!(text, "{} = '''\n{table}'''", class.name)?;
            }
        }
        Ok(())
    }
}
