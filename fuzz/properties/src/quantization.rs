//! The codec's quantisers agree with the specification's, and keep within its error bounds.

use arbitrary::{Result, Unstructured};
use posewire::{Dialect, ErrorKind, NetVersion, PackedVector, Pose, Quantized, Writer};
use posewire_spec::{Layout, Precision};
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

use super::schema::STANDARD;
use super::seeds::{Seeds, of_operation};

const SETTINGS: [(u32, u8); 5] = [(1, 20), (10, 24), (100, 30), (1, 2), (1000, 32)];

/// Arbitrary floats, many of them on or beside a tie or a limit.
pub fn quantized_values(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let version = *data.choose(&[NetVersion::UE4_27, NetVersion::UE5_7])?;
        let &(scale, max_bits) = data.choose(&SETTINGS)?;
        let angle_bits = data.int_in_range(1..=16)?;
        let precision = *data.choose(&[Precision::Single, Precision::Double])?;
        let mut xyz = [real(&mut data)?, real(&mut data)?, real(&mut data)?];
        if precision == Precision::Single {
            xyz = xyz.map(|real| (real as f32).into());
        }
        let degrees =
            real(&mut data)? * *data.choose(&[1.0, 360.0 / f64::from(1 << angle_bits)])?;
        vector(xyz, (scale, max_bits), version, precision);
        angle(degrees, angle_bits);
        pose(Pose { uid: data.arbitrary()?, location: xyz, yaw: degrees }, version);
        Ok(())
    };
    let _ = run(Unstructured::new(data));
}

/// Each vector's floats, as the location and as the angle, in its dialect and at its scale.
pub(super) fn seeds(vectors: &[Vector]) -> Seeds {
    let seed = |vector: &Vector| {
        let given = &vector.input["real"];
        let scale = &vector.input["args"][0];
        let reals = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        let setting = SETTINGS.iter().position(|(own, _)| scale == own).unwrap_or(0);
        let mut seed = vec![u8::from(vector.input["net_version"] != 17), setting as u8, 7, 1];
        for real in reals.iter().cycle().take(4) {
            let bits = hex::decode(real.as_str()?.strip_prefix("0x")?).ok()?;
            let real = match bits[..] {
                [a, b, c, d] => f32::from_be_bytes([a, b, c, d]).into(),
                _ => f64::from_be_bytes(bits.try_into().ok()?),
            };
            seed.push(0);
            seed.extend(real.to_le_bytes());
        }
        Some(seed)
    };
    of_operation(vectors, "quantize").filter_map(seed).collect()
}

fn real(data: &mut Unstructured<'_>) -> Result<f64> {
    let magnitude = match data.int_in_range(0..=7)? {
        0 => return data.arbitrary(),
        1 => *data.choose(&[0.0, f64::INFINITY, f64::NAN, 1e38, 1e300])?,
        2 | 3 => {
            2f64.powi(data.int_in_range(-2..=64)?) + f64::from(data.int_in_range(-130..=2)?) / 2.0
        }
        4 | 5 => f64::from(data.int_in_range(0..=4_200_000)?) / 4.0,
        _ => f64::from(data.arbitrary::<u32>()?) / 1e4,
    };
    let nudged =
        *data.choose(&[magnitude, magnitude, magnitude.next_up(), magnitude.next_down()])?;
    Ok(if data.arbitrary()? { -nudged } else { nudged })
}

fn exact(real: f64) -> Json {
    json!(format!("0x{:016x}", real.to_bits()))
}

fn layout(ty: &str, version: NetVersion) -> Layout {
    STANDARD.layout(ty, version.0).expect("a standard type")
}

fn assert_same(layout: &Layout, input: &Json, precision: Precision, ours: Quantized<Json>) {
    let theirs = layout.quantize(input, precision).expect("numbers");
    let losses =
        (ours.loss.map(ErrorKind::name), theirs.losses.first().map(|loss| loss.kind.name()));
    assert_eq!(
        (layout.from_wire_json(&ours.value), losses.0),
        (Ok(theirs.value), losses.1),
        "{} of {input}",
        layout.name()
    );
}

fn vector(xyz: [f64; 3], (scale, max_bits): (u32, u8), version: NetVersion, precision: Precision) {
    let Quantized { value, loss } = match precision {
        Precision::Single => {
            PackedVector::quantize(xyz.map(|real| real as f32), scale, max_bits, version)
        }
        Precision::Double => PackedVector::quantize(xyz, scale, max_bits, version),
    };
    let layout = layout(&format!("PackedVector({scale},{max_bits})"), version);
    assert_same(
        &layout,
        &json!(xyz.map(exact)),
        precision,
        Quantized { value: json!(value), loss },
    );
    assert_eq!(Writer::measuring(version).packed_vector(value, max_bits), Ok(()));
    let is_single = precision == Precision::Single || version.dialect() == Dialect::Ue4;
    for (input, output) in xyz.into_iter().zip(value.to_floats(scale)).filter(|_| loss.is_none()) {
        let bound =
            0.5 / f64::from(scale) + input.abs() * 2f64.powi(if is_single { -22 } else { -51 });
        assert!((input - output).abs() <= bound, "{input} came back as {output} at scale {scale}");
    }
}

fn angle(degrees: f64, bits: u8) {
    let Quantized { value, loss } = posewire::quantize_angle(degrees, bits);
    let layout = layout(&format!("Angle({bits})"), NetVersion::UE5_7);
    assert_same(
        &layout,
        &exact(degrees),
        Precision::Double,
        Quantized { value: json!(value), loss },
    );
    let apart = (posewire::angle_to_degrees(value, bits) - degrees % 360.0).rem_euclid(360.0);
    assert!(loss.is_some() || apart.min(360.0 - apart) <= 180.0 / f64::from(1 << bits) + 1e-12);
}

/// A loss is an error unless the writer saturates, and then it is counted.
fn pose(pose: Pose, version: NetVersion) {
    let layout = layout("Player", version);
    let input =
        json!({ "uid": pose.uid, "location": pose.location.map(exact), "yaw": exact(pose.yaw) });
    let expected = layout.quantize(&input, Precision::Double).expect("a player");
    let mut buffer = [0; 40];
    let mut writer = Writer::new(&mut buffer, version).saturating();
    assert_eq!((writer.player(&pose), writer.losses()), (Ok(()), expected.losses.len().min(1)));
    assert_eq!(
        Ok(writer.finish().bytes().collect()),
        layout.write(&expected.value).map(|encoded| encoded.bytes)
    );
    let refusal = Writer::measuring(version).player(&pose).err().map(|error| error.kind().name());
    assert_eq!(refusal, expected.losses.first().map(|loss| loss.kind.name()));
}
