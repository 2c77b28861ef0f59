//! The flags for what a studio changes, and that is not on the wire.

use clap::Args;
use posewire::{MovementSettings, NetVersion};
use posewire_capture::{Decoder, Property};
use posewire_spec::Schema;

use crate::failure::{Failure, Result};

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "For a capture")]
pub struct Options {
    /// The server's UDP port [default: found from the traffic]
    #[arg(long)]
    port: Option<u16>,

    /// The length of the game's magic header (net.MagicHeader) or wrapper; 0 has it found
    #[arg(long, value_name = "N", default_value_t = 0)]
    magic_bits: u8,

    /// Bits that other packet handlers add; Steam authentication adds 1
    #[arg(long, value_name = "N", default_value_t = 0)]
    handler_bits: u8,

    /// The game's largest datagram (MaxPacket); found from the traffic if 1024 does not fit
    #[arg(long, value_name = "BYTES", default_value_t = 1024)]
    max_packet: u16,

    /// Whether packets start with session ids [default: from UE 5.1.1 on]
    #[arg(long, value_name = "BOOL")]
    session_ids: Option<bool>,

    /// The class that carries the sync message [default: PlayerSyncInfoReplicator]
    #[arg(long, value_name = "NAME")]
    sync_class: Option<String>,

    /// The sync message's property handle [default: 16, or found from the traffic]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(16..))]
    sync_handle: Option<u32>,

    /// A class's location scale, bits per angle and velocity scale; may be repeated [default: 100,8,1]
    #[arg(long, value_name = "[CLASS=]100,8,1", value_parser = movement)]
    movement: Vec<(String, MovementSettings)>,

    /// The type that a class, a subobject or `*` holds at a property handle; may be repeated
    #[arg(long, value_name = "CLASS:HANDLE=TYPE", value_parser = property)]
    property: Vec<(String, u32, String)>,

    /// Show logins and account ids, which are otherwise hidden
    #[arg(long)]
    pub show_private: bool,
}

impl Options {
    pub fn settings(
        &self,
        version: Option<NetVersion>,
        schema: &Schema,
    ) -> Result<posewire_capture::Options> {
        let mut settings = posewire_capture::Options::default();
        settings.schema = Some(schema.clone().into());
        settings.show_private = self.show_private;
        settings.port = self.port;
        settings.version = version;
        settings.session_ids = self.session_ids;
        settings.magic_bits = self.magic_bits;
        settings.handler_bits = self.handler_bits;
        settings.max_packet = self.max_packet;
        settings.handle = self.sync_handle;
        settings.movement = self.movement.clone();
        settings.class = self.sync_class.clone().unwrap_or(settings.class);
        for (class, handle, ty) in &self.property {
            let layout = schema.layout(ty, version.unwrap_or(NetVersion::UE5_7).0);
            let layout =
                layout.map_err(|error| Failure::cannot_run(format!("--property: {error}")))?;
            settings.properties.push(Property::new(class, *handle, layout));
        }
        Ok(settings)
    }

    pub fn decoder(&self, version: Option<NetVersion>, schema: &Schema) -> Result<Decoder> {
        Decoder::new(self.settings(version, schema)?).map_err(Failure::cannot_run)
    }
}

pub fn movement(text: &str) -> Result<(String, MovementSettings), String> {
    let (class, numbers) = text.rsplit_once('=').unwrap_or(("*", text));
    let numbers: Option<Vec<u8>> = numbers.split(',').map(|n| n.trim().parse().ok()).collect();
    let is_scale = |scale| matches!(scale, 1 | 10 | 100);
    match numbers.as_deref() {
        Some(&[location_scale, angle_bits @ (8 | 16), velocity_scale])
            if is_scale(location_scale) && is_scale(velocity_scale) =>
        {
            let settings = MovementSettings { location_scale, angle_bits, velocity_scale };
            Ok((class.trim().to_owned(), settings))
        }
        _ => Err("write it as BP_Hero_C=100,8,1: each scale is 1, 10 or 100, \
                  and an angle has 8 or 16 bits"
            .to_owned()),
    }
}

fn property(text: &str) -> Result<(String, u32, String), String> {
    let parts = text.split_once('=').and_then(|(place, ty)| Some((place.rsplit_once(':')?, ty)));
    match parts.and_then(|((class, handle), ty)| Some((class, handle.trim().parse().ok()?, ty))) {
        Some((class, handle @ 1.., ty)) => Ok((class.trim().to_owned(), handle, ty.to_owned())),
        _ => {
            Err("write it as BP_Hero_C:16=HitResult; an actor's own handles start at 16".to_owned())
        }
    }
}
