//! The capture crate's generated layouts. Their values have no JSON of their own, so each is read
//! and written again by that code, and the interpreter only names what the bits then hold.

use posewire::{NetVersion, Reader};
use posewire_spec::{Layout, Stream, Value};

use crate::{Input, Problem, Reading, Written};

pub(super) fn read(layout: &Layout, input: Input<'_>) -> Option<Result<Reading, Problem>> {
    let mut reader = Reader::new(input.bits(), NetVersion(layout.net_version()));
    let Written { bytes, bits } = match transcode(layout, &mut reader)? {
        Ok(written) => written,
        Err(problem) => return Some(Err(problem)),
    };
    let value = layout.read(Stream::new(&bytes, 0, Some(bits))?).ok()?.value;
    Some(Ok(Reading {
        value,
        bits: reader.position(),
        noncanonical: reader.noncanonical().map(Problem::from),
    }))
}

/// Whether a type is one of these, which can only be given values that have bits.
pub(crate) fn has(layout: &Layout) -> bool {
    transcode(layout, &mut Reader::new(&[], NetVersion(0))).is_some()
}

pub(super) fn write(layout: &Layout, value: &Value) -> Option<Result<Written, Problem>> {
    let given = has(layout).then(|| layout.write(value).ok())??;
    transcode(layout, &mut Reader::new(&given.bytes, NetVersion(layout.net_version())))
}

fn transcode(layout: &Layout, reader: &mut Reader<'_>) -> Option<Result<Written, Problem>> {
    let ((name, arguments), version) = (super::standard(layout)?, NetVersion(layout.net_version()));
    let again = posewire_capture::transcode(name, &arguments, version, reader)?;
    Some(
        again
            .and_then(|(bytes, bits)| reader.finish().map(|()| Written { bytes, bits }))
            .map_err(Problem::from),
    )
}
