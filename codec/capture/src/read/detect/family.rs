//! The framings that are tried.

use std::sync::Arc;

use posewire::NetVersion;

use super::ranking::Ranking;
use crate::read::bunch::value::PacketInfo;
use crate::read::connection::packet::{self, Packet};
use crate::{Error, Framing, Options};

/// For each family: whether it has session ids, and one version for each way in which its payloads
/// can differ. The likeliest come first.
const FAMILIES: [(bool, &[u32]); 4] =
    [(true, &[43]), (true, &[34, 28, 35]), (false, &[17, 16, 18]), (false, &[23])];

/// Framings that share a layout of packets and vectors, the likeliest first. Never empty.
#[derive(Clone, PartialEq)]
pub struct Family(Arc<[Framing]>);

impl Family {
    /// Every family that the options allow. Fails if an option is out of range.
    pub fn all(options: &Options) -> Result<Vec<Self>, Error> {
        let Some(NetVersion(version)) = options.version else {
            let family = |&(usual, versions): &(bool, &[u32])| {
                Self::new(options, options.session_ids.unwrap_or(usual), versions)
            };
            return FAMILIES.iter().map(family).collect();
        };
        // Session ids came with a release, and not with a network version.
        let session_ids = match (options.session_ids, version) {
            (Some(given), _) => vec![given],
            (None, ..=23) => vec![false],
            (None, 24..=31) => vec![true, false],
            (None, 32..) => vec![true],
        };
        session_ids.into_iter().map(|ids| Self::new(options, ids, &[version])).collect()
    }

    fn new(options: &Options, session_ids: bool, versions: &[u32]) -> Result<Self, Error> {
        let mut framings = Vec::new();
        for &version in versions {
            let framing = options.framing(NetVersion(version), session_ids);
            framing.check()?;
            framings.push(framing);
            // Movement's handle changed at some point from UE 5.0 to 5.7.
            let is_ue4 = version < 23;
            let is_given_as_latest = options.version.is_some() && version >= 43;
            if !is_ue4 && !is_given_as_latest {
                framings.push(framing.with_other_movement_handle());
            }
        }
        Ok(Self(framings.into()))
    }

    pub fn likeliest(&self) -> &Framing {
        &self.0[0]
    }

    pub fn ranking(&self) -> Ranking<Framing> {
        Ranking::new(self.0.iter().map(|&framing| (framing, 0)))
    }
}

/// Reads a datagram in the first way that fits: in any family, and from either end.
pub fn parse_any<'a>(families: &[Family], bytes: &'a [u8]) -> Option<Packet<'a>> {
    families.iter().find_map(|family| {
        [true, false].into_iter().find_map(|from_server| {
            let info = PacketInfo { from_server, ..PacketInfo::default() };
            packet::parse(bytes, family.likeliest(), info, None).ok()
        })
    })
}
