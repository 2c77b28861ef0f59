// The values of posewire.hpp in the wire form of JSON (spec/schema-language.md).
#pragma once

#include <charconv>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

#include "posewire.hpp"

namespace posewire {

using Json = nlohmann::json;

// One function for each type converts in both directions, as an archive does for bits.
enum class Direction { FromJson, ToJson };

// Throws std::range_error for a number that the C++ type cannot hold, rather than wrapping it.
// A 64-bit integer is shown as a string, since a double would lose its low bits (`uid.exact`).
template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
void Convert(Direction Way, Json& Node, Integer& Value) {
    if (Way == Direction::ToJson) {
        Node = sizeof(Integer) == 8 ? Json(std::to_string(Value)) : Json(Value);
        return;
    }
    const std::string Text = Node.is_string() ? Node.get<std::string>() : Node.dump();
    const auto [Stop, Error] = std::from_chars(Text.data(), Text.data() + Text.size(), Value);
    if (Error != std::errc() || *Stop != '\0') throw std::range_error(Text);
}

inline void Convert(Direction Way, Json& Node, bool& Flag) {
    if (Way == Direction::ToJson) Node = Flag;
    Flag = Node == true;
}

// A float is its bits: "0x" and then 8 or 16 hex digits.
inline bool IsFloat32(const Json& Bits) { return Bits.get<std::string>().size() == 10; }

inline double ParseFloat(const Json& Bits) {
    const uint64_t Field = std::stoull(Bits.get<std::string>(), nullptr, 16);
    return IsFloat32(Bits) ? BitCast<float>(static_cast<uint32_t>(Field)) : BitCast<double>(Field);
}

inline Json ShowFloat(double Value, bool Float32) {
    std::ostringstream Text;
    Text << "0x" << std::hex << std::setfill('0') << std::setw(Float32 ? 8 : 16)
         << (Float32 ? BitCast<uint32_t>(static_cast<float>(Value)) : BitCast<uint64_t>(Value));
    return Text.str();
}

template <typename T>
void Convert(Direction Way, Json& Node, std::array<T, 3>& Items) {
    for (size_t Index = 0; Index < 3; ++Index) Convert(Way, Node[Index], Items[Index]);
}

inline void Convert(Direction Way, Json& Node, PackedVector& Vector) {
    constexpr std::array Names{"scaled", "unscaled", "float32", "float64"};
    for (size_t Form = 0; Form < Names.size(); ++Form) {
        if (Node.contains(Names[Form])) Vector.Form = static_cast<VectorForm>(Form);
    }
    Json& Xyz = Node[Names[static_cast<size_t>(Vector.Form)]];
    if (!Vector.IsRaw()) return Convert(Way, Xyz, Vector.Xyz);
    for (size_t Axis = 0; Axis < 3; ++Axis) {
        if (Way == Direction::FromJson) {
            Vector.Raw[Axis] = ParseFloat(Xyz[Axis]);
        } else {
            Xyz[Axis] = ShowFloat(Vector.Raw[Axis], Vector.Form == VectorForm::Float32);
        }
    }
}

inline void Convert(Direction Way, Json& Node, Player& Record) {
    Convert(Way, Node["uid"], Record.Uid);
    Convert(Way, Node["location"], Record.Location);
    Convert(Way, Node["yaw"], Record.Yaw);
}

inline void Convert(Direction Way, Json& Node, std::vector<Player>& Players) {
    if (Way == Direction::ToJson) Node = Json::array();
    if (Way == Direction::FromJson) Players.resize(Node.size());
    for (size_t Index = 0; Index < Players.size(); ++Index) {
        Convert(Way, Node[Index], Players[Index]);
    }
}

struct SyncMessage {
    std::vector<Player> Players;
};

inline void Convert(Direction Way, Json& Node, SyncMessage& Message) {
    Convert(Way, Node["players"], Message.Players);
}

// An absent field is left out.
template <typename T>
void ConvertOptional(Direction Way, Json& Record, const char* Name, std::optional<T>& Part) {
    if (Record.contains(Name)) Part.emplace();
    if (Part) Convert(Way, Record[Name], *Part);
}

inline void Convert(Direction Way, Json& Node, Movement& Move) {
    Convert(Way, Node["sleeping"], Move.Sleeping);
    Convert(Way, Node["location"], Move.Location);
    Convert(Way, Node["rotation"], Move.Rotation);
    Convert(Way, Node["velocity"], Move.Velocity);
    ConvertOptional(Way, Node, "angular_velocity", Move.AngularVelocity);
    ConvertOptional(Way, Node, "server_frame", Move.ServerFrame);
    ConvertOptional(Way, Node, "physics_handle", Move.PhysicsHandle);
    ConvertOptional(Way, Node, "acceleration", Move.Acceleration);
}

template <typename T>
T FromJson(Json Node) {
    T Value{};
    Convert(Direction::FromJson, Node, Value);
    return Value;
}

template <typename T>
Json ToJson(T Value) {
    Json Node;
    Convert(Direction::ToJson, Node, Value);
    return Node;
}

}  // namespace posewire
