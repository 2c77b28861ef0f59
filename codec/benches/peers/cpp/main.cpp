// Takes inputs as lines of hex. Then, for each count of parts, prints each part's nanoseconds an
// input.

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "wire.hpp"

using namespace wire;
using Bytes = std::vector<u8>;

/// The same as Rust's `Player`, so that both fill the same slots.
struct Slot {
    u64 uid;
    std::array<i32, 3> location;
    u8 yaw;
};

template <class T>
void keep(T& value) {
    asm volatile("" : : "r"(&value) : "memory");
}

rt::Reader reader_of(const Bytes& bytes, u32 net_version) {
    return {rt::Bits::padded(bytes.data(), bytes.size()), net_version};
}

bool decode_sync(const Bytes& bytes, u32 net_version, std::array<Slot, 100>& slots) {
    rt::Reader reader = reader_of(bytes, net_version);
    bool fits = true;
    read_sync(reader, [&](std::size_t index, const Player& player) {
        const auto* xyz = rt::held_as<Ue5Vector::scaled>(player.location);
        if (xyz == nullptr || index >= slots.size() ||
            rt::signed_width((*xyz)[0], (*xyz)[1], (*xyz)[2]) > 32) {
            fits = false;
            return;
        }
        slots[index] = {player.uid, {i32((*xyz)[0]), i32((*xyz)[1]), i32((*xyz)[2])}, player.yaw};
    });
    return fits && !reader.finish();
}

/// Whether what is decoded gives the same bytes when it is written again.
bool round_trips(const Bytes& bytes, u32 net_version, bool is_sync) {
    Bytes again(bytes.size());
    rt::Writer writer(again.data(), again.size(), net_version);
    if (!is_sync) {
        rt::Reader reader = reader_of(bytes, net_version);
        return write_movement(writer, read_movement(reader, 100, 8, 1), 100, 8, 1) &&
               again == bytes;
    }
    std::array<Slot, 100> slots{};
    if (!decode_sync(bytes, net_version, slots)) return false;
    std::vector<Player> players;
    for (const auto& [uid, xyz, yaw] : slots) {
        players.push_back(
            {rt::make<Ue5Vector, Ue5Vector::scaled>({xyz[0], xyz[1], xyz[2]}), yaw, uid});
    }
    return write_sync(writer, Sync{{players.data(), players.size()}}) && again == bytes;
}

template <class Job>
void time_rounds(const std::vector<Bytes>& inputs, Job job) {
    for (std::size_t parts = 0; std::cin >> parts;) {
        const std::size_t size = inputs.size() / parts;
        for (std::size_t part = 0; part < parts; ++part) {
            const auto start = std::chrono::steady_clock::now();
            for (std::size_t index = 0; index < size; ++index) job(inputs[part * size + index]);
            const std::chrono::duration<double, std::nano> time =
                std::chrono::steady_clock::now() - start;
            std::cout << time.count() / double(size) << ' ';
        }
        std::cout << std::endl;
    }
}

int main(int, char** words) {
    const bool is_sync = std::string(words[1]) == "sync";
    const auto net_version = u32(std::stoul(words[2]));
    std::vector<Bytes> inputs(std::stoul(words[3]));
    for (Bytes& bytes : inputs) {
        std::string hex;
        std::cin >> hex;
        bytes.resize(hex.size() / 2);
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            bytes[at] = u8(std::stoul(hex.substr(at * 2, 2), nullptr, 16));
        }
        if (!round_trips(bytes, net_version, is_sync)) return 1;
    }
    if (is_sync) {
        std::array<Slot, 100> slots{};
        time_rounds(inputs, [&](const Bytes& bytes) {
            bool is_valid = decode_sync(bytes, net_version, slots);
            keep(is_valid);
            keep(slots);
        });
        return 0;
    }
    // As in Rust, the settings are known only at run time.
    std::array<u8, 3> settings{100, 8, 1};
    keep(settings);
    time_rounds(inputs, [=](const Bytes& bytes) {
        rt::Reader reader = reader_of(bytes, net_version);
        Movement movement = read_movement(reader, settings[0], settings[1], settings[2]);
        bool failed = reader.failed();
        keep(failed);
        keep(movement);
    });
}
