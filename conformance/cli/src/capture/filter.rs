//! Which of a capture's records are wanted.

use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use clap::Args;
use posewire_capture::render::{Entry, Subject, is_class};
use posewire_capture::{Event, Record};

/// A time this large is since 1970, and not since the capture began.
const EPOCH_FROM: f64 = 1e9;

#[derive(Args, Clone)]
#[command(next_help_heading = "To choose among a capture's records")]
pub struct Filter {
    /// Also show every property, call, array change, opening, closing and control message
    #[arg(long)]
    all: bool,

    /// Only actors or subobjects of this class, or subobjects of this name
    #[arg(long, value_delimiter = ',')]
    class: Vec<String>,

    /// Only the property, struct, call or message of this name; implies --all
    #[arg(long = "name", value_name = "NAME", value_delimiter = ',')]
    names: Vec<String>,

    /// Only this client: its address, its port, or both
    #[arg(long, short = 'c', value_name = "CLIENT", value_delimiter = ',')]
    connection: Vec<Client>,

    /// Only the actor with this network id
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    actor: Vec<u64>,

    /// Only this player, from sync messages
    #[arg(long, value_delimiter = ',')]
    uid: Vec<u64>,

    /// Only from this time on, in seconds since the first datagram (or since 1970)
    #[arg(long, value_name = "SECONDS")]
    from: Option<f64>,

    /// Only up to this time
    #[arg(long, value_name = "SECONDS")]
    to: Option<f64>,

    /// Also show what explains a gap: empty and lost messages, absent players, opening and closing
    #[arg(long)]
    events: bool,

    /// Also show what the server sent and the client says never arrived
    #[arg(long)]
    pub undelivered: bool,
}

impl Filter {
    pub fn is_in_use(&self) -> bool {
        let lists = self.connection.len() + self.actor.len() + self.uid.len() + self.class.len();
        lists > 0
            || self.from.or(self.to).is_some()
            || self.events
            || self.undelivered
            || self.wants_all()
    }

    pub fn wants_all(&self) -> bool {
        self.all || !self.names.is_empty()
    }

    /// Says whether a record is wanted, having dropped the players in it who are not.
    pub fn keeps(
        &self,
        record: &mut Record,
        type_name: Option<&str>,
        start: Option<Duration>,
    ) -> bool {
        if let Event::Sync { players, .. } = &mut record.event
            && !self.uid.is_empty()
        {
            players.retain(|player| self.uid.contains(&player.uid));
            if players.is_empty() {
                return false;
            }
        }
        let since_start = record.steady_time.zip(start).map(|(it, start)| it.saturating_sub(start));
        let entry = Entry::of(record);
        self.wants(&entry, type_name)
            && self.is_about_a_wanted_actor(record)
            && self.has_client(record.connection)
            && self.has_name(record.name.as_deref().or(entry.wire_type))
            && self.has_time(record.time, since_start)
    }

    fn wants(&self, entry: &Entry<'_>, type_name: Option<&str>) -> bool {
        let own_type = entry.wire_type.or(self.wants_all().then(|| entry.kind()));
        let types = type_name.zip(own_type);
        let is_about_a_wanted_player = match entry.subject {
            Subject::Connection | Subject::Players => true,
            Subject::Player(uid) => self.uid.is_empty() || self.uid.contains(&uid),
            Subject::Actor => self.uid.is_empty(),
        };
        (self.events || self.wants_all() || entry.has_value())
            && types.is_none_or(|(wanted, own)| bare_name(wanted) == bare_name(own))
            && is_about_a_wanted_player
    }

    fn is_about_a_wanted_actor(&self, record: &Record) -> bool {
        let (name, class) = record.subobject.as_ref().map(|it| (&it.name, &it.class)).unzip();
        let names = [Some(&record.class), name, class].map(|name| name?.as_deref());
        // Missing packets, which have no channel, may have held anything.
        record.channel.is_none() || self.has_actor(record.actor) && self.has_class(&names)
    }

    /// The flags that choose among actors and their members, in one order whatever the user's.
    pub fn row_flags(&self) -> Vec<String> {
        let actors = self.actor.iter().map(|id| format!("--actor {id}"));
        let classes = self.class.iter().map(|class| format!("--class {class}"));
        let names = self.names.iter().map(|name| format!("--name {name}"));
        let flags: BTreeSet<String> = actors.chain(classes).chain(names).collect();
        flags.into_iter().collect()
    }

    pub fn has_uids(&self) -> bool {
        !self.uid.is_empty()
    }

    pub fn has_client(&self, client: SocketAddr) -> bool {
        self.connection.is_empty() || self.connection.iter().any(|it| it.is(client))
    }

    pub fn has_actor(&self, actor: Option<u64>) -> bool {
        self.actor.is_empty() || actor.is_some_and(|id| self.actor.contains(&id))
    }

    /// Takes all that an object is known by.
    pub fn has_class(&self, names: &[Option<&str>]) -> bool {
        let is_wanted = |&name: &Option<&str>| self.class.iter().any(|it| is_class(it, name));
        self.class.is_empty() || names.iter().any(is_wanted)
    }

    /// A name is wanted whole, or by any of the parts between its dots.
    pub fn has_name(&self, name: Option<&str>) -> bool {
        let dotted = |name: &str| format!(".{}.", name.to_lowercase());
        let is_in = |name: &str| self.names.iter().any(|it| dotted(name).contains(&dotted(it)));
        self.names.is_empty() || name.is_some_and(is_in)
    }

    /// Takes a time since 1970, and the same since the capture began.
    pub fn has_time(&self, time: Option<Duration>, since_start: Option<Duration>) -> bool {
        let time =
            |bound: f64| Some(if bound < EPOCH_FROM { since_start } else { time }?.as_secs_f64());
        self.from.is_none_or(|from| time(from).is_some_and(|time| time >= from))
            && self.to.is_none_or(|to| time(to).is_some_and(|time| time <= to))
    }
}

/// A type's name without its arguments.
pub fn bare_name(type_name: &str) -> &str {
    type_name.split_once('(').map_or(type_name, |(name, _)| name)
}

/// A client's address, its port, or both.
#[derive(Clone, Copy)]
pub struct Client(Option<IpAddr>, Option<u16>);

impl Client {
    pub fn is(self, address: SocketAddr) -> bool {
        self.0.is_none_or(|ip| ip == address.ip())
            && self.1.is_none_or(|port| port == address.port())
    }
}

impl std::str::FromStr for Client {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(address) = text.parse::<SocketAddr>() {
            return Ok(Self(Some(address.ip()), Some(address.port())));
        }
        match (text.parse().ok(), text.trim_start_matches(':').parse().ok()) {
            (None, None) => Err("write it as 10.0.0.2:50000, 10.0.0.2 or 50000"),
            (ip, port) => Ok(Self(ip, port)),
        }
    }
}
