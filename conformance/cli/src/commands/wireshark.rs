//! `posewire generate wireshark`.

use std::path::PathBuf;

use clap::Args;
use posewire::MovementSettings;
use posewire_capture::Decoder;
use posewire_spec::{Dissector, Schema};

use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::{capture, options};

#[derive(Args)]
#[command(mut_arg("port", |port| port.help("The server's UDP port, which a preference can change [default: 7777]")))]
pub struct Arguments {
    #[command(flatten)]
    version: options::Version,

    /// Write the dissector to this file
    #[arg(long, short = 'o', value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    capture: capture::Options,
}

pub fn run(arguments: &Arguments, schema: &Schema) -> Result {
    let version = arguments.version.required()?;
    let settings = arguments.capture.settings(Some(version), schema)?;
    // The dissector can follow whatever framing the decoder can.
    Decoder::new(settings.clone()).map_err(Failure::cannot_run)?;

    let mut dissector = Dissector::new(version.0);
    dissector.port = settings.port.unwrap_or(dissector.port);
    dissector.session_ids = settings.session_ids;
    dissector.magic_bits = settings.magic_bits;
    dissector.handler_bits = settings.handler_bits;
    dissector.max_packet = settings.max_packet;
    dissector.show_private = settings.show_private;
    dissector.class = settings.class;
    dissector.handle = settings.handle;
    for (class, MovementSettings { location_scale, angle_bits, velocity_scale }) in
        settings.movement
    {
        let ty = format!("Movement({location_scale},{angle_bits},{velocity_scale})");
        dissector.movement.push((class, ty));
    }
    for property in settings.properties {
        let ty = property.layout.name().to_owned();
        dissector.properties.push((property.class, property.handle, ty));
    }
    dissector.types = schema.signatures().filter(|name| !name.contains('(')).collect();

    let plugin = schema.generate_wireshark(&dissector).map_err(Failure::cannot_run)?;
    Output::whole(arguments.output.as_deref(), &plugin)
}
