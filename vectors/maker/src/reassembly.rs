//! Vectors for `datagrams`. The interpreter writes each stream, and its answer is stated here.

use posewire_vectors::{File, Vector};
use serde_json::{Value as Json, json};

use posewire_conformance::cases::datagram::{Profile, Words};
use posewire_conformance::operations::Types;

/// A packet's sequence, and its bunches in [`Words`].
type Packet = (u16, &'static [&'static str]);

/// An id, a clause, what it catches, the packets, and the bunches that they deliver.
type Story = (&'static str, &'static str, &'static str, &'static [Packet], &'static [&'static str]);

#[rustfmt::skip] // A story to a paragraph.
const STORIES: &[Story] = &[
    ("stop-bits", "packet.stop", "Both stop bits are stripped, wherever in a byte they fall.",
        &[(1, &[]), (2, &["=a1"]), (3, &["=a2", "=a3"]), (4, &["=", "=", "=a4"])], &["=a1", "=a2", "=a3", "=", "=", "=a4"]),
    ("duplicate", "packet.duplicate", "A packet that comes twice is read once.",
        &[(1, &["=a1"]), (2, &["=a2"]), (1, &["=a1"]), (2, &["=a2"])], &["=a1", "=a2"]),
    ("packet-wrap", "packet.header", "Packet 0 follows packet 16383, for fragments too.",
        &[(16383, &["first =a1"]), (0, &["last =a2"])], &["=a1a2"]),
    ("two-fragments", "bunch.split", "A hundred players come as two fragments in two packets.",
        &[(1, &["first =a1a2"]), (2, &["last =a3"])], &["=a1a2a3"]),
    ("three-fragments", "bunch.join", "Fragments may share a packet, and other channels may come between.",
        &[(1, &["first =a1", "@3 =b1", "partial =a2"]), (2, &["last =a3"])], &["@3 =b1", "=a1a2a3"]),
    ("flags", "bunch.join", "Open comes from the first fragment, and close from the last.",
        &[(1, &["open first #1 =a1", "close last #2 =a2"])], &["open close =a1a2"]),
    ("exports", "actor.exports", "A fragment of exports adds nothing to the bunch.",
        &[(1, &["first has_exports", "last =a1"])], &["=a1"]),
    ("lost-first", "bunch.lost", "A last fragment alone is not a bunch.",
        &[(1, &[]), (3, &["last =a2"]), (4, &["=b1"])], &["=b1"]),
    ("lost-middle", "bunch.lost", "A gap of one packet breaks an unreliable bunch.",
        &[(1, &["first =a1"]), (3, &["last =a3"])], &[]),
    ("lost-across", "bunch.lost", "The start of one message must not be joined to the end of the next.",
        &[(1, &["first =a1"]), (4, &["last =b2"]), (5, &["first =c1"]), (6, &["last =c2"])], &["=c1c2"]),
    ("replaced", "bunch.lost", "A new first fragment replaces an unfinished bunch.",
        &[(1, &["first =a1", "first =b1"]), (2, &["last =b2"])], &["=b1b2"]),
    ("reliable-kept", "bunch.lost", "Unreliable fragments do not displace a reliable bunch, which can span any packets.",
        &[(1, &["first #1 =a1"]), (2, &["first =b1", "last =b2"]), (9, &["last #2 =a2"])], &["=a1a2"]),
    ("resend", "bunch.reliable", "A reliable bunch that comes again in a new packet is dropped.",
        &[(1, &["#1 =a1"]), (2, &["#1 =a1", "#2 =a2"])], &["=a1", "=a2"]),
    ("early", "bunch.reliable", "A reliable bunch waits for the one before it, and an unreliable one does not.",
        &[(1, &["#1 =a1"]), (3, &["#3 =a3", "=b1"]), (4, &["#2 =a2"])], &["=a1", "=b1", "=a2", "=a3"]),
    ("reliable-wrap", "bunch.reliable", "Sequence 0 follows 1023.",
        &[(1, &["#1022 =a1"]), (3, &["#0 =a3"]), (4, &["#1023 =a2"])], &["=a1", "=a2", "=a3"]),
    ("reopened", "bunch.reliable", "Closing a channel does not restart its count.",
        &[(1, &["open #5 =a1", "close #6 ="]), (2, &["open #5 =a1", "open #7 =b1"])], &["open =a1", "close =", "open =b1"]),
];

const SIDE_DATA: Story = (
    "side-data",
    "bunch.join",
    "What is buffered when side data ends is not part of the bunch.",
    &[(1, &["first =a1", "side_data =a2", "last =a3"])],
    &["=a3"],
);

/// The three layouts of a packet: a name, a network version, and whether there are session ids.
const PROFILES: [(&str, u32, bool); 3] =
    [("4.27", 17, false), ("5.4", 34, true), ("5.7", 43, true)];

pub(crate) fn file(types: &Types) -> File {
    let mut vectors = Vec::new();
    for (profile, version, session_ids) in PROFILES {
        let layout = Profile { net_version: version, session_ids };
        for &(name, clause, why, packets, delivered) in
            STORIES.iter().chain((version >= 36).then_some(&SIDE_DATA))
        {
            let datagrams: Vec<String> = packets
                .iter()
                .map(|&(sequence, bunches)| layout.datagram(sequence, bunches, types).expect(name))
                .collect();
            let input = json!({ "net_version": version, "session_ids": session_ids, "datagrams": datagrams });
            let output = json!({ "bunches": delivered.iter().map(|bunch| reply(bunch)).collect::<Vec<_>>() });
            vectors.push(Vector::new(
                &format!("datagrams/{profile}/{name}"),
                &[clause],
                why,
                "datagrams",
                input,
                output,
            ));
        }
    }
    File::new("Datagrams from a server, and the bunches that they deliver.", vectors)
}

fn reply(bunch: &str) -> Json {
    let bunch = Words(bunch);
    json!({
        "channel": bunch.channel(), "open": bunch.has("open"), "close": bunch.has("close"),
        "hex": bunch.hex(), "bits": 4 * bunch.hex().len(),
    })
}
