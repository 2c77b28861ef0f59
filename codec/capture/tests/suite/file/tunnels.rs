//! A datagram in a tunnel is given, and one that only looks like a tunnel is left whole.

use posewire_capture::CaptureReader;

use super::frames::*;

const VXLAN: &[u8] = &[8, 0, 0, 0, 0, 0, 1, 0];
const LAST_LABEL: &[u8] = &[0, 1, 1, 64];

#[track_caller]
fn each_gives(expected: &str, frames: &[Vec<u8>]) {
    for (index, frame) in frames.iter().enumerate() {
        let found = outcome(1, frame.clone());
        assert!(found.ends_with(expected), "frame {index}: {found}");
    }
}

#[test]
fn vxlan_needs_its_header_and_either_its_port_or_ip_inside() {
    let tagged = ethernet(0x8100, &[&[0, 5, 8, 0], &packet()]);
    let with_policy: &[u8] = &[0x88, 0, 0, 9, 0, 0, 1, 0];
    each_gives(
        "game",
        &[
            in_udp(4789, &[VXLAN, &tagged]),
            in_udp(8472, &[with_policy, &frame()]),
            in_udp(9999, &[VXLAN, &frame()]),
            in_udp(9999, &[VXLAN, &ethernet(0x86dd, &[&packet_6()])]),
        ],
    );
    each_gives(
        "other",
        &[
            in_udp(9999, &[VXLAN, &tagged]),
            in_udp(9999, &[with_policy, &frame()]),
            in_udp(4789, &[&[8, 0, 0, 0, 0, 0, 1, 1], &frame()]),
        ],
    );
}

#[test]
fn geneve_needs_its_port_and_a_known_protocol() {
    let header = |words, [high, low]: [u8; 2]| [words, 0, high, low, 0, 0, 1, 0];
    each_gives(
        "game",
        &[
            in_udp(6081, &[&header(0, [0x65, 0x58]), &frame()]),
            in_udp(6081, &[&header(3, [8, 0]), &[9; 12], &packet()]),
        ],
    );
    each_gives(
        "other",
        &[
            in_udp(6082, &[&header(0, [0x65, 0x58]), &frame()]),
            in_udp(6081, &[&header(0, [8, 6]), &frame()]),
            in_udp(6081, &[&header(63, [8, 0]), &packet()]),
        ],
    );
}

#[test]
fn gre_has_a_word_for_each_of_three_flags() {
    let gre = |flags: u16, words: usize| {
        in_ip(47, &[&flags.to_be_bytes(), &[8, 0], &vec![9; 4 * words], &packet()])
    };
    each_gives(
        "game",
        &[gre(0, 0), gre(0x8000, 1), gre(0x2000, 1), gre(0x1000, 1), gre(0xb000, 3)],
    );
    each_gives("of PPTP or source-routed GRE", &[gre(0x4000, 0), gre(1, 0)]);
}

#[test]
fn erspan_has_three_types() {
    let third = |flags: u16, rest: &[u8]| {
        in_ip(47, &[&[0, 0, 0x22, 0xeb, 0x20], &[0; 9], &flags.to_be_bytes(), rest])
    };
    each_gives(
        "game",
        &[
            in_ip(47, &[&[0, 0, 0x88, 0xbe], &frame()]),
            in_ip(47, &[&[0x20, 0, 0x88, 0xbe, 0, 0, 0, 1], &frame()]),
            in_ip(47, &[&[0x10, 0, 0x88, 0xbe, 0, 0, 0, 1, 0x10], &[0; 7], &frame()]),
            third(0, &frame()),
            third(0x8001, &[&[0; 8][..], &frame()].concat()),
            third(0x8808, &packet()),
        ],
    );
}

#[test]
fn mpls_holds_ip_or_a_pseudowire() {
    let mut addressed = frame();
    addressed[0] = 2;
    each_gives(
        "game",
        &[
            ethernet(0x8847, &[LAST_LABEL, &packet()]),
            ethernet(0x8848, &[&[0, 1, 0, 64], LAST_LABEL, &packet_6()]),
            ethernet(0x8847, &[LAST_LABEL, &[0, 0, 0, 7], &frame()]),
            ethernet(0x8847, &[LAST_LABEL, &addressed]),
            in_ip(137, &[LAST_LABEL, &packet()]),
        ],
    );
}

#[test]
fn ip_travels_in_ip_and_in_ppp() {
    let pppoe = |protocol: &[u8], packet: &[u8]| {
        ethernet(0x8864, &[&[0x11, 0, 0, 1, 0, 0], protocol, packet])
    };
    each_gives(
        "game",
        &[
            in_ip(4, &[&packet()]),
            in_ip(41, &[&packet_6()]),
            pppoe(&[0, 0x21], &packet()),
            pppoe(&[0x57], &packet_6()),
        ],
    );
    each_gives("of PPP with no IP", &[pppoe(&[0xc0, 0x21], &packet())]);
}

#[test]
fn headers_nest_up_to_a_limit_whose_note_comes_first() {
    let nested = |depth| (0..depth).fold(frame(), |frame, _| in_ip(4, &[&frame[14..]]));
    let arp = ethernet(0x0806, &[]);
    for (depth, is_too_deep) in [(22, false), (23, true)] {
        let file = pcap(1, &[arp.clone(), arp.clone(), nested(depth)]);
        let mut reader = CaptureReader::new(&file[..]).unwrap();
        assert_eq!(reader.by_ref().count(), usize::from(!is_too_deep));
        assert_eq!((reader.packets(), reader.has_met_a_limit()), (3, is_too_deep));
        assert_eq!(reader.notes()[0].ends_with("past the limit of 24 headers"), is_too_deep);
    }
}
