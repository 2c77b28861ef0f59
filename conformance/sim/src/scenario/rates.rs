//! The tick rate and the client rate that a game's ini files set.

use posewire_input::ini::{self, Entry};
use posewire_input::printable;
use posewire_model::limits::TICK_RATE;

use super::error::Error;
use super::fields::Fields;
use crate::limits::INI_FILES;

const DRIVERS_KEY: &str = "NetDriverDefinitions";
const TICK_KEY: &str = "NetServerMaxTickRate";
/// A client asks for the first, and the server holds it to the other two.
const RATE_KEYS: [(Holder, &str); 3] = [
    (Holder::Player, "ConfiguredInternetSpeed"),
    (Holder::Driver, "MaxInternetClientRate"),
    (Holder::Driver, "MaxClientRate"),
];
/// What the engine's own `BaseEngine.ini` gives each of them.
const STOCK_RATE: u32 = 100_000;
/// The stock driver. Another takes from it whatever its own section leaves out.
const IP_DRIVER: &str = "IpNetDriver";

/// The class whose section a key belongs in.
#[derive(Clone, Copy)]
enum Holder {
    Player,
    Driver,
}

/// What some ini files say of a dedicated server on the internet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rates {
    /// Frames a second.
    pub tick_rate: Option<Found>,
    /// Each connection's budget.
    pub bytes_per_second: Option<Found>,
    /// What was passed over.
    pub notes: Vec<String>,
}

/// A rate that an ini file sets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    /// Its value.
    pub number: u32,
    /// The words that say where it is from.
    pub origin: String,
}

/// One rate, as all the ini files together give it.
#[derive(Clone, Copy)]
pub(super) struct IniRate {
    pub number: Option<u32>,
    /// Whether a file of `--ini` sets it.
    pub is_from_flag: bool,
}

impl IniRate {
    /// The value that replaces a table's. `--set` outranks `--ini`, which outranks the scenario's own
    /// value, which outranks the files that it names.
    pub fn replacing(self, fields: &Fields<'_>, key: &str) -> Option<u32> {
        let outranks = !fields.has(key) || (self.is_from_flag && !fields.is_overridden(key));
        self.number.filter(|_| outranks)
    }
}

/// Each entry that matters, with the name of its file.
struct Config<'a>(Vec<(&'a str, Entry)>);

impl Rates {
    /// Reads files, each given as its name and its text. A later one overrides an earlier one.
    pub fn read(files: &[(String, String)]) -> Result<Self, Error> {
        if files.is_empty() {
            return Ok(Self::default());
        }
        let config = Config::read(files)?;
        let tick_rate = config.number(Holder::Driver, TICK_KEY, TICK_RATE)?;
        let rate = config.client_rate()?;
        let mut notes = config.misplaced();
        if tick_rate.is_none() && rate.is_none() {
            notes.push("the ini files set no tick rate and no client rate; a game has them in Config/DefaultEngine.ini".to_owned());
        }
        Ok(Self { tick_rate, bytes_per_second: rate, notes })
    }
}

/// The last word of `/Script/Engine.Player`.
fn class_of(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

fn is_read(entry: &Entry) -> bool {
    let mut keys = RATE_KEYS.map(|(_, key)| key).into_iter().chain([DRIVERS_KEY, TICK_KEY]);
    keys.any(|key| entry.key.eq_ignore_ascii_case(key))
}

impl<'a> Config<'a> {
    fn read(files: &'a [(String, String)]) -> Result<Self, Error> {
        if files.len() > INI_FILES {
            return Err(Error::new(format!("there are over the limit of {INI_FILES} ini files")));
        }
        let mut all = Vec::new();
        for (name, text) in files {
            let entries =
                ini::entries(text).map_err(|error| Error::new(format!("{name}: {error}")))?;
            all.extend(entries.into_iter().filter(is_read).map(|entry| (name.as_str(), entry)));
        }
        Ok(Self(all))
    }

    /// The classes whose sections are read for a key, the one that decides first.
    fn classes(&self, holder: Holder) -> Vec<&str> {
        let is_game_driver = |entry: &&Entry| {
            entry.key.eq_ignore_ascii_case(DRIVERS_KEY)
                && !entry.removes
                && entry.member("DefName") == Some("GameNetDriver")
        };
        let definition = self.0.iter().map(|(_, entry)| entry).rfind(is_game_driver);
        let driver = definition.and_then(|entry| entry.member("DriverClassName")).map(class_of);
        match holder {
            Holder::Player => vec!["Player"],
            Holder::Driver => driver.into_iter().chain([IP_DRIVER]).collect(),
        }
    }

    fn number(&self, holder: Holder, key: &str, most: u32) -> Result<Option<Found>, Error> {
        let last_in = |class: &str| {
            let is_it = |(_, entry): &&(&str, Entry)| {
                entry.key.eq_ignore_ascii_case(key)
                    && class_of(&entry.section).eq_ignore_ascii_case(class)
            };
            self.0.iter().rfind(is_it).filter(|(_, entry)| !entry.removes)
        };
        let Some((file, entry)) = self.classes(holder).into_iter().find_map(last_in) else {
            return Ok(None);
        };
        let line = entry.line;
        match entry.whole_number().map_err(|error| Error::new(format!("{file}: {error}")))? {
            number if (1..=most).contains(&number) => {
                Ok(Some(Found { number, origin: format!("{key} on line {line} of {file}") }))
            }
            _ => Err(Error::new(format!("{file}: line {line}: {key} must be from 1 to {most}"))),
        }
    }

    /// The least of the three, unless the files set none of them.
    fn client_rate(&self) -> Result<Option<Found>, Error> {
        let mut given = Vec::new();
        let mut stock = Vec::new();
        for (holder, key) in RATE_KEYS {
            match self.number(holder, key, u32::MAX)? {
                Some(found) => given.push(found),
                None => stock.push(key),
            }
        }
        Ok(match given.into_iter().min() {
            Some(least) if least.number > STOCK_RATE && !stock.is_empty() => {
                let keys = stock.join(" and ");
                let origin = format!("the engine's own {keys}, which the files do not raise");
                Some(Found { number: STOCK_RATE, origin })
            }
            least => least,
        })
    }

    /// A note for each key that also stands in a section that is not read.
    fn misplaced(&self) -> Vec<String> {
        let note = |(holder, key): (Holder, &str)| {
            let classes = self.classes(holder);
            let is_stray = |(_, entry): &&(&str, Entry)| {
                let class = class_of(&entry.section);
                entry.key.eq_ignore_ascii_case(key)
                    && !class.eq_ignore_ascii_case("DemoNetDriver")
                    && !classes.iter().any(|read| read.eq_ignore_ascii_case(class))
            };
            let (file, entry) = self.0.iter().find(is_stray)?;
            Some(format!(
                "{key} on line {} of {file} is not used, since it is not in the section of {}",
                entry.line,
                printable(classes[0])
            ))
        };
        [(Holder::Driver, TICK_KEY)].into_iter().chain(RATE_KEYS).filter_map(note).collect()
    }
}
