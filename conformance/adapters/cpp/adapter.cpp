// Answers `posewire check` for posewire.hpp, as the adapter protocol describes. It needs
// nlohmann/json, which Debian calls nlohmann-json3-dev.
//
//     g++ -std=c++17 adapter.cpp -o adapter
//     posewire check -- ./adapter [--strict]

#include <functional>
#include <iostream>
#include <map>

#include "posewire.hpp"
#include "wire_json.hpp"

namespace {

using namespace posewire;

Json Unsupported(const char* Why) { return {{"unsupported", Why}}; }

// ---- decode and encode --------------------------------------------------------------------------

// Runs one type's function on an archive. Takes the value when saving, and gives it when loading.
using Serializer = std::function<Json(Archive& Ar, const Json& Args, const Json& Value)>;

template <typename T, typename Function>
Serializer Bind(Function Serialize) {
    return [Serialize](Archive& Ar, const Json& Args, const Json& Given) {
        T Value = Ar.IsLoading() ? T{} : FromJson<T>(Given);
        if constexpr (std::is_invocable_v<Function, Archive&, T&>) {
            Serialize(Ar, Value);
        } else {
            Serialize(Ar, Value, Args);
        }
        return ToJson(Value);
    };
}

const std::map<std::string, Serializer>& Types() {
    static const std::map<std::string, Serializer> Table{
        {"BoundedInt",
         Bind<uint32_t>([](auto& Ar, auto& V, auto& Args) { SerializeInt(Ar, V, Args[0]); })},
        {"PackedInt", Bind<uint32_t>(SerializeIntPacked)},
        {"PackedVector", Bind<PackedVector>([](auto& Ar, auto& V, auto& Args) {
             SerializePackedVector(Ar, V, Args[1]);
         })},
        {"Ue4Vector",
         Bind<Ints>([](auto& Ar, auto& V, auto& Args) { SerializeUe4Vector(Ar, V, Args[1]); })},
        {"Ue5Vector", Bind<PackedVector>(SerializeUe5Vector)},
        {"Angle",
         Bind<uint32_t>([](auto& Ar, auto& V, auto& Args) { Ar.SerializeBits(V, Args[0]); })},
        {"Axis",
         Bind<uint32_t>([](auto& Ar, auto& V, auto& Args) { SerializeAxis(Ar, V, Args[0]); })},
        {"Yaw", Bind<uint32_t>([](auto& Ar, auto& V) { SerializeAxis(Ar, V, YawBits); })},
        {"Rotator",
         Bind<Rotator>([](auto& Ar, auto& V, auto& Args) { SerializeRotator(Ar, V, Args[0]); })},
        {"Uid", Bind<uint64_t>(SerializeUid)},
        {"SteppedUid", Bind<uint64_t>(SerializeSteppedUid)},
        {"Player", Bind<Player>(SerializePlayer)},
        {"Players", Bind<std::vector<Player>>(SerializePlayers)},
        {"Sync", Bind<SyncMessage>([](auto& Ar, auto& V) { SerializeSync(Ar, V.Players); })},
        {"Movement", Bind<Movement>([](auto& Ar, auto& V, auto& Args) {
             SerializeMovement(Ar, V, {Args[0], Args[1], Args[2]});
         })},
        {"MovementVector", Bind<PackedVector>([](auto& Ar, auto& V, auto& Args) {
             SerializePackedVector(Ar, V, MaxBitsFor(Args[0]));
         })},
    };
    return Table;
}

std::vector<uint8_t> FromHex(const std::string& Hex) {
    std::vector<uint8_t> Bytes;
    for (size_t At = 0; At < Hex.size(); At += 2) {
        Bytes.push_back(static_cast<uint8_t>(std::stoul(Hex.substr(At, 2), nullptr, 16)));
    }
    return Bytes;
}

std::string ToHex(const std::vector<uint8_t>& Bytes) {
    constexpr const char* Digits = "0123456789abcdef";
    std::string Hex;
    for (const uint8_t Byte : Bytes) Hex += {Digits[Byte / 16], Digits[Byte % 16]};
    return Hex;
}

Json Refusal(const Fault& Error) {
    constexpr std::array Names{"truncated",     "count_too_large", "forbidden",
                               "trailing_bits", "noncanonical",    "out_of_range"};
    return {{"error", Names[static_cast<size_t>(Error.Kind)]}, {"at", Error.Bit}};
}

Json Decode(const Serializer& Serialize, const Json& Request, bool Strict) {
    const size_t Offset = Request.at("offset");
    const bool Exact = Request.contains("bits");
    const size_t End = Exact ? Offset + Request.at("bits").get<size_t>() : SIZE_MAX;
    Archive Ar =
        Archive::Reader(Request.at("net_version"), FromHex(Request.at("hex")), Offset, End);
    const Json Value = Serialize(Ar, Request.at("args"), nullptr);
    Ar.Finish(Exact ? 0 : 7, Strict);
    if (Ar.IsError()) return Refusal(*Ar.Error());

    Json Reply{{"value", Value}, {"bits", Ar.Tell()}};
    if (Ar.Noncanonical()) Reply["noncanonical_at"] = Ar.Noncanonical()->Bit;
    return Reply;
}

Json Encode(const Serializer& Serialize, const Json& Request) {
    Archive Ar = Archive::Writer(Request.at("net_version"), Request.at("offset"));
    try {
        Serialize(Ar, Request.at("args"), Request.at("value"));
    } catch (const std::range_error&) {
        return {{"error", "out_of_range"}};
    }
    if (Ar.IsError()) return {{"error", "out_of_range"}};
    return {{"hex", ToHex(Ar.Bytes())}, {"bits", Ar.Tell()}};
}

// ---- quantize and dequantize --------------------------------------------------------------------

bool IsVector(const std::string& Type) { return Type.find("Vector") != std::string::npos; }
bool IsAngle(const std::string& Type) { return Type == "Angle" || Type == "Axis" || Type == "Yaw"; }

Json WithLoss(const Json& Value, LossKind Loss) {
    Json Reply{{"value", Value}};
    if (Loss == LossKind::OutOfRange) Reply["loss"] = "out_of_range";
    if (Loss == LossKind::NonFinite) Reply["loss"] = "non_finite";
    return Reply;
}

template <typename Float>
Json QuantizeVector(const std::string& Type, const Json& Request) {
    const Json& Args = Request.at("args");
    const int Scale = Args[0];
    std::array<Float, 3> Input{};
    for (size_t Axis = 0; Axis < 3; ++Axis) {
        Input[Axis] = static_cast<Float>(ParseFloat(Request.at("real").at(Axis)));
    }
    const bool Ue5 =
        Type == "Ue5Vector" || (Type != "Ue4Vector" && IsUe5(Request.at("net_version")));
    const int MaxBits = Args.size() == 2 ? Args[1].get<int>() : MaxBitsFor(Scale);
    const auto [Vector, Loss] =
        Ue5 ? QuantizeUe5(Input, Scale) : QuantizeUe4(Input, Scale, MaxBits);
    return WithLoss(Type == "Ue4Vector" ? ToJson(Vector.Xyz) : ToJson(Vector), Loss);
}

Json Quantize(const std::string& Type, const Json& Request) {
    const Json& Real = Request.at("real");
    if (IsVector(Type)) {
        return IsFloat32(Real[0]) ? QuantizeVector<float>(Type, Request)
                                  : QuantizeVector<double>(Type, Request);
    }
    if (IsAngle(Type)) {
        const int Bits = Type == "Yaw" ? YawBits : Request.at("args")[0].get<int>();
        const auto [Step, Loss] = QuantizeAngle(ParseFloat(Real), Bits);
        return WithLoss(Step, Loss);
    }
    if (Type != "Rotator") return Unsupported("this type has no quantiser");
    Json Steps;
    LossKind Worst = LossKind::None;
    for (const Json& Degrees : Real) {
        const auto [Step, Loss] = QuantizeAngle(ParseFloat(Degrees), Request.at("args")[0]);
        Steps.push_back(Step);
        Worst = std::max(Worst, Loss);
    }
    return WithLoss(Steps, Worst);
}

Json Dequantize(const std::string& Type, const Json& Request) {
    const Json& Args = Request.at("args");
    const Json& Value = Request.at("value");
    if (IsVector(Type)) {
        const Json Tagged = Type == "Ue4Vector" ? Json{{"scaled", Value}} : Value;
        return {{"real", ToCentimetres(FromJson<PackedVector>(Tagged), Args[0])}};
    }
    if (IsAngle(Type)) {
        return {{"real", ToDegrees(Value, Type == "Yaw" ? YawBits : Args[0].get<int>())}};
    }
    if (Type != "Rotator") return Unsupported("this type has no quantiser");
    Json Degrees;
    for (const Json& Step : Value) Degrees.push_back(ToDegrees(Step, Args[0]));
    return {{"real", Degrees}};
}

// ---- The conversation ---------------------------------------------------------------------------

// Each with its scale and `max_bits`.
const std::map<std::string, std::array<int, 2>>& NamedVectors() {
    static const std::map<std::string, std::array<int, 2>> Table{
        {"NetQuantize", {1, 20}}, {"NetQuantize10", {10, 24}}, {"NetQuantize100", {100, 30}}};
    return Table;
}

Json Hello(bool Strict) {
    Json Names;
    for (const auto& Entry : Types()) Names.push_back(Entry.first);
    for (const auto& Entry : NamedVectors()) Names.push_back(Entry.first);
    return {{"protocol", 1},
            {"name", "cpp"},
            {"operations", {"decode", "encode", "quantize", "dequantize"}},
            {"types", Names},
            {"dialects", Json::array({"ue4", "ue5"})},
            {"strict", Strict}};
}

// The NetQuantize family are packed vectors by other names (`vector.named`).
Json Unaliased(Json Request) {
    const auto Alias = NamedVectors().find(Request.value("type", ""));
    if (Alias != NamedVectors().end()) {
        Request.update({{"type", "PackedVector"}, {"args", Alias->second}});
    }
    return Request;
}

Json Answer(const Json& Request, bool Strict) {
    const std::string Operation = Request.at("op");
    if (Operation == "hello") return Hello(Strict);
    const auto Type = Types().find(Request.value("type", ""));
    if (Type == Types().end()) return Unsupported("no such type");
    if (Operation == "decode") return Decode(Type->second, Request, Strict);
    if (Operation == "encode") return Encode(Type->second, Request);
    if (Operation == "quantize") return Quantize(Type->first, Request);
    if (Operation == "dequantize") return Dequantize(Type->first, Request);
    return Unsupported("no such operation");
}

}  // namespace

int main(int Count, char** Arguments) try {
    const bool Strict = Count == 2 && std::string(Arguments[1]) == "--strict";
    if (Count > 1 && !Strict) throw std::invalid_argument("the only option is --strict");
    for (std::string Line; std::getline(std::cin, Line);) {
        const Json Request = Json::parse(Line);
        Json Reply = Answer(Unaliased(Request), Strict);
        Reply["id"] = Request.at("id");
        std::cout << Reply << '\n' << std::flush;
    }
} catch (const std::exception& Error) {
    std::cerr << "adapter: " << Error.what() << '\n';
    return 2;
}
