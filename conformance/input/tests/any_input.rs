//! Whatever the text, a reader returns, and its message is one short, safe line.

use posewire_input::{csv, hex, json, printable};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

const PIECES: &str = "0000~0000000~00000010: ~02 ~4e~0x~\\x~ ~  ~\n~\r~*~/~/*~*/~#~=~{~}~[~]~\"~'~,~;~.~-~\
    é~−~\u{a0}~\x1b~```~bits=~hex=~9~ffffffffffffffff~LogTemp: ~sep=~uid,x,y,z,yaw\n~1,2,3,4,5~E+15";

#[test]
fn jumbled_text_never_panics() {
    let pieces: Vec<&str> = PIECES.split('~').collect();
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    for case in 0..20_000 {
        let text: String = (0..case % 14).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let errors = [
            hex::parse(&text).err(),
            hex::datagram(&text, 1).err(),
            csv::poses(&text).err(),
            json::values(&text).err(),
        ];
        for message in errors.iter().flatten().map(ToString::to_string) {
            assert!(printable(&message) == message && message.len() < 500, "{text:?}: {message}");
        }
    }
}
