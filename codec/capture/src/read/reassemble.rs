//! The pipeline, watched only for the bunches that it delivers.

use posewire::Bits;

use super::bunch::value::{InBunch, PacketInfo};
use super::content::Scratch;
use super::pipeline::{Pass, Pipeline};
use super::record::Origin;
use super::watch::{Report, Watcher};
use crate::file::BARE_ENDS;
use crate::{Framing, Options};

/// A whole bunch, as a channel receives it.
#[derive(Clone, Debug)]
pub struct Bunch(InBunch<'static>);

impl Bunch {
    /// The channel's index.
    pub fn channel(&self) -> u32 {
        self.0.header.channel
    }

    /// Whether it opens the channel.
    pub fn opens(&self) -> bool {
        self.0.header.open
    }

    /// Whether it closes the channel.
    pub fn closes(&self) -> bool {
        self.0.header.close_reason.is_some()
    }

    /// The payload, without any exports.
    pub fn payload(&self) -> Bits<'_> {
        self.0.bits()
    }
}

impl Watcher for Vec<Bunch> {
    fn watch(&mut self, report: Report<'_>) {
        if let Report::Delivered { bunch, .. } = report {
            self.push(Bunch(bunch.stored()));
        }
    }
}

/// The bunches that a server's datagrams deliver, taken in the order given.
///
/// These are the stages that [`Decoder`](crate::Decoder) runs. But it holds as much as it
/// is given, the framing is not guessed, packets are not put back in order, and a reliable bunch that is
/// still waiting at the end is not delivered. A datagram that does not parse is passed over.
pub fn reassemble<'a>(
    framing: &Framing,
    datagrams: impl IntoIterator<Item = &'a [u8]>,
) -> Vec<Bunch> {
    let options = &Options { is_summary_only: true, ..Options::default() };
    let [server, client] = BARE_ENDS;
    let origin = Origin { server, client, session: 0 };
    let mut pipeline = Pipeline::new(*framing, Vec::new(), origin, options);
    pipeline.room = usize::MAX;
    let packet = PacketInfo { from_server: true, ..PacketInfo::default() };
    let scratch = &mut Scratch::default();
    for datagram in datagrams {
        pipeline.read(datagram, &mut Pass { packet, options, records: None, notes: None, scratch });
    }
    pipeline.watcher
}
