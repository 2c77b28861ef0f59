// Unreal Engine's network encodings in C++17, in the shape of the engine's own NetSerialize.
//
// Each type has one function, which reads or writes according to the archive that it is given.
// Most go the same way: work out the bookkeeping fields as a writer would, serialise everything,
// and then Expect that the bookkeeping still matches the value. When saving it always does; when
// loading, that is the test of canonical form.
//
// Names in backticks, such as `bits.order`, are clauses of the specification.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace posewire {

// ---- 1. Bits ------------------------------------------------------------------------------------

enum class FaultKind {
    Truncated,
    CountTooLarge,
    Forbidden,
    TrailingBits,
    Noncanonical,
    OutOfRange
};

struct Fault {
    FaultKind Kind;
    size_t Bit;  // Counted from the start of the whole value.
    const char* Clause;
};

// As in the engine, a fault does not throw: reads give zeros from then on. The first fault is
// kept, and a value that met one must be discarded whole.
class Archive {
public:
    // Loads the bits from Start up to End, or up to the last byte if that comes sooner.
    static Archive Reader(uint32_t NetVersion, std::vector<uint8_t> Bytes, size_t Start,
                          size_t End) {
        Archive Ar(NetVersion, Start, /*Loading=*/true);
        Ar.End_ = std::max(Start, std::min(End, 8 * Bytes.size()));
        Ar.Bytes_ = std::move(Bytes);
        return Ar;
    }

    // Saves after Start zero bits.
    static Archive Writer(uint32_t NetVersion, size_t Start = 0) {
        Archive Ar(NetVersion, Start, /*Loading=*/false);
        Ar.Bytes_.resize((Start + 7) / 8);
        return Ar;
    }

    bool IsLoading() const { return Loading_; }
    bool IsError() const { return Error_.has_value(); }
    uint32_t NetVersion() const { return NetVersion_; }
    size_t Tell() const { return Next_ - Start_; }
    size_t BitsLeft() const { return Loading_ ? End_ - Next_ : 0; }
    const std::vector<uint8_t>& Bytes() const { return Bytes_; }
    const std::optional<Fault>& Error() const { return Error_; }
    const std::optional<Fault>& Noncanonical() const { return Noncanonical_; }

    // Lowest bit first, and never aligned (`bits.order`, `bits.field`). One bit at a time, for
    // clarity: this is the function to replace for speed.
    template <typename Unsigned>
    void SerializeBits(Unsigned& Value, int Width) {
        static_assert(std::is_unsigned_v<Unsigned>);
        uint64_t Field = Loading_ ? 0 : Value;
        Require(Width == 64 || Field >> Width == 0, "bits.field");
        if (Loading_ && BitsLeft() < static_cast<size_t>(Width)) {
            SetError({FaultKind::Truncated, Tell(), "bits.truncated"});
        }
        for (int Bit = 0; Bit < Width && !IsError(); ++Bit, ++Next_) {
            if (Loading_) {
                Field |= (uint64_t{Bytes_[Next_ / 8]} >> Next_ % 8 & 1) << Bit;
            } else {
                Bytes_.resize(Next_ / 8 + 1);
                Bytes_.back() |= static_cast<uint8_t>((Field >> Bit & 1) << Next_ % 8);
            }
        }
        Value = static_cast<Unsigned>(Field);
    }

    void SerializeFlag(bool& Flag) { SerializeBits(Flag, 1); }

    // The value plus half of the range, in 1 to 63 bits (`bits.signed`).
    void SerializeBiased(int64_t& Value, int Width) { SerializeSigned(Value, Width, true); }

    // Two's complement is the biased form with its top bit flipped (`bits.signed`).
    void SerializeSigned(int64_t& Value, int Width, bool Biased = false) {
        const uint64_t Half = uint64_t{1} << (Width - 1);
        const uint64_t Flip = Biased ? 0 : Half;
        uint64_t Field = (static_cast<uint64_t>(Value) + Half) ^ Flip;
        SerializeBits(Field, Width);
        Value = static_cast<int64_t>((Field ^ Flip) - Half);
    }

    void SetError(const Fault& Found) {
        if (!IsError()) Error_ = Found;
    }

    // A rule for the value that is being saved.
    void Require(bool Fits, const char* Clause) {
        if (!Loading_ && !Fits) SetError({FaultKind::OutOfRange, Tell(), Clause});
    }

    // Of the fields that a writer would have set otherwise, keeps the first (`bits.canonical`).
    void Expect(bool Canonical, size_t Bit, const char* Clause) {
        if (!Canonical && (!Noncanonical_ || Bit < Noncanonical_->Bit)) {
            Noncanonical_ = {FaultKind::Noncanonical, Bit, Clause};
        }
    }

    // Ends a loaded value. Padding is 7 if only whole bytes were known, or else 0 (`bits.length`).
    void Finish(size_t Padding, bool Strict) {
        if (BitsLeft() > Padding) SetError({FaultKind::TrailingBits, Tell(), "bits.length"});
        if (Strict && Noncanonical_) SetError(*Noncanonical_);
    }

private:
    Archive(uint32_t NetVersion, size_t Start, bool Loading)
        : Loading_(Loading), NetVersion_(NetVersion), Start_(Start), Next_(Start) {}

    bool Loading_;
    uint32_t NetVersion_;
    size_t Start_;
    size_t Next_;
    size_t End_ = 0;
    std::vector<uint8_t> Bytes_;
    std::optional<Fault> Error_;
    std::optional<Fault> Noncanonical_;
};

constexpr int BitLength(uint64_t Value) { return Value == 0 ? 0 : 1 + BitLength(Value >> 1); }

// C++20's std::bit_cast.
template <typename To, typename From>
To BitCast(From Value) {
    static_assert(sizeof(To) == sizeof(From));
    To Result;
    std::memcpy(&Result, &Value, sizeof(To));
    return Result;
}

// ---- 2. Integers --------------------------------------------------------------------------------

// A top bit follows only if setting it would stay below Max, which is at least 1 (`int.bounded`).
inline void SerializeInt(Archive& Ar, uint32_t& Value, uint32_t Max) {
    Ar.Require(Value < Max, "int.bounded.range");
    const int LowBits = BitLength(Max >> 1);
    const uint32_t Top = uint32_t{1} << LowBits;
    uint32_t Low = Value % Top;
    Ar.SerializeBits(Low, LowBits);
    bool High = Low + Top < Max && Value >= Top;
    if (Low + Top < Max) Ar.SerializeFlag(High);
    Value = High ? Low + Top : Low;
}

// Not LEB128: the flag comes before each seven bits (`int.packed`). The fifth group is the last,
// and bits above the 32nd are dropped (`int.packed.overlong`).
inline void SerializeIntPacked(Archive& Ar, uint32_t& Value) {
    const auto MoreAfter = [&](size_t Group) { return uint64_t{Value} >> 7 * (Group + 1) != 0; };
    const auto DigitOf = [&](size_t Group) { return Value >> 7 * Group & 127; };

    const size_t Start = Ar.Tell();
    std::array<bool, 5> More{};
    std::array<uint32_t, 5> Digit{};
    uint32_t Sum = 0;
    for (size_t Group = 0; Group < 5 && (Group == 0 || More[Group - 1]); ++Group) {
        More[Group] = MoreAfter(Group);
        Digit[Group] = DigitOf(Group);
        Ar.SerializeFlag(More[Group]);
        Ar.SerializeBits(Digit[Group], 7);
        Sum |= Digit[Group] << 7 * Group;
    }
    Value = Sum;
    for (size_t Group = 0; Group < 5; ++Group) {
        Ar.Expect(More[Group] == MoreAfter(Group), Start + 8 * Group, "int.packed");
        Ar.Expect(Digit[Group] == DigitOf(Group), Start + 8 * Group + 1, "int.packed");
    }
}

// ---- 3. Packed vectors --------------------------------------------------------------------------
// The scale never changes the bits, so only the quantisers take it.

using Ints = std::array<int64_t, 3>;

enum class VectorForm { Scaled, Unscaled, Float32, Float64 };

// A vector as sent. The form is part of the value (`vector.ue5.form`).
struct PackedVector {
    VectorForm Form = VectorForm::Scaled;
    Ints Xyz{};                   // In the integer forms.
    std::array<double, 3> Raw{};  // In the float forms. A double holds any float exactly.

    bool IsRaw() const { return Form == VectorForm::Float32 || Form == VectorForm::Float64; }
};

// Version 26 went back to the old layout (`vector.dialect`).
constexpr bool IsUe5(uint32_t NetVersion) { return NetVersion >= 23 && NetVersion != 26; }

// Goes by absolute value, so -1024 takes a bit more than it needs (`vector.ue4.width`).
inline uint32_t Ue4Header(const Ints& Xyz, int MaxBits) {
    int Length = 1;
    for (const int64_t Component : Xyz) {
        const auto Bits = static_cast<uint64_t>(Component);
        Length = std::max(Length, BitLength(Component < 0 ? 0 - Bits : Bits));
    }
    return static_cast<uint32_t>(std::min(Length, MaxBits) - 1);
}

// A bounded header, and three biased fields two bits wider than it says (`vector.ue4`).
inline void SerializeUe4Vector(Archive& Ar, Ints& Xyz, int MaxBits) {
    const size_t Start = Ar.Tell();
    uint32_t Header = Ue4Header(Xyz, MaxBits);
    SerializeInt(Ar, Header, static_cast<uint32_t>(MaxBits));
    for (int64_t& Component : Xyz) Ar.SerializeBiased(Component, static_cast<int>(Header) + 2);
    Ar.Expect(Header == Ue4Header(Xyz, MaxBits), Start, "vector.ue4.width");
}

// The fewest bits of two's complement, or 0 for floats (`vector.ue5.width`, `vector.ue5.raw`).
inline uint32_t Ue5Width(const PackedVector& Vector) {
    uint64_t Used = 0;
    for (const int64_t Each : Vector.Xyz) Used |= static_cast<uint64_t>(Each < 0 ? ~Each : Each);
    return Vector.IsRaw() ? 0 : static_cast<uint32_t>(BitLength(Used)) + 1;
}

template <typename Float, typename Bits>
void SerializeRawVector(Archive& Ar, std::array<double, 3>& Raw) {
    const size_t Start = Ar.Tell();
    bool Finite = true;
    for (double& Component : Raw) {
        auto Field = BitCast<Bits>(static_cast<Float>(Component));
        Ar.SerializeBits(Field, 8 * sizeof(Bits));
        Component = BitCast<Float>(Field);
        Finite = Finite && std::isfinite(Component);
    }
    Ar.Require(Finite, "vector.ue5.finite");
    if (!Finite) Ar.SetError({FaultKind::Forbidden, Start, "vector.ue5.finite"});
}

// A width, a mode, and three signed fields (`vector.ue5`) or floats (`vector.ue5.raw`).
inline void SerializeUe5Vector(Archive& Ar, PackedVector& Vector) {
    const size_t Start = Ar.Tell();
    uint32_t Width = Ue5Width(Vector);
    bool Mode = Vector.Form == VectorForm::Scaled || Vector.Form == VectorForm::Float64;
    Ar.SerializeBits(Width, 6);
    Ar.SerializeFlag(Mode);
    if (Width > 0) {
        Vector.Form = Mode ? VectorForm::Scaled : VectorForm::Unscaled;
        for (int64_t& Each : Vector.Xyz) Ar.SerializeSigned(Each, static_cast<int>(Width));
    } else if (Mode) {
        Vector.Form = VectorForm::Float64;
        SerializeRawVector<double, uint64_t>(Ar, Vector.Raw);
    } else {
        Vector.Form = VectorForm::Float32;
        SerializeRawVector<float, uint32_t>(Ar, Vector.Raw);
    }
    Ar.Expect(Width == Ue5Width(Vector), Start, "vector.ue5.width");
}

inline void SerializePackedVector(Archive& Ar, PackedVector& Vector, int MaxBits) {
    if (IsUe5(Ar.NetVersion())) return SerializeUe5Vector(Ar, Vector);
    if (Ar.IsLoading()) Vector.Form = VectorForm::Scaled;
    Ar.Require(Vector.Form == VectorForm::Scaled, "vector.dialect");
    SerializeUe4Vector(Ar, Vector.Xyz, MaxBits);
}

// ---- 4. Angles ----------------------------------------------------------------------------------
// An angle counts steps of 360 / 2^Bits degrees. A bare one is just SerializeBits (`angle.steps`).

constexpr int YawBits = 8;  // `angle.yaw`

using Rotator = std::array<uint32_t, 3>;  // Pitch, yaw and roll (`angle.rotator`).

// A flag, and then the step unless it is zero (`angle.axis`).
inline void SerializeAxis(Archive& Ar, uint32_t& Step, int Bits) {
    const size_t Start = Ar.Tell();
    bool Turned = Step != 0;
    Ar.SerializeFlag(Turned);
    Ar.SerializeBits(Step, Turned ? Bits : 0);
    Ar.Expect(Turned == (Step != 0), Start, "angle.flag");
}

inline void SerializeRotator(Archive& Ar, Rotator& Steps, int Bits) {
    for (uint32_t& Step : Steps) SerializeAxis(Ar, Step, Bits);
}

// ---- 5. UIDs ------------------------------------------------------------------------------------

// A flag, and then 32 or 64 bits (`uid.split`).
inline void SerializeUid(Archive& Ar, uint64_t& Uid) {
    const size_t Start = Ar.Tell();
    bool Wide = Uid > UINT32_MAX;
    Ar.SerializeFlag(Wide);
    Ar.SerializeBits(Uid, Wide ? 64 : 32);
    Ar.Expect(Wide == (Uid > UINT32_MAX), Start, "uid.wide");
}

// Two bits, and then 16, 32, 48 or 64. The sync message does not use this (`uid.stepped`).
inline void SerializeSteppedUid(Archive& Ar, uint64_t& Uid) {
    const auto FewestSteps = [&] { return static_cast<uint32_t>(BitLength(Uid >> 1) / 16); };
    const size_t Start = Ar.Tell();
    uint32_t Steps = FewestSteps();
    Ar.SerializeBits(Steps, 2);
    Ar.SerializeBits(Uid, 16 * (static_cast<int>(Steps) + 1));
    Ar.Expect(Steps == FewestSteps(), Start, "uid.stepped");
}

// ---- 6. The sync message ------------------------------------------------------------------------

struct Player {
    PackedVector Location;  // Scale 1, and in ue4 20 bits (`sync.location`).
    uint32_t Yaw = 0;
    uint64_t Uid = 0;
};

// The UID is last (`sync.player`).
inline void SerializePlayer(Archive& Ar, Player& Record) {
    SerializePackedVector(Ar, Record.Location, 20);
    SerializeAxis(Ar, Record.Yaw, YawBits);
    SerializeUid(Ar, Record.Uid);
}

// The shared buffer: records with no count (`sync.players`).
inline void SerializePlayers(Archive& Ar, std::vector<Player>& Players) {
    if (Ar.IsLoading()) {
        Players.clear();
        while (Ar.BitsLeft() >= 8 && !Ar.IsError()) SerializePlayer(Ar, Players.emplace_back());
    } else {
        for (Player& Record : Players) SerializePlayer(Ar, Record);
    }
}

// A count and the records (`sync.message`).
inline void SerializeSync(Archive& Ar, std::vector<Player>& Players) {
    constexpr size_t LeastRecordBits = 44;  // The same in both dialects (`sync.count`).
    auto Count = static_cast<uint32_t>(Players.size());
    SerializeIntPacked(Ar, Count);
    if (Ar.IsLoading()) {
        if (Count > Ar.BitsLeft() / LeastRecordBits) {
            Ar.SetError({FaultKind::CountTooLarge, Ar.Tell(), "sync.count"});
        }
        Players.assign(Ar.IsError() ? 0 : Count, Player{});
    }
    for (Player& Record : Players) SerializePlayer(Ar, Record);
    if (Ar.IsLoading() && Ar.IsError()) Players.clear();  // `sync.whole`
}

// ---- 7. Replicated movement ---------------------------------------------------------------------

// What an actor's class chose, and the wire does not say (`movement.settings`).
struct MovementSettings {
    int LocationScale = 100;
    int AngleBits = 8;
    int VelocityScale = 1;
};

struct Movement {
    bool Sleeping = false;
    PackedVector Location;
    Rotator Rotation{};
    PackedVector Velocity;
    std::optional<PackedVector> AngularVelocity;
    std::optional<uint32_t> ServerFrame;
    std::optional<uint32_t> PhysicsHandle;
    std::optional<PackedVector> Acceleration;
};

// The ue4 limit that comes with each level of precision (`movement.settings`).
constexpr int MaxBitsFor(int Scale) { return Scale < 10 ? 24 : Scale < 100 ? 27 : 30; }

// The flag that announces a part. A network version without the flag cannot have the part.
template <typename T>
void SerializePresence(Archive& Ar, std::optional<T>& Part, bool HasFlag, const char* Clause) {
    Ar.Require(HasFlag || !Part, Clause);
    bool Present = HasFlag && Part;
    if (HasFlag) Ar.SerializeFlag(Present);
    if (Ar.IsLoading()) Part = Present ? std::make_optional<T>() : std::nullopt;
}

// FRepMovement (`movement.layout`).
inline void SerializeMovement(Archive& Ar, Movement& Move, const MovementSettings& Settings) {
    const bool FourFlags = Ar.NetVersion() >= 25 && Ar.NetVersion() != 26;
    const int VelocityBits = MaxBitsFor(Settings.VelocityScale);

    Ar.SerializeFlag(Move.Sleeping);
    SerializePresence(Ar, Move.AngularVelocity, true, "movement.layout");
    SerializePresence(Ar, Move.ServerFrame, FourFlags, "movement.frames");
    SerializePresence(Ar, Move.PhysicsHandle, FourFlags, "movement.frames");
    SerializePackedVector(Ar, Move.Location, MaxBitsFor(Settings.LocationScale));
    SerializeRotator(Ar, Move.Rotation, Settings.AngleBits);
    SerializePackedVector(Ar, Move.Velocity, VelocityBits);
    if (Move.AngularVelocity) SerializePackedVector(Ar, *Move.AngularVelocity, VelocityBits);
    if (Move.ServerFrame) SerializeIntPacked(Ar, *Move.ServerFrame);
    if (Move.PhysicsHandle) SerializeIntPacked(Ar, *Move.PhysicsHandle);
    SerializePresence(Ar, Move.Acceleration, Ar.NetVersion() >= 35, "movement.acceleration");
    if (Move.Acceleration) SerializePackedVector(Ar, *Move.Acceleration, VelocityBits);
}

// ---- 8. Quantisation ----------------------------------------------------------------------------
// These need IEEE arithmetic, so do not build them with -ffast-math or /fp:fast.

enum class LossKind { None, OutOfRange, NonFinite };

// What the engine would send, and what was lost (`quantize.report`).
template <typename T>
struct [[nodiscard]] Quantized {
    T Value;
    LossKind Loss = LossKind::None;
};

// Not floor(X + 0.5), in which the addition can itself round.
inline double RoundTiesUp(double X) {
    const double Away = std::round(X);
    return X - Away == 0.5 ? Away + 1 : Away;
}

// Always in 32-bit floats, whatever the input's precision (`quantize.ue4`).
template <typename Float>
Quantized<PackedVector> QuantizeUe4(const std::array<Float, 3>& Input, int Scale, int MaxBits) {
    const double Lowest = -std::min(std::ldexp(1.0, MaxBits), 0x1p30);  // `quantize.ue4.saturate`
    const double Highest = std::min(std::ldexp(1.0, MaxBits) - 1, 0x1p30 - 64);
    Quantized<PackedVector> Result;
    for (size_t Axis = 0; Axis < 3; ++Axis) {
        const float Product = static_cast<float>(Input[Axis]) * static_cast<float>(Scale);
        if (!std::isfinite(Product)) return {{}, LossKind::NonFinite};  // `quantize.non-finite`
        const double Rounded = RoundTiesUp(Product);                    // `quantize.ue4.ties`
        if (Rounded < Lowest || Rounded > Highest) Result.Loss = LossKind::OutOfRange;
        Result.Value.Xyz[Axis] = static_cast<int64_t>(std::clamp(Rounded, Lowest, Highest));
    }
    return Result;
}

// In the precision of the sender's own vector (`quantize.ue5`).
template <typename Float>
Quantized<PackedVector> QuantizeUe5(const std::array<Float, 3>& Input, int Scale) {
    constexpr bool Wide = std::is_same_v<Float, double>;
    bool Raw = false;      // If any product is huge (`quantize.ue5.raw`).
    bool Unscaled = true;  // If every input is large (`quantize.ue5.unscaled`).
    for (const Float Component : Input) {
        if (!std::isfinite(Component)) return {{}, LossKind::NonFinite};  // `quantize.non-finite`
        Raw = Raw || std::abs(Component * static_cast<Float>(Scale)) >= (Wide ? 0x1p62 : 0x1p30);
        Unscaled = Unscaled && std::abs(Component) >= (Wide ? 0x1p52 : 0x1p23);
    }
    if (Raw) {
        const VectorForm Form = Wide ? VectorForm::Float64 : VectorForm::Float32;
        return {{Form, {}, {Input[0], Input[1], Input[2]}}};
    }
    PackedVector Vector{Unscaled ? VectorForm::Unscaled : VectorForm::Scaled};
    for (size_t Axis = 0; Axis < 3; ++Axis) {
        const Float Product = Input[Axis] * static_cast<Float>(Unscaled ? 1 : Scale);
        Vector.Xyz[Axis] = std::llround(Product);  // Ties go away from zero (`quantize.ue5.ties`).
    }
    return {Vector};
}

// Whole turns wrap (`quantize.angle`), and ties go up (`quantize.angle.ties`).
inline Quantized<uint32_t> QuantizeAngle(double Degrees, int Bits) {
    if (!std::isfinite(Degrees)) return {0, LossKind::NonFinite};  // `quantize.non-finite`
    const double Steps = RoundTiesUp(std::ldexp(std::fmod(Degrees, 360), Bits) / 360);
    return {static_cast<uint32_t>(static_cast<int32_t>(Steps)) % (uint32_t{1} << Bits)};
}

// Only the scaled form is divided (`quantize.decode`, `vector.ue5.unscaled`).
inline std::array<double, 3> ToCentimetres(const PackedVector& Vector, int Scale) {
    if (Vector.IsRaw()) return Vector.Raw;
    const double Divisor = Vector.Form == VectorForm::Scaled ? Scale : 1;
    const auto At = [&](size_t Axis) { return static_cast<double>(Vector.Xyz[Axis]) / Divisor; };
    return {At(0), At(1), At(2)};
}

// Always in [0, 360), and exact (`angle.steps`).
inline double ToDegrees(uint32_t Step, int Bits) { return std::ldexp(Step * 360.0, -Bits); }

}  // namespace posewire
