//! The hash of a class's replicated properties that the engine exports (`class.checksum`).

use super::value::Cpp;

/// The checksum after one more property.
pub(super) fn with_property(checksum: u32, name: &str, ty: &Cpp, len: usize) -> u32 {
    let spelling = match ty {
        Cpp::Plain(spelling) | Cpp::Struct(spelling, _) => spelling,
        Cpp::Array(_) => "TArray",
    };
    let checksum = [name, spelling, &len.to_string()].into_iter().fold(checksum, with_text);
    match ty {
        Cpp::Plain(_) => checksum,
        Cpp::Array(element) => with_property(checksum, name, element, 1),
        Cpp::Struct(_, members) => {
            let checksum = with_text(checksum, spelling.strip_prefix('F').unwrap_or(spelling));
            members.iter().fold(checksum, |sum, (name, ty, len)| with_property(sum, name, ty, *len))
        }
    }
}

fn with_text(checksum: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
    for character in text.chars() {
        hasher.update(&u32::from(character.to_ascii_lowercase()).to_le_bytes());
    }
    hasher.finalize()
}
