//! Random inputs for any layout: values near its edges, and streams that are nearly right.

use posewire_spec::{Layout, Stream, Value};
use rand::{Rng, RngCore};
use rand_pcg::Pcg64;

use crate::operations::bits::BitString;

/// Most crowd the type's edges, and may break its rules. Of those that do, half are built again so
/// that they obey them.
pub fn value(layout: &Layout, random: &mut Pcg64) -> Value {
    let sampled = layout.sample(&mut || random.next_u64());
    if layout.write(&sampled).is_ok() || random.random() {
        return sampled;
    }
    layout.sample_valid(&mut || random.next_u64()).unwrap_or(sampled)
}

pub fn written(layout: &Layout, value: &Value) -> Option<BitString> {
    layout.write(value).ok().map(|encoded| BitString::new(&encoded.bytes, encoded.bits))
}

/// The bits of a random value. If none that is tried obeys the type's rules, noise.
pub fn stream(layout: &Layout, random: &mut Pcg64) -> BitString {
    let found = (0..8).find_map(|_| written(layout, &value(layout, random)));
    found.unwrap_or_else(|| completed(layout, BitString::default(), random))
}

/// The stream with one field changed or cleared, and then often mended to end where its value does.
pub fn damaged(layout: &Layout, bits: &BitString, random: &mut Pcg64) -> BitString {
    let fields = bits.fields(layout);
    let mut bits = bits.clone();
    if !fields.is_empty() {
        let field = &mut bits.0[fields[random.random_range(0..fields.len())].bits.clone()];
        let at = random.random_range(0..field.len());
        match random.random_range(0..5) {
            0 => field.fill(false),
            1 => field.fill(true),
            2 => field.fill_with(|| random.random()),
            _ => field[at] ^= true,
        }
    }
    match random.random_range(0..8) {
        0 => bits.first(random.random_range(0..=bits.len())),
        1 => BitString([bits.0, vec![false; random.random_range(0..=8)]].concat()),
        _ => completed(layout, bits, random),
    }
}

/// These bits and more, up to the end of the value or of the field at fault.
fn completed(layout: &Layout, mut bits: BitString, random: &mut Pcg64) -> BitString {
    let density = [0.0, 0.1, 0.5][random.random_range(0..3)];
    bits.0.extend((0..512).map(|_| random.random_bool(density)));
    let bytes = bits.bytes(0, false);
    let Some(stream) = Stream::new(&bytes, 0, Some(bits.len())) else { return bits };
    let (fields, _) = layout.explain(stream.open_ended());
    bits.first(fields.first().map_or(0, |whole| whole.bits.end))
}
