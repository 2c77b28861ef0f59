//! What a dissector is told, and the types that the framing reads with it.

/// The settings of a Wireshark dissector, none of which is on the wire.
///
/// Types are written as in a schema. Among classes `*` stands for any, and the last match wins.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dissector {
    /// The engine's network version.
    pub net_version: u32,
    /// The default of the preference for the server's port.
    pub port: u16,
    /// Whether packets start with session ids. With `None`, the version and the bytes decide.
    pub session_ids: Option<bool>,
    /// The length of the game's magic header, with any wrapper before it.
    pub magic_bits: u8,
    /// Bits that other packet handlers add to a data packet.
    pub handler_bits: u8,
    /// The game's largest datagram, in bytes.
    pub max_packet: u16,
    /// The class of the actor that carries the sync message.
    pub class: String,
    /// The message's property handle. With `None`, it is looked for.
    pub handle: Option<u32>,
    /// Classes, each with the type of its movement, such as `Movement(100,16,1)`.
    pub movement: Vec<(String, String)>,
    /// Classes, each with a property handle and the type that it holds.
    pub properties: Vec<(String, u32, String)>,
    /// More types, which a preference can then give to a property. Plain numbers need no mention.
    pub types: Vec<String>,
    /// The default of the preference that shows what is marked `private`.
    pub show_private: bool,
}

impl Dissector {
    /// The settings for an unmodified engine.
    pub fn new(net_version: u32) -> Self {
        Self {
            net_version,
            port: 7777,
            session_ids: None,
            magic_bits: 0,
            handler_bits: 0,
            max_packet: 1024,
            class: "PlayerSyncInfoReplicator".to_owned(),
            handle: None,
            movement: Vec::new(),
            properties: Vec::new(),
            types: Vec::new(),
            show_private: false,
        }
    }

    /// The types that a preference can name.
    pub(super) fn nameable_types(&self) -> impl Iterator<Item = String> {
        let integers = (1..=64).flat_map(|width| [format!("u{width}"), format!("i{width}")]);
        let others = ["flag", "f32", "f64"].map(str::to_owned);
        self.types.iter().cloned().chain(others).chain(integers)
    }

    /// The bits before the engine's own magic header, which has at most 32.
    pub(super) fn wrapper_bits(&self) -> u8 {
        self.magic_bits.saturating_sub(32)
    }

    /// The types that the framing's prose names, each under its key in `Schema.framing`.
    pub(super) fn framing_types(&self) -> Vec<(&'static str, String)> {
        let magic_bits = self.magic_bits - self.wrapper_bits();
        let with_settings = [
            ("prefix", format!("Prefix({magic_bits},0)")),
            ("prefix_with_ids", format!("Prefix({magic_bits},1)")),
            ("bunch_header", format!("BunchHeader({})", self.max_packet)),
        ];
        let fixed = [
            ("handshake_start", "HandshakeStart"),
            ("client_header", "PacketHeader(0)"),
            ("server_header", "PacketHeader(1)"),
            ("hello", "Hello"),
            ("exports", "Exports"),
            ("mapped_ids", "MappedIds"),
            ("object", "Object"),
            ("opening", "Opening"),
            ("client_block", "Block(0)"),
            ("server_block", "Block(1)"),
            ("properties_header", "PropertiesHeader"),
            ("next_property", "NextProperty"),
            ("attachment_vector", "PackedVector(100,30)"),
            ("attachment_rotation", "Rotator(16)"),
            ("attachment_socket", "FName"),
            ("net_id", "NetId"),
            ("sync", "Sync"),
            ("compact_sync", "CompactSync"),
        ];
        with_settings.into_iter().chain(fixed.map(|(key, ty)| (key, ty.to_owned()))).collect()
    }
}
