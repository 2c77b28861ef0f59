//! Options that several commands share.

use std::path::PathBuf;

use clap::Args;
use posewire::NetVersion;
use posewire_spec::{Layout, Schema};

use crate::failure::{Failure, Result};
use crate::input::Contents;
use crate::limits::NET_VERSION;

/// Which engine wrote the bits.
#[derive(Args)]
pub struct Version {
    /// The engine's release, such as 4.27 or 5.4
    #[arg(long, value_name = "RELEASE", value_parser = release)]
    engine: Option<NetVersion>,

    /// The engine's network version, which a server logs as `EngineNetVer` or `EngineNetworkVersion`
    #[arg(long, value_name = "N", conflicts_with = "engine", value_parser = net_version)]
    net_version: Option<u32>,
}

impl Version {
    pub fn given(&self) -> Option<NetVersion> {
        self.engine.or(self.net_version.map(NetVersion))
    }

    pub fn required(&self) -> Result<NetVersion> {
        self.given().ok_or_else(|| {
            Failure::cannot_run(
                "the bits depend on the engine: add --engine 5.7, say, or --net-version 17",
            )
        })
    }
}

fn net_version(text: &str) -> Result<u32, String> {
    let version: u32 = text.parse().map_err(|error| format!("{error}"))?;
    if version > NET_VERSION {
        return Err(format!(
            "this is past {NET_VERSION}; UE 5.7 has 43, so is it the log's checksum?"
        ));
    }
    Ok(version)
}

fn release(text: &str) -> Result<NetVersion, String> {
    let bare = text.trim().trim_start_matches(['U', 'u', 'E', 'e', ' ']);
    NetVersion::of_release(bare).ok_or_else(|| {
        let known: Vec<&str> = NetVersion::RELEASES.iter().map(|(release, _)| *release).collect();
        format!(
            "the known releases are 4.0 to {}; for another, give --net-version",
            known.join(", ")
        )
    })
}

/// The user's own types.
#[derive(Args)]
pub struct Schemas {
    /// A file of your own types: schema text, or Markdown with `wire` blocks; may be repeated
    #[arg(long = "schema", value_name = "FILE", global = true)]
    pub files: Vec<PathBuf>,
}

impl Schemas {
    /// The specification's types, and those of the files.
    pub fn load(&self) -> Result<Schema> {
        let mut texts: Vec<(String, String)> = Vec::new();
        for path in &self.files {
            let file = Contents::read(Some(path))?;
            if texts.iter().all(|(name, _)| *name != file.name) {
                texts.push((file.name.clone(), file.text()?.into_owned()));
            }
        }
        let files: Vec<(&str, &str)> =
            texts.iter().map(|(name, text)| (&**name, &**text)).collect();
        let schema = Schema::of_files(&files).map_err(Failure::wrong)?;
        match files.first() {
            Some((name, _)) if schema.adds_nothing() => Err(Failure::wrong(format!(
                "{name} declares no type; in Markdown, only ```wire blocks count"
            ))),
            _ => Ok(schema),
        }
    }
}

/// The type's name if it is the specification's, which alone may get special treatment.
pub fn standard_name(layout: &Layout) -> &str {
    if layout.is_standard() { layout.name() } else { "" }
}

/// Whether a value is a list of the specification's players, who are a row each in CSV.
pub fn holds_players(layout: &Layout) -> bool {
    matches!(standard_name(layout), "Sync" | "Players" | "CompactSync")
}

/// Which type the bits hold.
#[derive(Args)]
pub struct Type {
    /// The wire type [default: Sync, or the outermost type of --schema]
    ///
    /// Others are CompactSync, Players (records with no count), Player, Yaw, Uid, SteppedUid, PackedInt,
    /// 'BoundedInt(20)', 'PackedVector(100,30)', 'Rotator(8)' and 'Movement(100,8,1)'.
    #[arg(long = "type", short = 't', value_name = "TYPE")]
    pub name: Option<String>,

    #[command(flatten)]
    pub schemas: Schemas,
}

impl Type {
    pub fn schema(&self) -> Result<Schema> {
        self.schemas.load()
    }

    pub fn layout(&self, schema: &Schema, version: NetVersion) -> Result<Layout> {
        let name = self.name.clone().map_or_else(|| default_type(schema), Ok)?;
        let layout = schema.layout(&name, version.0);
        layout.map_err(|error| Failure::cannot_run(format!("--type: {error}")))
    }
}

fn default_type(schema: &Schema) -> Result<String> {
    match &schema.outermost_signatures().collect::<Vec<_>>()[..] {
        [] => Ok("Sync".to_owned()),
        [only] if !only.contains('(') => Ok(only.clone()),
        all => Err(Failure::cannot_run(format!("add --type: the schema has {}", all.join(", ")))),
    }
}
