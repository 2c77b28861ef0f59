//! What a capture holds that is not read, counted by name.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::limits;

/// The most that a UDP datagram holds in one ordinary Ethernet frame.
const ETHERNET_PAYLOAD: usize = 1472;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unread {
    IpFragment,
    Link(i32),
    WifiAsEthernet,
    TooDeep,
    Joined,
    UdpTunnel(&'static str),
    BadHeader,
    Protocol(&'static str),
    EtherType(u16),
    IpProtocol(u8),
}

impl Unread {
    pub fn ether_type(number: u16) -> Self {
        Self::Protocol(match number {
            0x0806 => "ARP",
            0x8863 => "PPPoE discovery",
            0x888e => "EAPOL",
            0x88cc => "LLDP",
            _ => return Self::EtherType(number),
        })
    }

    pub fn ip_protocol(number: u8) -> Self {
        Self::Protocol(match number {
            1 | 58 => "ICMP",
            2 => "IGMP",
            6 => "TCP",
            50 => "IPsec ESP",
            115 => "L2TP",
            132 => "SCTP",
            _ => return Self::IpProtocol(number),
        })
    }

    /// What may be hidden in a datagram. This is only likely, so the datagram is still given.
    pub fn inside_udp(ports: [u16; 2], len: usize) -> Option<Self> {
        let tunnel = ports.into_iter().find_map(|port| match port {
            1194 => Some("OpenVPN"),
            1701 => Some("L2TP"),
            2152 => Some("GTP-U"),
            4500 => Some("IPsec"),
            4754 => Some("GRE in UDP"),
            4790 => Some("VXLAN-GPE"),
            6635 => Some("MPLS in UDP"),
            37008 => Some("TZSP"),
            51820 => Some("WireGuard"),
            _ => None,
        });
        tunnel.map(Self::UdpTunnel).or((len > ETHERNET_PAYLOAD).then_some(Self::Joined))
    }

    fn note(self, count: u64) -> String {
        let packets = if count == 1 { "1 packet".to_owned() } else { format!("{count} packets") };
        let passed_over = |what: &str| format!("passed over {packets} {what}");
        match self {
            Self::IpFragment => {
                format!("{count} IP fragments were passed over; they are not joined")
            }
            Self::Link(link) => passed_over(&format!(
                "of link type {link}; capture on an Ethernet, loopback or `any` interface"
            )),
            Self::WifiAsEthernet => passed_over(
                "labelled as Ethernet, but not Ethernet: the frames look like 802.11 (Wi-Fi). \
                 Relabel them with `editcap -T ieee-802-11 IN OUT`",
            ),
            Self::TooDeep => {
                passed_over(&format!("nested past the limit of {} headers", limits::LAYERS))
            }
            Self::Joined => format!(
                "{packets} with over {ETHERNET_PAYLOAD} bytes of UDP may be datagrams joined by \
                 GSO or GRO, which are not split; capture after \
                 `ethtool -K INTERFACE gro off tx-udp-segmentation off`"
            ),
            Self::UdpTunnel(name) => format!(
                "{packets} used the port of {name}, a tunnel that is not opened; \
                 if the game is inside, capture on the tunnel's own interface"
            ),
            Self::BadHeader => passed_over("with a header that is cut short or wrong"),
            Self::Protocol(name) => passed_over(&format!("of {name}")),
            Self::EtherType(number) => passed_over(&format!("of EtherType {number:#06x}, not IP")),
            Self::IpProtocol(number) => passed_over(&format!("of IP protocol {number}, not UDP")),
        }
    }
}

/// Every number in a kind has at most 16 bits, which bounds the table.
#[derive(Default)]
pub(super) struct Counts(BTreeMap<Unread, u64>);

impl Counts {
    pub fn add(&mut self, kind: Unread) {
        *self.0.entry(kind).or_default() += 1;
    }

    pub fn has(&self, kind: Unread) -> bool {
        self.0.contains_key(&kind)
    }

    /// The commonest first.
    pub fn notes(&self) -> Vec<String> {
        let mut kinds: Vec<_> = self.0.iter().collect();
        kinds.sort_by_key(|&(kind, &count)| (*kind != Unread::TooDeep, Reverse(count)));
        let rare = kinds.split_off(kinds.len().min(limits::UNREAD_KINDS));
        let mut notes: Vec<_> = kinds.into_iter().map(|(kind, &count)| kind.note(count)).collect();
        if !rare.is_empty() {
            let packets: u64 = rare.iter().map(|(_, count)| *count).sum();
            notes.push(format!("passed over {packets} more, of {} other kinds", rare.len()));
        }
        notes
    }
}
