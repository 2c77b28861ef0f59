// Integers, and the schema language's functions of them.

#if defined(_MSC_VER)
#define POSEWIRE_INLINE __forceinline
#define POSEWIRE_COLD __declspec(noinline) inline
#elif defined(__GNUC__)
#define POSEWIRE_INLINE __attribute__((always_inline)) inline
#define POSEWIRE_COLD __attribute__((noinline)) inline
#else
#define POSEWIRE_INLINE inline
#define POSEWIRE_COLD inline
#endif

namespace posewire::v1 {
inline namespace numbers {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

/// Two's complement in 128 bits, for the few sums that outgrow 64. MSVC has no such type.
class i128 {
public:
    constexpr i128() = default;
    constexpr i128(u64 high, u64 low) : high_(high), low_(low) {}

    template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
    constexpr i128(T value) : low_(u64(value)) {
        if constexpr (std::is_signed_v<T>) high_ = value < 0 ? ~u64(0) : 0;
    }

    template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
    constexpr explicit operator T() const {
        return T(low_);
    }

    friend constexpr bool operator==(i128 a, i128 b) {
        return a.high_ == b.high_ && a.low_ == b.low_;
    }
    friend constexpr bool operator<(i128 a, i128 b) {
        return a.high_ == b.high_ ? a.low_ < b.low_ : i64(a.high_) < i64(b.high_);
    }
    friend constexpr bool operator!=(i128 a, i128 b) { return !(a == b); }
    friend constexpr bool operator>(i128 a, i128 b) { return b < a; }
    friend constexpr bool operator<=(i128 a, i128 b) { return !(b < a); }
    friend constexpr bool operator>=(i128 a, i128 b) { return !(a < b); }

    friend constexpr i128 operator+(i128 a, i128 b) {
        const u64 low = a.low_ + b.low_;
        return {a.high_ + b.high_ + u64(low < a.low_), low};
    }
    friend constexpr i128 operator-(i128 a) { return i128(~a.high_, ~a.low_) + 1; }
    friend constexpr i128 operator-(i128 a, i128 b) { return a + -b; }
    friend constexpr i128 operator&(i128 a, i128 b) { return {a.high_ & b.high_, a.low_ & b.low_}; }

    friend constexpr i128 operator<<(i128 a, i64 by) {
        if (by >= 64) return {a.low_ << (by - 64), 0};
        return by == 0 ? a : i128(a.high_ << by | a.low_ >> (64 - by), a.low_ << by);
    }
    /// As for a division, `a` is never negative.
    friend constexpr i128 operator>>(i128 a, i64 by) {
        if (by >= 64) return {0, a.high_ >> (by - 64)};
        return by == 0 ? a : i128(a.high_ >> by, a.low_ >> by | a.high_ << (64 - by));
    }

    friend constexpr i128 operator*(i128 a, i128 b) {
        i128 product;
        for (; b != 0; b = b >> 1) {
            if ((b.low_ & 1) != 0) product = product + a;
            a = a << 1;
        }
        return product;
    }
    /// A schema never divides with a negative number.
    friend constexpr i128 operator/(i128 a, i128 b) {
        i128 quotient;
        for (i64 bit = 126; bit >= 0; --bit) {
            if ((a >> bit) < b) continue;
            a = a - (b << bit);
            quotient = quotient + (i128(1) << bit);
        }
        return quotient;
    }
    friend constexpr i128 operator%(i128 a, i128 b) { return a - a / b * b; }

private:
    u64 high_ = 0;
    u64 low_ = 0;
};

}  // namespace numbers

template <class T>
constexpr T least(T a, T b) {
    return b < a ? b : a;
}

template <class T>
constexpr T greatest(T a, T b) {
    return a < b ? b : a;
}

constexpr bool is_within(i64 value, i64 lowest, i64 highest) {
    return lowest <= value && value <= highest;
}

template <class T>
constexpr T absolute(T value) {
    if constexpr (std::is_unsigned_v<T>)
        return value;
    else
        return value < 0 ? -value : value;
}

/// Picks a value without a branch: on the wire, flags are as good as random.
template <class T>
POSEWIRE_INLINE T choose(bool condition, T then, T otherwise) {
    if constexpr (std::is_same_v<T, i64> || std::is_same_v<T, u64>) {
        return otherwise ^ ((then ^ otherwise) & (T(0) - T(condition)));
    } else {
        return condition ? then : otherwise;
    }
}

/// The low 0 to 64 bits.
constexpr u64 mask(i64 width) { return (u64(width < 64) << (width & 63)) - 1; }

/// The low 1 to 64 bits, as two's complement.
constexpr i64 as_signed(u64 bits, i64 width) { return i64(bits << (-width & 63)) >> (-width & 63); }

/// Half the range of 1 to 64 bits.
constexpr u64 bias(i64 width) { return u64(1) << ((width - 1) & 63); }

template <class To, class From>
To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

inline u32 bits_of(float real) { return v1::bit_cast<u32>(real); }
inline u64 bits_of(double real) { return v1::bit_cast<u64>(real); }

/// These test the bits, since a build with fast maths assumes that every float is finite.
inline bool is_finite(float real) { return (bits_of(real) >> 23 & 0xff) != 0xff; }
inline bool is_finite(double real) { return (bits_of(real) >> 52 & 0x7ff) != 0x7ff; }

constexpr i64 used_bits(u64 bits) {
#if defined(__GNUC__)
    return bits == 0 ? 0 : 64 - __builtin_clzll(bits);
#else
    i64 count = 0;
    for (i64 step = 32; step > 0; step /= 2) {
        if (bits >> (count + step) != 0) count += step;
    }
    return count + i64(bits != 0);
#endif
}

template <class T>
constexpr u64 magnitude(T value) {
    if constexpr (std::is_signed_v<T>)
        return value < 0 ? 0 - u64(value) : u64(value);
    else
        return value;
}

/// The bits that are not copies of the sign.
template <class T>
constexpr u64 significant(T value) {
    if constexpr (std::is_signed_v<T>)
        return u64(i64(value) ^ (i64(value) >> 63));
    else
        return value;
}

template <class... T>
constexpr i64 bit_length(T... values) {
    return used_bits((magnitude(values) | ...));
}

template <class... T>
constexpr i64 signed_width(T... values) {
    return used_bits((significant(values) | ...)) + 1;
}

}  // namespace posewire::v1
