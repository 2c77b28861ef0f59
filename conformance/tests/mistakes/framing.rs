//! Wrong ways to reassemble, each made by changing the datagrams before a right reader sees them.

use serde_json::{Value as Json, json};

use crate::assert_caught_in;

/// Gives each packet the next sequence, which hides gaps and duplicates alike.
fn renumbered(mut request: Json, right: &dyn Fn(&Json) -> Json) -> Json {
    let start = if request["session_ids"] == true { 6 } else { 1 } + 18;
    for (sequence, datagram) in request["datagrams"].as_array_mut().unwrap().iter_mut().enumerate()
    {
        let mut bytes = hex::decode(datagram.as_str().unwrap()).unwrap();
        for (bit, at) in (start..start + 14).enumerate() {
            bytes[at / 8] =
                bytes[at / 8] & !(1 << (at % 8)) | ((sequence >> bit & 1) as u8) << (at % 8);
        }
        *datagram = hex::encode(bytes).into();
    }
    right(&request)
}

fn each_packet_alone(request: Json, right: &dyn Fn(&Json) -> Json) -> Json {
    let alone = |datagram: &Json| {
        let mut request = request.clone();
        request["datagrams"] = json!([datagram]);
        right(&request)["bunches"].as_array().unwrap().clone()
    };
    let mut reply = right(&request);
    reply["bunches"] = request["datagrams"].as_array().unwrap().iter().flat_map(alone).collect();
    reply
}

fn always_two_flags(mut request: Json, right: &dyn Fn(&Json) -> Json) -> Json {
    request["net_version"] = json!(34);
    right(&request)
}

#[test]
fn mistakes_in_reassembly_are_caught() {
    assert_caught_in(
        &["datagrams"],
        &[
            ("joins across a gap", "bunch.lost", renumbered),
            ("reads a duplicate twice", "packet.duplicate", renumbered),
            ("joins nothing across packets", "bunch.split", each_packet_alone),
            ("delivers reliable bunches as they come", "bunch.reliable", each_packet_alone),
            ("knows no third fragment flag", "bunch.join", always_two_flags),
        ],
    );
}
