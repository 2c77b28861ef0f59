//! A frame is unwrapped one header at a time, and each header names the next.

use super::unread::Unread;

/// A kind of header, by its EtherType.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layer(pub u16);

impl Layer {
    /// Read as either version, since the header gives its own.
    pub const IP: Self = Self(0x0800);
    pub const IPV6: Self = Self(0x86dd);
    pub const ETHERNET: Self = Self(0x6558);
    pub const MPLS: Self = Self(0x8847);
    pub const MPLS_MULTICAST: Self = Self(0x8848);
    pub const PPPOE: Self = Self(0x8864);
    pub const ERSPAN_2: Self = Self(0x88be);
    pub const ERSPAN_3: Self = Self(0x22eb);
}

/// The next header's kind, and the bytes that start with it.
pub(super) type Step<'a> = Result<(Layer, &'a [u8]), Unread>;

pub(super) fn after(bytes: &[u8], len: usize) -> Result<&[u8], Unread> {
    bytes.get(len..).ok_or(Unread::BadHeader)
}

pub(super) fn u16_at(bytes: &[u8], at: usize) -> Result<u16, Unread> {
    after(bytes, at)?.first_chunk().copied().map(u16::from_be_bytes).ok_or(Unread::BadHeader)
}
