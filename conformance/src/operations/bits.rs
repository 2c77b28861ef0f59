//! Runs of bits to cut, shift and compare, with no thought for speed.
//!
//! Vectors are made and judged with these, so they share no code with the codec under test.

use posewire_spec::{Field, Layout, Stream};
use serde_json::Value as Json;

/// Bits in the order of the stream.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitString(pub Vec<bool>);

impl BitString {
    /// The first `len` bits of some bytes.
    pub fn new(bytes: &[u8], len: usize) -> Self {
        let bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
        Self(bits.take(len).collect())
    }

    /// Each field as its number and its width.
    pub fn of_fields(fields: &[(i128, u32)]) -> Self {
        let bits = |&(number, width): &(i128, u32)| (0..width).map(move |b| number >> b & 1 == 1);
        Self(fields.iter().flat_map(bits).collect())
    }

    /// The bits that the keys `hex`, `offset` and `bits` pick out.
    pub fn of_request(input: &Json) -> Option<Self> {
        let all = Self::new(&hex::decode(input["hex"].as_str()?).ok()?, usize::MAX);
        let rest = all.0.get(count(&input["offset"]).unwrap_or(0)..)?;
        Some(Self(rest.get(..count(&input["bits"]).unwrap_or(rest.len()))?.to_vec()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first(&self, len: usize) -> Self {
        Self(self.0.iter().copied().take(len).collect())
    }

    /// The bytes, with `fill` in `offset` bits before these and in the padding after.
    pub fn bytes(&self, offset: usize, fill: bool) -> Vec<u8> {
        let all = [&vec![fill; offset][..], &self.0].concat();
        let bit = |bits: &[bool], at: usize| u8::from(*bits.get(at).unwrap_or(&fill)) << at;
        all.chunks(8).map(|bits| (0..8).map(|at| bit(bits, at)).sum()).collect()
    }

    pub fn hex(&self, offset: usize, fill: bool) -> String {
        hex::encode(self.bytes(offset, fill))
    }

    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        (0..self.len().max(other.len())).find(|&at| self.0.get(at) != other.0.get(at))
    }

    /// The fields that these bits hold, leaving out groups of fields.
    pub fn fields(&self, layout: &Layout) -> Vec<Field> {
        let bytes = self.bytes(0, false);
        let stream = Stream::new(&bytes, 0, Some(self.len()));
        let fields = stream.map(|stream| layout.explain(stream).0).unwrap_or_default();
        fields.into_iter().filter(|field| !field.raw.is_empty()).collect()
    }

    /// The name of the field that holds a bit.
    pub fn field_at(&self, layout: &Layout, bit: usize) -> Option<String> {
        let field = self.fields(layout).into_iter().find(|field| field.bits.contains(&bit))?;
        Some(if field.path.is_empty() { field.name } else { field.path })
    }
}

pub fn count(json: &Json) -> Option<usize> {
    super::compare::integer(json)?.try_into().ok()
}
