//! `decode`'s filters, applied to bits.

use std::net::SocketAddr;
use std::time::Duration;

use clap::{Arg, Args, ValueEnum};
use posewire_capture::profile;

use crate::capture::Filter;
use crate::failure::{Failure, Result};

/// A profile always has what the first three add, and refuses the last.
const NOT_SHOWN: [&str; 4] = ["all", "events", "undelivered", "uid"];

#[derive(Args, Clone)]
#[command(mut_args = hide_if_idle)]
pub struct Selection {
    #[command(flatten)]
    filter: Filter,

    /// Only the join burst, or only steady play
    #[arg(long, value_enum)]
    phase: Option<Phase>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Phase {
    Join,
    Steady,
}

fn hide_if_idle(flag: Arg) -> Arg {
    if NOT_SHOWN.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

impl Selection {
    /// The flags that choose rows. Those that choose clients or times leave the rates comparable.
    pub fn row_flags(&self) -> String {
        let phase = self.phase.and_then(|phase| phase.to_possible_value());
        let mut flags = self.filter.row_flags();
        flags.extend(phase.map(|phase| format!("--phase {}", phase.get_name())));
        flags.join(" ")
    }

    pub fn check(&self) -> Result {
        if self.filter.has_uids() {
            return Err(Failure::cannot_run(
                "--uid: a sync message is counted whole; choose it with --name Sync",
            ));
        }
        Ok(())
    }
}

impl profile::Selection for Selection {
    fn has_client(&self, client: SocketAddr) -> bool {
        self.filter.has_client(client)
    }

    fn has_time(&self, time: Option<Duration>, since_start: Option<Duration>) -> bool {
        self.filter.has_time(time, since_start)
    }

    fn has_phase(&self, phase: profile::Phase) -> bool {
        self.phase.is_none_or(|wanted| match wanted {
            Phase::Join => phase == profile::Phase::Join,
            Phase::Steady => phase == profile::Phase::Steady,
        })
    }

    fn has_actor(&self, actor: Option<u64>) -> bool {
        self.filter.has_actor(actor)
    }

    fn has_class(&self, names: &[Option<&str>]) -> bool {
        self.filter.has_class(names)
    }

    fn has_name(&self, name: Option<&str>) -> bool {
        self.filter.has_name(name)
    }
}
