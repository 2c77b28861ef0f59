//! The quantisers against the specification's own, on both sides of every tie and limit.

use posewire::{ErrorKind, NetVersion, PackedVector, Player, Pose, Quantized};
use posewire_spec::{Layout, Precision};
use serde_json::{Value as Json, json};

use crate::SCHEMA;

/// Powers of two, the ties and whole numbers beside them, and the floats beside those.
fn reals() -> impl Iterator<Item = f64> {
    let powers = [0, 1, 8, 20, 22, 23, 24, 30, 31, 40, 50, 51, 52, 53, 62, 63, 130];
    let near = |power| [-64.0, -63.5, -1.0, -0.5, 0.0, 0.5].map(|step| 2f64.powi(power) + step);
    let usual = powers.into_iter().flat_map(near).chain([0.3, 2.5, 360.0, 360.0 / 512.0, 1e300]);
    let usual = usual.flat_map(|real| [real, -real, real.next_down(), -real.next_up()]);
    usual.chain([f64::NAN, f64::INFINITY, f64::NEG_INFINITY])
}

fn exact(real: f64) -> Json {
    json!(format!("0x{:016x}", real.to_bits()))
}

fn assert_same<T: serde::Serialize>(
    (layout, precision): (&Layout, Precision),
    input: &Json,
    ours: Quantized<T>,
) {
    let theirs = layout.quantize(input, precision).unwrap();
    assert_eq!(
        (layout.from_wire_json(&json!(ours.value)), ours.loss.map(ErrorKind::name)),
        (Ok(theirs.value), theirs.losses.first().map(|loss| loss.kind.name())),
        "{} of {input} at version {}",
        layout.name(),
        layout.net_version()
    );
}

#[test]
fn vectors() {
    for (scale, bits, version) in
        [(1, 20, 17), (100, 32, 17), (1, 30, 17), (1, 20, 43), (10, 24, 43)]
    {
        let layout = SCHEMA.layout(&format!("PackedVector({scale},{bits})"), version).unwrap();
        let version = NetVersion(version);
        for xyz in reals().flat_map(|real| [[real; 3], [1.0, real, -2.0]]) {
            let ours = PackedVector::quantize(xyz, scale, bits, version);
            assert_same((&layout, Precision::Double), &json!(xyz.map(exact)), ours);
            let xyz = xyz.map(|real| real as f32);
            let ours = PackedVector::quantize(xyz, scale, bits, version);
            assert_same((&layout, Precision::Single), &json!(xyz.map(f64::from).map(exact)), ours);
        }
    }
}

/// Singles are rounded by a nudge, which must move every tie and nothing beside one.
#[test]
fn singles_round_as_the_standard_library_does() {
    let wholes = (0..30).flat_map(|power| [-2, -1, 0, 1].map(|step| ((1 << power) + step) as f32));
    let near = |real: f32| [real.next_down(), real, real.next_up()];
    let reals = wholes.flat_map(|whole| [whole, whole + 0.5, -whole, -whole - 0.5]).flat_map(near);
    for real in reals {
        let rounded = |version| PackedVector::quantize([real, 0.0, 0.0], 1, 30, version).value;
        let up = (f64::from(real) + 0.5).floor();
        assert_eq!(rounded(NetVersion::UE4_27), PackedVector::Scaled([up as i64, 0, 0]), "{real}");
        let away = real.round();
        assert_eq!(rounded(NetVersion::UE5_7), PackedVector::Scaled([away as i64, 0, 0]), "{real}");
    }
}

#[test]
fn angles() {
    for bits in [1, 8, 16] {
        let layout = SCHEMA.layout(&format!("Angle({bits})"), 43).unwrap();
        for degrees in reals() {
            let ours = posewire::quantize_angle(degrees, bits);
            assert_same((&layout, Precision::Double), &exact(degrees), ours);
        }
        assert_eq!(posewire::angle_to_degrees(1 << (bits - 1), bits), 180.0);
    }
}

#[test]
fn fixed_point() {
    let text = "Wide = n {\n n : i64 as fixed(1)\n}\nTenths = n {\n n : i8 as fixed(10)\n}";
    let schema = SCHEMA.clone().with_files(&[("fixed.wire", text)]).unwrap();
    for (name, scale, range) in [("Wide", 1, i64::MIN..=i64::MAX), ("Tenths", 10, -128..=127)] {
        let layout = schema.layout(name, 43).unwrap();
        for real in reals() {
            let ours = posewire::quantize_fixed(real, scale, range.clone());
            assert_same((&layout, Precision::Double), &exact(real), ours);
        }
    }
}

#[test]
fn each_form_of_a_vector_comes_back_as_centimetres() {
    let forms = [
        PackedVector::Scaled([30, -50, 0]),
        PackedVector::Unscaled([3, -5, 0]),
        PackedVector::Float32([3.0, -5.0, 0.0]),
        PackedVector::Float64([3.0, -5.0, 0.0]),
    ];
    assert_eq!(forms.map(|form| form.to_floats(10)), [[3.0, -5.0, 0.0]; 4]);
}

#[test]
fn every_kind_of_record_makes_the_same_message() {
    let players = [Player { uid: 7, location: [100, -200, 300], yaw: 64 }; 12];
    let poses = [Pose { uid: 7, location: [100.0f32, -200.0, 300.0], yaw: 90.0 }; 12];
    for version in [NetVersion::UE4_27, NetVersion::UE5_7] {
        let mut one = [0; 200];
        let mut other = [0; 200];
        let bits = posewire::encode(&players, version, &mut one).unwrap();
        assert_eq!(posewire::encode(&poses, version, &mut other), Ok(bits));
        assert_eq!(posewire::encoded_bits(&poses, version), Ok(bits.len()));
        let mut ints = [Player::default(); 12];
        let mut reals = [Pose::default(); 12];
        assert_eq!(posewire::decode_into(bits, version, &mut ints).unwrap(), players);
        assert_eq!(posewire::decode_into(bits, version, &mut reals).unwrap(), poses);
    }
}

/// A whole message takes a quicker way through the quantiser, which must lose and refuse the same.
#[test]
fn a_pose_is_written_as_its_quantised_player() {
    for version in [NetVersion::UE4_27, NetVersion::UE5_7] {
        for location in reals().flat_map(|real| [[real; 3], [1.0, real, -2.0]]) {
            let poses = [Pose { uid: 7, location, yaw: 0.0 }; 4];
            let Quantized { value, loss } = PackedVector::quantize(location, 1, 20, version);
            let players = [Player { uid: 7, location: value, yaw: 0 }; 4];
            let mut one = [0; 200];
            let mut other = [0; 200];
            let expected = posewire::encode(&players, version, &mut one).unwrap();
            let written = posewire::encode(&poses, version, &mut other).map_err(|e| e.kind());
            assert_eq!(written, loss.map_or(Ok(expected), Err), "{location:?}");
        }
    }
}
