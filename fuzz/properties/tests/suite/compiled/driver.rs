//! The fixed part of the program that `mod.rs` compiles. It has no crates but `posewire`.
//!
//! A request is a line of words: a type's number, a version, a bit offset, and then `read`, a length
//! and hex, or `write` and a value. The reply is a line of JSON.

use std::any::Any;

use posewire::runtime::{Accepted, Result, Sink, Source};
use posewire::{Bits, Error, List, NetVersion, Reader, Writer};

pub type Words<'a> = std::iter::Peekable<std::str::Split<'a, char>>;
pub type Server = fn(&mut Words) -> String;

/// A value that comes from words, and goes to wire JSON. Integers are always strings there.
pub trait Wire: Copy + Default + 'static {
    fn parse(words: &mut Words) -> Self;
    fn json(self) -> String;
}

macro_rules! scalars {
    ($($ty:ty: $parse:expr, $json:expr;)*) => {$(
        impl Wire for $ty {
            fn parse(words: &mut Words) -> Self { $parse(words.next().unwrap()) }
            fn json(self) -> String { $json(self) }
        }
    )*};
    ($($ty:ty)*) => {
        scalars! { $($ty: |word: &str| word.parse().unwrap(), |int| format!("\"{int}\"");)* }
    };
}

scalars!(u8 u16 u32 u64 i8 i16 i32 i64);
scalars! {
    bool: |word| word == "true", |flag: bool| flag.to_string();
    f32: |word| f32::from_bits(hex(word) as u32), |it: f32| format!("\"{:#010x}\"", it.to_bits());
    f64: |word| f64::from_bits(hex(word)), |it: f64| format!("\"{:#018x}\"", it.to_bits());
}

fn hex(word: &str) -> u64 {
    u64::from_str_radix(word.trim_start_matches("0x"), 16).unwrap()
}

impl<T: Wire> Wire for Option<T> {
    fn parse(words: &mut Words) -> Self {
        words.next_if_eq(&"null").is_none().then(|| T::parse(words))
    }
    fn json(self) -> String {
        self.map_or("null".to_owned(), T::json)
    }
}

impl<T: Wire> Wire for List<'static, T> {
    fn parse(words: &mut Words) -> Self {
        let items: Vec<T> = (0..u32::parse(words)).map(|_| T::parse(words)).collect();
        (&*items.leak()).into()
    }
    fn json(self) -> String {
        if let Some(&bytes) = (&self as &dyn Any).downcast_ref() {
            assert_copies(bytes);
        }
        format!("[{}]", self.iter().map(T::json).collect::<Vec<_>>().join(","))
    }
}

fn assert_copies(list: List<'static, u8>) {
    let bytes: Vec<u8> = list.iter().collect();
    let mut buffer = vec![0xa5; bytes.len() + 1];
    assert_eq!(list.copy_to(&mut buffer).unwrap(), bytes);
    assert_eq!(buffer.last(), Some(&0xa5));
    assert!(bytes.is_empty() || list.copy_to(&mut buffer[2..]).is_none());
}

impl<T: Wire, const N: usize> Wire for [T; N]
where
    Self: Default,
{
    fn parse(words: &mut Words) -> Self {
        words.next();
        std::array::from_fn(|_| T::parse(words))
    }
    fn json(self) -> String {
        format!("[{}]", self.map(T::json).join(","))
    }
}

/// `Wire` for a generated struct or enum. Each comes as a count, and that many names and values.
macro_rules! wire {
    (struct $ty:ty { $($key:literal $field:ident)* }) => {
        impl Wire for $ty {
            #[allow(unused)]
            fn parse(words: &mut Words) -> Self {
                let mut record = Self::default();
                for _ in 0..u32::parse(words) {
                    match words.next().unwrap() {
                        $($key => record.$field = Wire::parse(words),)*
                        other => panic!("{other}"),
                    }
                }
                record
            }
            fn json(self) -> String {
                let fields: &[String] = &[$(format!("{:?}:{}", $key, self.$field.json())),*];
                format!("{{{}}}", fields.join(","))
            }
        }
    };
    (enum $ty:ty { $($key:literal $variant:ident)* }) => {
        impl Wire for $ty {
            fn parse(words: &mut Words) -> Self {
                match words.nth(1).unwrap() {
                    $($key => Self::$variant(Wire::parse(words)),)*
                    other => panic!("{other}"),
                }
            }
            fn json(self) -> String {
                match self { $(Self::$variant(it) => format!("{{{:?}:{}}}", $key, it.json())),* }
            }
        }
    };
}

fn fault(error: Error) -> String {
    format!("[{:?},{},{:?}]", error.kind().name(), error.bit_offset(), error.clause())
}

pub fn serve<T: Wire>(
    words: &mut Words,
    read: fn(&mut Source<'static>) -> Result<T>,
    write: fn(&mut Sink<'_>, T) -> Result<()>,
) -> String {
    let version = NetVersion(u32::parse(words));
    let offset = u32::parse(words) as usize;
    let reply = if words.next() == Some("read") {
        let len = u32::parse(words) as usize;
        let digits = words.next().unwrap();
        let bytes = (0..digits.len() / 2).map(|at| hex(&digits[2 * at..][..2]) as u8);
        let bits = Bits::new(bytes.collect::<Vec<_>>().leak(), offset, len).unwrap();
        read_both_ways(bits, read, version)
    } else {
        written(T::parse(words), write, version, offset)
    };
    reply.unwrap_or_else(fault)
}

/// The items that are handed over must be the list's. Only they show what a window has read, as a
/// list decodes its items again by other code.
#[allow(dead_code)] // Not every program has a list.
pub fn streamed<T: Wire, Item: Wire>(
    read: impl FnOnce(&mut dyn FnMut(usize, Item) -> Accepted) -> Result<T>,
) -> Result<T> {
    let mut items = Vec::new();
    let value = read(&mut |index, item| {
        assert_eq!(index, items.len());
        items.push(item.json());
        Ok(())
    })?;
    assert!(value.json().trim_end_matches('}').ends_with(&format!("[{}]", items.join(","))));
    Ok(value)
}

/// An unwatched reader must give what a watching one does, less the note on canonical form.
fn read_both_ways<T: Wire>(
    bits: Bits<'static>,
    read: fn(&mut Source<'static>) -> Result<T>,
    version: NetVersion,
) -> Result<String> {
    let mut watching = Reader::new(bits, version);
    let mut unwatched = Reader::unwatched(bits, version);
    let value = watching.read(read).map(T::json);
    assert_eq!(unwatched.read(read).map(T::json), value);
    assert_eq!((unwatched.position(), unwatched.noncanonical()), (watching.position(), None));
    let noncanonical = watching.noncanonical().map_or("null".to_owned(), fault);
    Ok(format!("[{},{},{noncanonical}]", value?, watching.position()))
}

/// Measures, and then writes: with room to spare, where no other byte may change, with just enough
/// room, and with a byte too little.
fn written<T: Copy>(
    value: T,
    write: fn(&mut Sink<'_>, T) -> Result<()>,
    version: NetVersion,
    offset: usize,
) -> Result<String> {
    let mut measuring = Writer::measuring(version);
    let measured = measuring.write(|w| write(w, value));
    let end = (offset + measuring.position()).div_ceil(8);
    let mut buffer = vec![0xff; end + 0x10000];
    let mut writer = Writer::at(&mut buffer, offset, version);
    assert_eq!(writer.write(|w| write(w, value)), measured);
    measured?;
    let bits = writer.finish();
    let reply = format!("[{:?},{}]", bits.bytes().collect::<Vec<_>>(), bits.len());
    assert_eq!(bits.len(), measuring.position());
    assert!(buffer[end..][..400] == [0xff; 400] && buffer[0].trailing_ones() as usize >= offset);
    let mut exact = vec![0xff; end];
    Writer::at(&mut exact, offset, version).write(|w| write(w, value)).unwrap();
    if measuring.position() > 0 {
        assert_eq!(exact, buffer[..end]);
        let short = Writer::at(&mut exact[..end - 1], offset, version).write(|w| write(w, value));
        assert!(short.is_err());
    }
    Ok(reply)
}

pub fn answer_all(servers: &[Server]) {
    for line in std::io::stdin().lines().map(|line| line.unwrap()) {
        let reply = std::panic::catch_unwind(|| {
            let mut words = line.split(' ').peekable();
            servers[u32::parse(&mut words) as usize](&mut words)
        });
        println!("{}", reply.unwrap_or_else(|_| "\"a panic\"".to_owned()));
    }
}
