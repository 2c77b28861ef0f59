//! The standard types that the codec has no methods for. Users reach them through generated code,
//! and so do we.

use posewire::generated::{self, FString};
use posewire::{Error, Reader, Writer};
use serde_json::{Value as Json, json};

use super::{int, triple};

pub(super) const NORMAL_SCALE: u32 = 32767;

pub(super) fn read(reader: &mut Reader<'_>, name: &str) -> Option<Result<Json, Error>> {
    Some(match name {
        "NetGuid" => reader.read(generated::read_net_guid).map(|id| json!(id)),
        "NetQuantizeNormal" => reader.read(generated::read_net_quantize_normal).map(|n| json!(n)),
        "FString" => reader.read(generated::read_f_string).map(|text| match text {
            FString::Narrow(units) => json!({ "narrow": units }),
            FString::Wide(units) => json!({ "wide": units }),
        }),
        _ => return None,
    })
}

pub(super) fn write(writer: &mut Writer<'_>, name: &str, json: &Json) -> Option<Result<(), Error>> {
    let mut string = |text: FString<'_>| writer.write(|w| generated::write_f_string(w, text));
    Some(match name {
        "FString" if json["wide"].is_null() => {
            string(FString::Narrow((&ints(&json["narrow"])?).into()))
        }
        "FString" => string(FString::Wide((&ints(&json["wide"])?).into())),
        "NetGuid" => {
            let id = int(json)?;
            writer.write(|w| generated::write_net_guid(w, id))
        }
        "NetQuantizeNormal" => {
            let xyz = triple(json, int)?;
            writer.write(|w| generated::write_net_quantize_normal(w, xyz))
        }
        _ => return None,
    })
}

fn ints<T: TryFrom<i128>>(json: &Json) -> Option<Vec<T>> {
    json.as_array()?.iter().map(int).collect()
}
