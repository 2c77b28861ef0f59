//! Bits from a hex or binary dump, and the network version to read them with.

use std::path::{Path, PathBuf};

use clap::Args;
use posewire::{Bits, NetVersion};
use posewire_input::{hex, json};
use posewire_spec::{Decoded, Fault, Layout, Stream};

use crate::failure::{Failure, Result, note};
use crate::input::{Contents, Source};
use crate::{capture, options};

/// What `decode` and `explain` read, and how.
#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// A capture (pcap or pcapng, perhaps compressed or in several files), a hex dump, a log or raw bytes [default: standard input]
    pub file: Vec<PathBuf>,

    /// The bytes themselves, in hex; `HEX/84` gives the length in bits too
    #[arg(long, conflicts_with_all = ["file", "binary"])]
    pub hex: Option<String>,

    /// Take the input as raw bytes, even if it looks like text
    #[arg(long)]
    pub binary: bool,

    /// The input is UDP payloads in hex, one a line, perhaps after `<` (from the server) or `>`
    #[arg(long, conflicts_with = "binary")]
    pub datagrams: bool,

    #[command(flatten)]
    pub ty: options::Type,

    #[command(flatten)]
    pub version: options::Version,

    /// Start this many bits into the input
    #[arg(long, value_name = "N")]
    pub offset: Option<usize>,

    /// The value's exact length in bits [default: all, of which up to 7 may be padding]
    #[arg(long, value_name = "N")]
    pub bits: Option<usize>,

    /// Fail on forms that the engine reads but never writes, and on any packet that cannot be read
    #[arg(long)]
    pub strict: bool,

    #[command(flatten)]
    pub capture: capture::Options,
}

/// The bits of one value.
pub struct Dump {
    bytes: Vec<u8>,
    start: usize,
    len: Option<usize>,
}

impl Dump {
    pub fn stream(&self) -> Result<Stream<'_>> {
        Stream::new(&self.bytes, self.start, self.len).ok_or_else(|| {
            let have = self.bytes.len() * 8;
            let need = self.start.saturating_add(self.len.unwrap_or(0));
            Failure::wrong(format!(
                "the input has {have} bits, but the offset and length reach to {need}"
            ))
        })
    }

    pub fn bits(&self) -> Option<Bits<'_>> {
        let rest = Bits::from(&self.bytes[..]).skip(self.start)?;
        rest.take(self.len.unwrap_or(rest.len()))
    }

    fn first_bytes(&self, count: usize) -> Vec<u8> {
        self.bits().map_or(Vec::new(), |bits| bits.bytes().take(count).collect())
    }
}

impl Options {
    /// The input, and whether it is a capture rather than a dump.
    pub fn source(&self) -> Result<(Source, bool)> {
        let mut source = match &self.hex {
            Some(hex) => Source::of_text("--hex", hex),
            None => Source::open_all(&self.file)?,
        };
        let is_capture = self.datagrams || !self.binary && capture::is_capture(&mut source)?;
        if is_capture && self.offset.or(self.bits).is_some() {
            return Err(Failure::cannot_run(
                "--offset and --bits are for a single value, and this is a capture",
            ));
        }
        let ending = Path::new(&source.name).extension().map(|ending| ending.to_ascii_lowercase());
        if !is_capture
            && !self.binary
            && ending.is_some_and(|ending| ending == "pcap" || ending == "pcapng")
        {
            return Err(Failure::wrong(format!(
                "{}: {}",
                source.name,
                posewire_capture::Error::NotACapture
            )));
        }
        Ok((source, is_capture))
    }

    /// One dump, or one for each line of a log.
    pub fn dumps(&self, contents: Contents) -> Result<Vec<Dump>> {
        if contents.bytes.is_empty() && self.hex.is_none() && self.bits.is_none() {
            return Err(contents.wrong("it is empty"));
        }
        let start = self.offset.unwrap_or(0);
        let dump = |bytes, stated: Option<usize>| Dump {
            bytes,
            start,
            len: self.bits.or(stated.map(|n| n.saturating_sub(start))),
        };
        if self.hex.is_none() && (self.binary || !posewire_input::is_text(&contents.bytes)) {
            return Ok(vec![dump(contents.bytes, None)]);
        }
        let text = contents.text()?;
        let text = encoded_records(&text).map_or(text, Into::into);
        let parsed = hex::parse_all(&text).map_err(|error| contents.wrong(error))?;
        Ok(parsed.into_iter().map(|parsed| dump(parsed.bytes, parsed.bits)).collect())
    }

    /// Reads one value. With `--strict`, a form that no writer sends is a fault.
    pub fn read(&self, layout: &Layout, stream: Stream<'_>) -> Result<Decoded, Fault> {
        let decoded = layout.read(stream)?;
        decoded.noncanonical.clone().filter(|_| self.strict).map_or(Ok(decoded), Err)
    }

    /// What to try next, for bits that cannot be read.
    pub fn advice(&self, layout: &Layout, dump: &Dump) -> String {
        /// An Ethernet header's last field and an IPv4 header's first, and that header's word for UDP.
        const UDP_FRAME: [(usize, u8); 4] = [(12, 0x08), (13, 0), (14, 0x45), (23, 17)];
        let bytes = dump.first_bytes(24);
        let fits =
            |layout: &Layout| dump.stream().is_ok_and(|bits| self.read(layout, bits).is_ok());
        let mut others = layout.distinct_versions().into_iter().map(|version| layout.at(version));
        let explain = "`posewire explain` shows the fields before it";
        if UDP_FRAME.iter().all(|(at, byte)| bytes.get(*at) == Some(byte)) {
            "this is a whole Ethernet frame: save the packet as a capture file, and decode that"
                .into()
        } else if let Some(fitting) = others.find(fits) {
            format!("the bits fit {}; {explain}", describe(&fitting))
        } else if self.ty.name.is_none() && layout.is_standard() && bytes.len() >= 12 {
            format!("if this is a whole UDP payload, add --datagrams; {explain}")
        } else {
            explain.into()
        }
    }

    /// The layout at the version that was given or, failing that, at one that the dumps allow.
    pub fn layout(&self, dumps: &[Dump]) -> Result<Layout> {
        let layout = self
            .ty
            .layout(&self.ty.schema()?, self.version.given().unwrap_or(NetVersion::UE5_7))?;
        let layout = if self.capture.show_private { layout.showing_private() } else { layout };
        let versions = layout.distinct_versions();
        if self.version.given().is_some() || versions.len() == 1 {
            return Ok(layout);
        }
        let streams: Vec<Stream<'_>> = dumps.iter().map(Dump::stream).collect::<Result<_>>()?;
        let mut trials: Vec<Trial> =
            versions.into_iter().map(|v| Trial::new(self, layout.at(v), &streams)).collect();
        let best = trials.iter().map(Trial::progress).max().unwrap_or_default();
        trials.retain(|trial| trial.progress() == best);
        let names: Vec<String> = trials.iter().map(|trial| describe(&trial.layout)).collect();
        let Some(first) = trials.first() else { return Ok(layout) };
        if trials.iter().any(|trial| trial.values != first.values) {
            let readings = trials
                .iter()
                .zip(&names)
                .map(|(trial, name)| format!("\n  as {name}: {}", trial.summary(&trials)));
            return Err(Failure::wrong(format!(
                "the bits read differently in different engines; say which with --engine or --net-version{}",
                readings.collect::<String>()
            )));
        }
        match first.values.iter().any(Option::is_some) {
            true => note(format!("no --engine given; the bits fit {}", names.join(" and "))),
            false => note(format!(
                "no --engine given, and the bits fit none; reading them as {}, which gets furthest",
                names[0]
            )),
        }
        Ok(first.layout.clone())
    }
}

/// What one network version makes of the dumps.
struct Trial {
    layout: Layout,
    /// In JSON, for each dump that it can read.
    values: Vec<Option<String>>,
    first_fault: usize,
}

impl Trial {
    fn new(options: &Options, layout: Layout, streams: &[Stream<'_>]) -> Self {
        let results: Vec<_> = streams.iter().map(|stream| options.read(&layout, *stream)).collect();
        let first_fault = results
            .iter()
            .find_map(|result| result.as_ref().err())
            .map_or(0, |fault| fault.bit_offset);
        let values =
            results.into_iter().map(|result| Some(layout.show(&result.ok()?.value).to_string()));
        Self { values: values.collect(), first_fault, layout }
    }

    /// How many dumps it reads or, if none, how far it gets.
    fn progress(&self) -> (usize, usize) {
        let read = self.values.iter().flatten().count();
        (read, if read == 0 { self.first_fault } else { 0 })
    }

    /// Its value for the first dump on which the trials differ.
    fn summary(&self, all: &[Self]) -> String {
        const SHOWN_CHARS: usize = 120;
        let differs =
            |index: &usize| all.iter().any(|other| other.values[*index] != self.values[*index]);
        let value =
            (0..self.values.len()).find(differs).and_then(|index| self.values[index].as_deref());
        let value = value.unwrap_or("an error");
        value
            .char_indices()
            .nth(SHOWN_CHARS)
            .map_or(value.to_owned(), |(end, _)| format!("{}...", &value[..end]))
    }
}

/// The lowest version of a group, in terms that a user knows.
fn describe(layout: &Layout) -> String {
    let version = layout.net_version();
    match NetVersion::RELEASES.iter().find(|(_, known)| known.0 >= version) {
        _ if version == 0 => "UE 4".to_owned(),
        Some((release, _)) => format!("UE {release} or later (network version {version})"),
        None => format!("network version {version}"),
    }
}

/// What `encode` printed as JSON or CSV, as the lines that `encode` prints otherwise.
fn encoded_records(text: &str) -> Option<String> {
    if let Some(rows) = text.strip_prefix("type,bits,hex\n") {
        let line = |row: &str| {
            let mut cells = row.rsplit(',').map(|cell| cell.trim_matches(['"', '=', '\'']));
            Some(format!("bits={1} hex={0}\n", cells.next()?, cells.next()?))
        };
        return rows.lines().map(line).collect();
    }
    let records = json::values(text).ok().filter(|records| !records.is_empty())?;
    let line = |record: &json::Located| {
        Some(format!("bits={} hex={}\n", record.value.get("bits")?, record.value["hex"].as_str()?))
    };
    records.iter().map(line).collect()
}
