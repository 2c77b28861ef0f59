// From centimetres and degrees to what the engine sends, and back.

namespace posewire::v1 {

/// A wire value, and what was lost on the way to it beyond rounding.
template <class T>
struct Quantized {
    T value{};
    FaultKind loss = FaultKind::none;
};

/// Rounds ties up, and saturates. Adding a half first would round twice.
inline Quantized<i64> round_within(double real, i64 lowest, i64 highest) {
    if (real >= 0x1p63) return {highest, FaultKind::out_of_range};
    if (real < -0x1p63) return {lowest, FaultKind::out_of_range};
    const double below = std::floor(real);
    const i64 rounded = i64(below) + i64(real - below >= 0.5);
    const i64 saturated = greatest(lowest, least(rounded, highest));
    return {saturated, saturated == rounded ? FaultKind::none : FaultKind::out_of_range};
}

/// `quantize.angle`, for 1 to 16 bits.
inline Quantized<u16> quantize_angle(double degrees, int bits) {
    if (bits < 1 || bits > 16) return {0, FaultKind::bad_argument};
    if (!is_finite(degrees)) return {0, FaultKind::non_finite};
    const i64 steps = i64(1) << bits;
    const double scaled = std::fmod(degrees, 360.0) * double(steps) / 360.0;
    return {u16(round_within(scaled, -steps, steps).value & (steps - 1))};
}

inline double angle_to_degrees(u16 step, int bits) { return std::ldexp(step * 360.0, -bits); }

/// `quantize.fixed`
inline Quantized<i64> quantize_fixed(double real, u32 scale, i64 lowest, i64 highest) {
    if (!is_finite(real)) return {greatest(lowest, least<i64>(0, highest)), FaultKind::non_finite};
    return round_within(real * scale, lowest, highest);
}

/// `quantize.ue4`, for a `max_bits` of 2 to 32. The engine works in 32-bit floats.
template <class Real>
Quantized<std::array<i64, 3>> quantize_ue4(const std::array<Real, 3>& xyz, u32 scale,
                                           int max_bits) {
    if (max_bits < 2 || max_bits > 32) return {{}, FaultKind::bad_argument};
    const i64 lowest = -(i64(1) << least(max_bits, 30));
    const i64 highest = least((i64(1) << max_bits) - 1, (i64(1) << 30) - 64);
    Quantized<std::array<i64, 3>> result;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const float scaled = float(xyz[axis]) * float(scale);
        if (!is_finite(scaled)) return {{}, FaultKind::non_finite};
        const Quantized<i64> rounded = round_within(double(scaled), lowest, highest);
        result.value[axis] = rounded.value;
        if (rounded.loss != FaultKind::none) result.loss = rounded.loss;
    }
    return result;
}

/// `quantize.ue5`. `Vector` is the generated `Ue5Vector`, and `Real` is `float` or `double`.
template <class Vector, class Real>
Quantized<Vector> quantize_ue5(const std::array<Real, 3>& xyz, u32 scale) {
    constexpr bool is_single = std::is_same_v<Real, float>;
    constexpr Real raw_from = Real(is_single ? 0x1p30 : 0x1p62);
    constexpr Real unscaled_from = Real(is_single ? 0x1p23 : 0x1p52);
    if (!all_finite(xyz)) return {make<Vector, Vector::scaled>({}), FaultKind::non_finite};
    std::array<i64, 3> scaled{};
    std::array<i64, 3> unscaled{};
    bool is_all_large = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Real product = xyz[axis] * Real(scale);
        if (std::fabs(product) >= raw_from || std::fabs(xyz[axis]) >= raw_from) {
            return {make<Vector, (is_single ? Vector::float32 : Vector::float64)>(xyz)};
        }
        scaled[axis] = std::llround(product);
        unscaled[axis] = std::llround(xyz[axis]);
        is_all_large = is_all_large && std::fabs(xyz[axis]) >= unscaled_from;
    }
    if (is_all_large) return {make<Vector, Vector::unscaled>(unscaled)};
    return {make<Vector, Vector::scaled>(scaled)};
}

/// A `PackedVector` for either engine, given the generated `is_ue5(net_version)`.
template <class Vector, class Real>
Quantized<Vector> quantize_vector(const std::array<Real, 3>& xyz, u32 scale, int max_bits,
                                  bool ue5) {
    if (ue5) return quantize_ue5<Vector>(xyz, scale);
    const auto clamped = quantize_ue4(xyz, scale, max_bits);
    return {make<Vector, Vector::scaled>(clamped.value), clamped.loss};
}

/// The centimetres of a `PackedVector`.
template <class Vector>
std::array<double, 3> vector_to_reals(const Vector& vector, u32 scale) {
    const double divisor = vector.held.index() == Vector::scaled ? scale : 1;
    std::array<double, 3> reals{};
    open_up(vector, [&](const auto& xyz) {
        for (std::size_t axis = 0; axis < 3; ++axis) reals[axis] = double(xyz[axis]) / divisor;
    });
    return reals;
}

}  // namespace posewire::v1
