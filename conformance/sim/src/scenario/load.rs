//! What a run asks of one client's link, against its budget, and the rate that each class achieves.

use posewire_model::graph::ConnectionId;

use super::Scenario;
use super::tally::{Counts, Tally, Turns};
use crate::words::{percent, some_of};

/// A run's totals, as rates for one client.
#[derive(Clone, Debug)]
pub struct Load {
    /// Of the average client.
    pub mean: ClientLoad,
    /// Of each, with its name, in order of id.
    pub clients: Vec<(String, ClientLoad)>,
    /// In the order of the setup's classes.
    pub classes: Vec<ClassLoad>,
    /// The sends in a client's turn that were left when a node's own budget ran out.
    left_by_nodes: Option<f64>,
}

/// What a client was sent, while it had a viewer.
#[derive(Clone, Copy, Debug)]
pub struct ClientLoad {
    /// Of every actor, with no packet or bunch headers.
    pub bytes_per_second: f64,
    /// In the same unit, unless it was ever unlimited.
    pub budget: Option<f64>,
    /// The share of frames in which some actor starved.
    pub saturated: f64,
}

/// What the average client got of one class. A rate is for one actor, while the client needed it:
/// it had a channel, or starved for want of one.
#[derive(Clone, Debug)]
pub struct ClassLoad {
    /// The class.
    pub name: String,
    /// Of all its actors together.
    pub bytes_per_second: f64,
    /// How many of them a client needed at a time.
    pub actors: f64,
    /// The turns a second that its period allows.
    pub allowed_hz: Option<f64>,
    /// The turns a second that it got.
    pub hz: Option<f64>,
    /// The sends a second that carried any bits, with those on the fast path.
    pub data_hz: Option<f64>,
    /// The share of its tries in which the budget had run out.
    pub starved: f64,
    /// Whether a client ever had no channel left for one.
    pub is_refused: bool,
    /// The longest that a starved one then waited, in seconds.
    pub longest_wait: f64,
}

fn ratio(part: f64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part / whole as f64)
}

impl ClientLoad {
    fn new(counts: &Counts, turns: &Turns, tick_rate: f64) -> Self {
        Self {
            bytes_per_second: ratio(counts.bits as f64 / 8.0 * tick_rate, turns.all).unwrap_or(0.0),
            budget: ratio(turns.budgets as f64, turns.all).filter(|_| turns.unlimited == 0),
            saturated: ratio(turns.saturated as f64, turns.all).unwrap_or(0.0),
        }
    }

    /// The load over the budget.
    pub fn share_of_budget(&self) -> Option<f64> {
        self.budget.map(|budget| self.bytes_per_second / budget)
    }

    fn against_budget(&self) -> String {
        match self.budget.zip(self.share_of_budget()) {
            Some((budget, share)) => {
                format!("{:.0}% of its budget of {} kB/s", share * 100.0, budget.round() / 1e3)
            }
            None => "with no limit".to_owned(),
        }
    }
}

impl ClassLoad {
    fn new(name: &str, counts: &Counts, turns: u64, tick_rate: f64) -> Self {
        let rate = |count: f64| ratio(count * tick_rate, counts.needed);
        Self {
            name: name.to_owned(),
            bytes_per_second: ratio(counts.bits as f64 / 8.0 * tick_rate, turns).unwrap_or(0.0),
            actors: ratio(counts.needed as f64, turns).unwrap_or(0.0),
            allowed_hz: rate(counts.allowed),
            hz: rate(counts.sends as f64),
            data_hz: rate((counts.sends + counts.fast_sends - counts.empty) as f64),
            starved: ratio(counts.starved as f64, counts.starved + counts.sends).unwrap_or(0.0),
            is_refused: counts.refused > 0,
            longest_wait: f64::from(counts.longest_wait) / tick_rate,
        }
    }
}

impl Load {
    /// From the totals of a run of the scenario.
    pub fn new(tally: &Tally, scenario: &Scenario) -> Self {
        let tick_rate = f64::from(scenario.setup().settings.tick_rate);
        let all = tally.turns.iter().fold(Turns::default(), Turns::plus);
        let client = |(id, (counts, turns))| {
            (scenario.connection_name(ConnectionId(id)), ClientLoad::new(counts, turns, tick_rate))
        };
        let classes = scenario.setup().classes.iter().zip(&tally.classes);
        Self {
            left_by_nodes: ratio(tally.work.left_by_nodes as f64, all.all)
                .filter(|&left| left > 0.0),
            mean: ClientLoad::new(&tally.total, &all, tick_rate),
            clients: (0..).zip(tally.connections.iter().zip(&tally.turns)).map(client).collect(),
            classes: classes
                .map(|(class, counts)| ClassLoad::new(&class.name, counts, all.all, tick_rate))
                .collect(),
        }
    }

    /// The classes that any client needed, the costliest first.
    pub fn active_classes(&self) -> Vec<&ClassLoad> {
        let mut classes: Vec<_> = self.classes.iter().filter(|class| class.actors > 0.0).collect();
        classes.sort_by(|a, b| b.bytes_per_second.total_cmp(&a.bytes_per_second));
        classes
    }

    /// The load against the budget, and what starved, a sentence each.
    pub fn headlines(&self) -> Vec<String> {
        let kilobytes = |load: &ClientLoad| format!("{:.2} kB/s", load.bytes_per_second / 1e3);
        let mut lines = vec![format!(
            "Load: {} a client, {}.",
            kilobytes(&self.mean),
            self.mean.against_budget()
        )];
        let clients = self.clients.iter();
        let busiest = clients.max_by(|a, b| a.1.bytes_per_second.total_cmp(&b.1.bytes_per_second));
        if let Some((name, load)) = busiest.filter(|it| kilobytes(&it.1) != kilobytes(&self.mean)) {
            lines.push(format!("Busiest: {name}, {}, {}.", kilobytes(load), load.against_budget()));
        }
        let shortages = [self.starvation(), self.other_shortages()].concat();
        lines.extend(shortages.is_empty().then(|| "Nothing starved.".to_owned()));
        lines.extend(shortages);
        lines
    }

    fn starvation(&self) -> Vec<String> {
        let mut starved: Vec<_> = self.classes.iter().filter(|class| class.starved > 0.0).collect();
        if starved.is_empty() {
            return Vec::new();
        }
        starved.sort_by(|a, b| b.starved.total_cmp(&a.starved));
        let share = |class: &&ClassLoad| format!("{} {}", class.name, percent(class.starved));
        vec![
            format!(
                "The budget ran out in {} of frames, on {} of {} clients.",
                percent(self.mean.saturated),
                self.clients.iter().filter(|(_, load)| load.saturated > 0.0).count(),
                self.clients.len()
            ),
            format!("Starved, as a share of tries: {}.", some_of(starved.iter().map(share))),
        ]
    }

    /// What keeps actors from a client whatever its budget is.
    fn other_shortages(&self) -> Vec<String> {
        let refused = self.classes.iter().filter(|class| class.is_refused);
        let refused = some_of(refused.map(|class| class.name.clone()));
        let channels =
            (!refused.is_empty()).then(|| format!("No channel was left for: {refused}."));
        let nodes = self.left_by_nodes.map(|left| {
            format!("A spatial frequency node's own budget ran out, and left {left:.1} sends in a client's turn.")
        });
        channels.into_iter().chain(nodes).collect()
    }

    /// The headings of [`rows`](Self::rows).
    pub const COLUMNS: [&str; 8] = [
        "a client's load",
        "kB/s",
        "actors",
        "Hz allowed",
        "Hz achieved",
        "Hz with data",
        "starved",
        "longest wait, s",
    ];

    /// A table of the active classes, for people.
    pub fn rows(&self) -> Vec<[String; 8]> {
        let row = |class: &ClassLoad| {
            let rate = |hz: Option<f64>| format!("{:.1}", hz.unwrap_or(0.0));
            [
                class.name.clone(),
                format!("{:.2}", class.bytes_per_second / 1e3),
                format!("{:.1}", class.actors),
                rate(class.allowed_hz),
                rate(class.hz),
                rate(class.data_hz),
                format!("{:.1}%", class.starved * 100.0),
                format!("{:.2}", class.longest_wait),
            ]
        };
        self.active_classes().into_iter().map(row).collect()
    }
}
