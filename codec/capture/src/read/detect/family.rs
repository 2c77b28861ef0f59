//! The framings that are tried.

use std::sync::Arc;

use posewire::NetVersion;

use super::ranking::Ranking;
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

    /// The framings that are left in a ranking.
    pub fn of(ranking: &Ranking<Framing>) -> Self {
        Self(ranking.candidates().copied().collect())
    }

    /// The same engines, in a game that changes their framing.
    pub fn changed(&self, change: impl Fn(Framing) -> Framing) -> Self {
        Self(self.0.iter().copied().map(change).collect())
    }

    /// This family, and then those of `stock` that could be in the same game.
    pub fn with_relatives(&self, stock: &[Self]) -> Vec<Self> {
        let own = *self.likeliest();
        let is_relative = |other: &&Self| {
            other.likeliest().session_ids == own.session_ids
                && other.0.iter().all(|framing| framing.version != own.version)
        };
        let relatives = stock.iter().filter(is_relative).map(|other| {
            other.changed(|Framing { version, movement_handle, .. }| Framing {
                version,
                movement_handle,
                ..own
            })
        });
        [self.clone()].into_iter().chain(relatives).collect()
    }

    pub fn likeliest(&self) -> &Framing {
        &self.0[0]
    }

    pub fn ranking(&self) -> Ranking<Framing> {
        Ranking::new(self.0.iter().map(|&framing| (framing, 0)))
    }
}
