//! Says in words what is amiss with the capture itself: what was made up for, and what could not be.

use super::capture::Summary;
use super::connection::ConnectionSummary;
use crate::limits;

impl Summary {
    /// Flaws that leave the records right.
    pub(super) fn repairs(&self) -> Vec<String> {
        let later_sessions = |is_listed: bool| {
            self.total(|it| match it.server.ip().is_unspecified() == is_listed {
                true => u64::from(it.sessions - 1),
                false => 0,
            })
        };
        let is_repeated =
            |it: &ConnectionSummary| it.repeats >= 8 && 4 * it.repeats >= it.packets();
        let mut notes = counted([
            (
                self.total(|it| it.signs.translated.into()),
                "connections that the capture has twice, before and after address translation (as \
                 `tcpdump -i any` gives on a container's host), and that were read once",
            ),
            (
                self.total(|it| it.from_server.duplicates + it.from_client.duplicates),
                "duplicate packets, as in merged captures, that were read once",
            ),
            (
                self.total(|it| is_repeated(it).into()),
                "connections with the same bytes as another, whose records are doubled if the \
                 capture has one client under two addresses (--connection picks one)",
            ),
            (
                later_sessions(false),
                "times that a client's sequence numbers started afresh, as when it connects again \
                 from the same port (JSON has each record's session)",
            ),
            (
                later_sessions(true),
                "further clients or connections among the datagrams, told apart by their sequence \
                 numbers (JSON has each record's session)",
            ),
            (
                self.total(|it| it.missing_and_lost),
                "server packets missing from the capture that the client did not get either",
            ),
        ]);
        notes.extend(self.clock_steps.map(|(tally, step)| {
            let others = match tally.count - 1 {
                0 => String::new(),
                more => format!(", and {more} more after that"),
            };
            format!(
                "the capture's clock steps back by {:.1} s at packet {}{others}; elapsed times run \
                 on as if it had not",
                step.as_secs_f64(),
                tally.first_packet,
            )
        }));
        notes
    }

    /// Gaps, limits and time-outs that may have changed the result.
    pub(super) fn losses(&self) -> Vec<String> {
        let wait = format!(
            "server packets whose wait for the client's acknowledgement was cut short, at the limit \
             of {} s, {} packets of one connection or {} MiB of all; their records are marked as guesses",
            limits::WAIT_FOR_ACK.as_secs(),
            limits::PUT_OFF_PACKETS,
            limits::HELD_BYTES >> 20,
        );
        let state = format!("{} MiB of names and fragments", limits::STATE_BYTES >> 20);
        let dropped = format!(
            "quiet connections that were dropped, at the limit of {} connections or {state}",
            limits::CONNECTIONS
        );
        let shrunk =
            format!("times that a connection's names were forgotten, at the limit of {state}");
        counted([
            (
                self.total(|it| it.from_server.missing.saturating_sub(it.missing_and_lost)),
                "server packets missing from the capture (--events shows the gaps)",
            ),
            (
                self.total(|it| it.guesses_after_gaps),
                "records marked as guesses, since their channel may have gone to another actor in a gap",
            ),
            (self.total(|it| it.waits_cut_short), &wait),
            (
                self.total(|it| it.wrongly_assumed),
                "server packets that were read as delivered before the client said that they never arrived",
            ),
            (self.dropped, &dropped),
            (self.shrunk, &shrunk),
        ])
    }

    pub(super) fn unconfirmed_note(&self) -> Vec<String> {
        counted([(
            self.total(|it| it.from_server.unconfirmed),
            "server packets with no acknowledgement in the capture, taken to have arrived",
        )])
    }
}

/// A sentence for each count that is not 0.
pub(super) fn counted<const N: usize>(counts: [(u64, &str); N]) -> Vec<String> {
    let some = counts.into_iter().filter(|(count, _)| *count > 0);
    some.map(|(count, what)| format!("{what}: {count}")).collect()
}
