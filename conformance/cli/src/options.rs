//! Options that several commands share.

use clap::Args;
use posewire::NetVersion;
use posewire_spec::{Layout, Schema};

use crate::failure::{Failure, Result};

/// Which engine wrote the bits.
#[derive(Args)]
pub struct Version {
    /// The engine's release, such as 4.27 or 5.4
    #[arg(long, value_name = "RELEASE", value_parser = release)]
    engine: Option<NetVersion>,

    /// The engine's network version, which a server logs after `LogNetVersion:`
    #[arg(long, value_name = "N", conflicts_with = "engine")]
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

fn release(text: &str) -> std::result::Result<NetVersion, String> {
    let bare = text.trim().trim_start_matches(['U', 'u', 'E', 'e', ' ']);
    NetVersion::of_release(bare).ok_or_else(|| {
        let known: Vec<&str> = NetVersion::RELEASES.iter().map(|(release, _)| *release).collect();
        format!("the known releases are {}; for another, give --net-version", known.join(", "))
    })
}

/// Which type the bits hold.
#[derive(Args)]
pub struct Type {
    /// The wire type [default: Sync]
    ///
    /// Others are Players (records with no count), Player, Yaw, Uid, SteppedUid, PackedInt,
    /// 'BoundedInt(20)', 'PackedVector(100,30)', 'Rotator(8)' and 'Movement(100,8,1)'.
    #[arg(long = "type", short = 't', value_name = "TYPE")]
    pub name: Option<String>,
}

impl Type {
    pub fn schema(&self) -> Result<Schema> {
        Ok(Schema::standard())
    }

    pub fn layout(&self, schema: &Schema, version: NetVersion) -> Result<Layout> {
        let layout = schema.layout(self.name.as_deref().unwrap_or("Sync"), version.0);
        layout.map_err(|error| Failure::cannot_run(format!("--type: {error}")))
    }
}
