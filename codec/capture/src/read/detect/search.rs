//! Looks for what a game has changed: its prefix, its largest packet, and a missing stop bit.
//!
//! A setting that the user has changed from its default is taken as given.

use posewire::{NetVersion, Reader};

use super::family::Family;
use super::fit::{Fit, handshake_steps};
use crate::framing::{PACKET_SEQUENCE_BITS, SESSION_ID_BITS, STOCK_MAX_PACKET, packet_distance};
use crate::limits::{HANDLER_BITS, MAGIC_BITS, SEARCHED_MAX_PACKETS};
use crate::read::connection::header::Parser;
use crate::read::datagram::arrived::Arrived;
use crate::{Framing, Options};

/// With no more datagrams than this, every length of prefix is tried.
const FEW: usize = 3;
/// A packet size is measured on all the datagrams only if it reads one of this many that failed.
const PROBES: usize = 3;
/// A handshake is looked for in this many datagrams, and sequences in twice as many.
const SAMPLE: usize = 8;

pub(super) struct Search<'a> {
    pub options: &'a Options,
    pub window: &'a [&'a Arrived],
    /// Something says that the flow is Unreal's, so the costlier searches are worth making.
    pub is_thorough: bool,
}

impl Search<'_> {
    /// The families with each prefix that the datagrams suggest, their own first.
    pub fn prefixes(&self, stock: &[Family], header_starts: &[u8]) -> Vec<Family> {
        let handshake = self.handshake_prefix(stock[0].likeliest());
        let mut families = stock.to_vec();
        for family in stock {
            let own = family.likeliest();
            let lengths = self.prefix_lengths(own, handshake, header_starts);
            let others = lengths.into_iter().filter(|&it| it != (own.magic_bits, own.handler_bits));
            families.extend(others.map(|(magic_bits, handler_bits)| {
                family.changed(|framing| Framing { magic_bits, handler_bits, ..framing })
            }));
        }
        families
    }

    /// Those that fit best, with any other change that helps, if they beat `to_beat`.
    pub fn best(&self, families: Vec<Family>, to_beat: u32) -> Vec<Family> {
        let scored: Vec<_> = families.into_iter().map(|family| self.improved(family)).collect();
        let best = scored.iter().map(|(_, score)| *score).max().filter(|&best| best > to_beat);
        scored.into_iter().filter(|(_, score)| Some(*score) == best).map(|(it, _)| it).collect()
    }

    /// The bits at which a packet header may start: those where a sequence counts up by one.
    /// Also says whether one does so in most of the datagrams.
    pub fn header_starts(&self) -> (Vec<u8>, bool) {
        let last = MAGIC_BITS + SESSION_ID_BITS + 1 + HANDLER_BITS;
        let counts: Vec<_> = (1..=last).map(|start| (start, self.steps_at(start))).collect();
        let most = counts.iter().map(|(_, steps)| *steps).max().unwrap_or(0);
        let likely = counts.into_iter().filter(|(_, steps)| 2 * steps > most);
        let is_clear = most >= 4 && 2 * most >= self.first(2 * SAMPLE).len();
        (likely.map(|(start, _)| start).collect(), is_clear)
    }

    fn steps_at(&self, start: u8) -> usize {
        let numbers = |arrived: &&Arrived| {
            let mut reader = Reader::new(&arrived.datagram.payload[..], NetVersion::UE5_7);
            reader.bits(start.into()).ok()?;
            reader.unsigned(4).ok().filter(|&more_words| more_words < 8)?;
            let mut number = || reader.unsigned(PACKET_SEQUENCE_BITS as u8).ok();
            Some((arrived.datagram.from, number()? as u16, number()? as u16))
        };
        let headers: Vec<_> = self.first(2 * SAMPLE).iter().filter_map(numbers).collect();
        let is_step = |index: &usize| {
            let (from, acked, sequence) = headers[*index];
            headers[..*index].iter().rev().take(8).any(|&(its_from, its_acked, its_sequence)| {
                from == its_from
                    && packet_distance(its_sequence, sequence) == 1
                    && (0..64).contains(&packet_distance(its_acked, acked))
            })
        };
        (0..headers.len()).filter(is_step).count()
    }

    /// The magic bits, and whether there are session ids, if a handshake shows them.
    fn handshake_prefix(&self, given: &Framing) -> Option<(u8, bool)> {
        let forms = self.magic_lengths().flat_map(|bits| [(bits, true), (bits, false)]);
        let counted = forms.map(|(magic_bits, session_ids)| {
            let parser = self.parser(Framing { magic_bits, session_ids, ..*given });
            (handshake_steps(parser, self.first(SAMPLE)), (magic_bits, session_ids))
        });
        // Of equals, the last is taken, and the shortest prefix is the likeliest.
        let (steps, form) = counted.rev().max_by_key(|(steps, _)| *steps)?;
        (steps > 0).then_some(form)
    }

    fn magic_lengths(&self) -> std::ops::RangeInclusive<u8> {
        match self.options.magic_bits {
            0 => 0..=MAGIC_BITS,
            given => given..=given,
        }
    }

    /// Pairs of magic bits and handler bits.
    fn prefix_lengths(
        &self,
        own: &Framing,
        handshake: Option<(u8, bool)>,
        header_starts: &[u8],
    ) -> Vec<(u8, u8)> {
        let ids = if own.session_ids { SESSION_ID_BITS } else { 0 };
        let added = header_starts.iter().filter_map(|start| start.checked_sub(ids + 1));
        let magic = match handshake {
            Some((_, session_ids)) if session_ids != own.session_ids => return Vec::new(),
            Some((magic, _)) => magic,
            None if own.magic_bits > 0 => own.magic_bits,
            None => {
                // Only a handshake tells magic from handlers' bits.
                let mut magic: Vec<u8> =
                    added.filter_map(|it| it.checked_sub(own.handler_bits)).collect();
                if self.is_thorough && self.window.len() <= FEW {
                    magic = self.magic_lengths().collect();
                }
                // These five bits are a later engine's session ids.
                magic.retain(|&bits| {
                    bits <= MAGIC_BITS && (own.session_ids || bits != SESSION_ID_BITS)
                });
                return magic.into_iter().map(|bits| (bits, own.handler_bits)).collect();
            }
        };
        let found = added.filter_map(|added| added.checked_sub(magic));
        let found = found.filter(|bits| own.handler_bits == 0 && (1..=HANDLER_BITS).contains(bits));
        [own.handler_bits].into_iter().chain(found).map(|bits| (magic, bits)).collect()
    }

    /// The family as it is, or with the one further change that fits best, and its score.
    fn improved(&self, family: Family) -> (Family, u32) {
        let own = *family.likeliest();
        let fit = Fit::of(self.parser(own), self.window);
        let mut best = (own, fit.score());
        if fit.unparsed > 0 {
            let is_promising = self.is_thorough || fit.steps > 0 && 4 * fit.parsed >= fit.unparsed;
            let sizes = is_promising.then(|| self.packet_sizes(own)).into_iter().flatten();
            let without_stop = Framing { outer_stop: false, ..own };
            for framing in [without_stop].into_iter().chain(sizes) {
                let fit = Fit::of(self.parser(framing), self.window);
                if fit.score() > best.1 {
                    best = (framing, fit.score());
                }
                if fit.is_whole() {
                    break;
                }
            }
        }
        let (Framing { max_packet, outer_stop, .. }, score) = best;
        (family.changed(|framing| Framing { max_packet, outer_stop, ..framing }), score)
    }

    /// The framing with each size that reads a packet which it does not, the nearest first.
    ///
    /// A run of sizes will fit. The nearest is sure to fit the packets already read too.
    fn packet_sizes(&self, own: Framing) -> impl Iterator<Item = Framing> {
        let whole = self.window.iter().filter(|arrived| !arrived.datagram.is_cut);
        let payloads = whole.map(|arrived| &arrived.datagram.payload[..]);
        let parser = self.parser(own);
        let failed = payloads.filter(|bytes| parser.parse_either(bytes).is_none());
        let (probes, hopeless): (Vec<_>, Vec<_>) = failed.partition(|it| parser.has_sound_ends(it));
        let is_worth_trying = self.options.max_packet == STOCK_MAX_PACKET
            && 4 * hopeless.len() <= probes.len()
            && self.steps_at(own.header_start()) > 0;
        let sizes = SEARCHED_MAX_PACKETS.filter(|_| is_worth_trying);
        let mut sizes: Vec<u16> = sizes.collect();
        sizes.sort_by_key(|size| size.abs_diff(own.max_packet));
        let framings = sizes.into_iter().map(move |max_packet| Framing { max_packet, ..own });
        framings.filter(move |&framing| {
            let reads = |bytes: &&[u8]| self.parser(framing).parse_either(bytes).is_some();
            probes.iter().take(PROBES).any(reads)
        })
    }

    fn first(&self, count: usize) -> &[&Arrived] {
        &self.window[..self.window.len().min(count)]
    }

    fn parser(&self, framing: Framing) -> Parser<'_> {
        Parser { framing, options: self.options }
    }
}
