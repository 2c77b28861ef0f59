// Encoded messages, and the sync post's one.

namespace posewire::sync {

enum class Kind { sync, compact };

/// The bits of a message of either kind. The last byte is padded with zeros.
struct Message {
    std::vector<u8> bytes;
    std::size_t length = 0;

    rt::Bits bits() const { return rt::Bits::exact(bytes.data(), bytes.size(), 0, length); }

    std::string hex() const {
        std::string digits;
        for (const u8 byte : bytes) {
            digits += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
        }
        return digits;
    }
};

/// Fills a message with what `write(Writer&)` writes. After a fault it is as it was.
template <class Write>
rt::Fault encode(u32 net_version, Message& message, Write write) {
    rt::Writer counter(net_version);
    if (!write(counter)) return counter.fault();
    message.length = counter.position();
    message.bytes.assign((message.length + 7) / 8, 0);
    rt::Writer writer(message.bytes.data(), message.bytes.size(), net_version);
    write(writer);
    return writer.fault();
}

/// As the engine does, this saturates what is out of range, and gives zero for what is not finite.
inline wire::Player quantized(const Sample& sample, u32 net_version) {
    const Vector at = sample.pose.location;
    const std::array<double, 3> xyz{at.x, at.y, at.z};
    wire::Player player;
    player.uid = sample.uid;
    player.location =
        rt::quantize_vector<wire::Ue5Vector>(xyz, 1, 20, wire::is_ue5(net_version)).value;
    player.yaw = u8(rt::quantize_angle(sample.pose.yaw, 8).value);
    return player;
}

inline rt::Fault encode_sync(const std::vector<Sample>& samples, u32 net_version,
                             Message& message) {
    std::vector<wire::Player> players;
    for (const Sample& sample : samples) players.push_back(quantized(sample, net_version));
    wire::Sync record;
    record.players = {players.data(), players.size()};
    return encode(net_version, message,
                  [&](rt::Writer& writer) { return wire::write_sync(writer, record); });
}

/// Gives nothing if the message has a fault (`sync.whole`).
inline std::optional<std::vector<Sample>> decode_sync(rt::Bits bits, u32 net_version) {
    std::vector<Sample> samples;
    rt::Reader reader(bits, net_version);
    wire::read_sync(reader, [&](std::size_t, const wire::Player& player) {
        const std::array<double, 3> xyz = rt::vector_to_reals(player.location, 1);
        const Pose pose{{xyz[0], xyz[1], xyz[2]}, rt::angle_to_degrees(player.yaw, 8)};
        samples.push_back({player.uid, pose});
    });
    if (reader.finish()) return std::nullopt;
    return samples;
}

/// Copies a message into an archive that has `SerializeBits`.
template <class Archive>
void save(Archive& archive, const Message& message) {
    // An archive that saves only reads the bytes, though its signature does not say so.
    archive.SerializeBits(const_cast<u8*>(message.bytes.data()), i64(message.length));
}

/// Takes just one message out of an archive. After a fault, the archive's error is set.
template <class Archive>
std::optional<Message> load(Archive& archive, Kind kind, u32 net_version) {
    // The engine refuses a longer bunch.
    std::vector<u8> room(64 * 1024);
    rt::Loader<Archive> loader{archive, room.data(), room.size()};
    const rt::Feed feed{&rt::Loader<Archive>::extend, &loader};
    rt::Reader reader(rt::Bits::exact(room.data(), room.size(), 0, 0), net_version, feed);
    if (kind == Kind::sync) {
        wire::read_sync(reader);
    } else {
        wire::read_compact_sync(reader);
    }
    if (reader.fault()) {
        archive.SetError();
        return std::nullopt;
    }
    return Message{{room.data(), room.data() + (reader.position() + 7) / 8}, reader.position()};
}

}  // namespace posewire::sync
