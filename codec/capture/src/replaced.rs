//! The headers of a changed engine, which are read by its schema and not by generated code.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use posewire::{Bits, NetVersion};
use posewire_spec::run::{Compiler, Node, Program, Tape};
use posewire_spec::{Schema, Stream};

/// The types outside a bunch's payload, each with its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum HeaderType {
    Prefix { magic_bits: u8, has_ids: u8 },
    Packet { from_server: u8 },
    Bunch { max_packet: u16 },
}

/// A schema that replaces a header, or one of the types within one.
pub(crate) struct Replaced {
    schema: Arc<Schema>,
    prefix: bool,
    packet: bool,
    bunch: bool,
    runner: Mutex<Runner>,
}

#[derive(Default)]
struct Runner {
    compiler: Compiler,
    /// `None` where the replacement does not take those arguments.
    programs: HashMap<(HeaderType, NetVersion), Option<Program>>,
    tape: Tape,
}

impl Replaced {
    /// `None` if the schema leaves all the headers alone.
    pub fn of(schema: &Arc<Schema>) -> Option<Self> {
        let in_bunch = ["BunchHeader", "FName", "SpelledName", "PackedInt", "BoundedInt"];
        let prefix = schema.is_replaced("Prefix");
        let packet = schema.is_replaced("PacketHeader");
        let bunch = in_bunch.iter().any(|name| schema.is_replaced(name));
        (prefix || packet || bunch).then(|| Self {
            schema: schema.clone(),
            prefix,
            packet,
            bunch,
            runner: Mutex::default(),
        })
    }

    pub fn changes(&self, ty: HeaderType) -> bool {
        match ty {
            HeaderType::Prefix { .. } => self.prefix,
            HeaderType::Packet { .. } => self.packet,
            HeaderType::Bunch { .. } => self.bunch,
        }
    }

    /// Reads a header from the start of `bits`. Gives what `take` makes of it, and its length.
    #[cold]
    pub fn read<T>(
        &self,
        ty: HeaderType,
        version: NetVersion,
        bits: Bits<'_>,
        take: impl FnOnce(Node<'_>) -> Option<T>,
    ) -> Option<(T, usize)> {
        let mut runner = self.runner.lock().unwrap_or_else(PoisonError::into_inner);
        let Runner { compiler, programs, tape } = &mut *runner;
        let program = programs.entry((ty, version)).or_insert_with(|| {
            let layout = self.schema.standard_part().layout(&ty.to_string(), version.0).ok()?;
            Some(compiler.compile(&layout))
        });
        let (bytes, start) = bits.as_raw();
        let stream = Stream::new(bytes, start, Some(bits.len()))?.open_ended();
        let reading = program.as_ref()?.read(stream, tape);
        let header = reading.whole().ok()?;
        Some((take(header)?, header.bits()))
    }

    /// Says which field that the reader needs a replacement has left out, if it has.
    pub fn check(&self) -> Result<(), &'static str> {
        let needs: [(_, &[&str], _); 3] = [
            (
                HeaderType::Prefix { magic_bits: 0, has_ids: 1 },
                &["handshake"],
                "a replaced Prefix needs its two parameters, and the field `handshake`",
            ),
            (
                HeaderType::Packet { from_server: 1 },
                &["sequence", "acked"],
                "a replaced PacketHeader needs its parameter, and the fields `sequence` and `acked`",
            ),
            (
                HeaderType::Bunch { max_packet: 1024 },
                &["channel", "length"],
                "a replaced BunchHeader needs its parameter, and the fields `channel` and `length`",
            ),
        ];
        for (ty, fields, complaint) in needs {
            let layout = self.schema.standard_part().layout(&ty.to_string(), NetVersion::UE5_7.0);
            let layout = layout.map_err(|_| complaint)?;
            let Some(zeros) = Stream::new(&[0; 256], 0, None) else { continue };
            // If its rules refuse zeros, a missing field shows only as packets that do not parse.
            let (found, result) = layout.explain(zeros.open_ended());
            let has = |name: &&str| found.iter().any(|field| field.path == *name);
            if result.is_ok() && !fields.iter().all(has) {
                return Err(complaint);
            }
        }
        Ok(())
    }
}

/// As a schema writes it.
impl fmt::Display for HeaderType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prefix { magic_bits, has_ids } => write!(f, "Prefix({magic_bits},{has_ids})"),
            Self::Packet { from_server } => write!(f, "PacketHeader({from_server})"),
            Self::Bunch { max_packet } => write!(f, "BunchHeader({max_packet})"),
        }
    }
}

impl fmt::Debug for Replaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replaced").finish_non_exhaustive()
    }
}
