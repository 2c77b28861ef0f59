//! Why a packet, or part of one, could not be read.

/// The kinds of thing that the decoder counts and passes over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The capture holds only the start of the datagram.
    SnapLength,
    /// The datagram does not end as a packet must.
    StopBits,
    /// Its headers and bunches do not add up to its length.
    Packet,
    /// A list of exports is malformed.
    Exports,
    /// An actor's bunch does not add up.
    Payload,
    /// Properties come with debugging checksums.
    Checksums,
    /// A sync message is malformed.
    Message,
    /// Movement does not fit its class's settings.
    Movement,
    /// A declared property does not fit its type.
    Property,
    /// The connection holds as many names and fragments as it may.
    Limit,
    /// A class's checksum is not that of its description.
    Description,
    /// The packet parses, but its sequence numbers fit no connection.
    Sequence,
}

impl Cause {
    /// A fixed name, as in `snap_length`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What happened, in words.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::SnapLength => ("snap_length", "the capture cut the packet short"),
            Self::StopBits => ("stop_bits", "the packet does not end with its stop bits"),
            Self::Packet => ("packet", "the packet's headers and bunches do not add up"),
            Self::Exports => ("exports", "a list of exports is malformed"),
            Self::Payload => ("payload", "an actor's bunch does not add up"),
            Self::Checksums => (
                "checksums",
                "properties have debugging checksums (turn off net.DoPropertyChecksum)",
            ),
            Self::Message => ("message", "a sync message is malformed"),
            Self::Movement => ("movement", "movement does not fit its class's settings"),
            Self::Property => {
                ("property", "a property does not fit the type that was given for it")
            }
            Self::Description => ("description", "a class differs from its description"),
            Self::Sequence => {
                ("sequence", "the packet parses, but its sequence numbers make no sense")
            }
            Self::Limit => {
                ("limit", "a connection is past the limit of 8 MiB of names and fragments")
            }
        }
    }
}

/// Beneath a bunch, any fault of the codec means the same.
impl From<posewire::Error> for Cause {
    fn from(_: posewire::Error) -> Self {
        Self::Payload
    }
}
