// The sender and the receiver of the compact message.

namespace posewire::sync {

/// A player in the wire's own integers.
using CompactPlayer = wire::CompactFull;

namespace shapes {

using Location = std::array<i32, 3>;

inline constexpr u8 kFull = 14;
inline constexpr u8 kEmpty = 15;
/// The bits of x and y, and of z, in each shape of low entry (`compact.low`).
inline constexpr u8 kAcross[] = {8, 9, 10, 11, 8, 9, 10, 11, 8, 9, 10, 11, 0, 13};
inline constexpr u8 kUp[] = {0, 0, 0, 0, 6, 7, 8, 9, 8, 9, 10, 11, 0, 13};
/// Fewest bits first (`compact.fit`).
inline constexpr u8 kBestFirst[] = {12, 0, 1, 2, 3, 4, 8, 5, 9, 6, 10, 7, 11, 13};

inline wire::CompactLow low_bits(const CompactPlayer& player, u8 shape) {
    const auto low = [](i32 component, u8 bits) { return u16(u32(component) % (1u << bits)); };
    const Location& at = player.location;
    return {low(at[0], kAcross[shape]), low(at[1], kAcross[shape]), low(at[2], kUp[shape]),
            player.yaw};
}

/// `compact.nearest`
inline Location nearest(const Location& known, const wire::CompactLow& low, u8 shape) {
    const auto match = [](i32 from, u16 ending, u8 bits) {
        const u32 lowest = u32(from) - (1u << bits) / 2;
        return i32(lowest + (ending - lowest) % (1u << bits));
    };
    return {match(known[0], low.x, kAcross[shape]), match(known[1], low.y, kAcross[shape]),
            match(known[2], low.z, kUp[shape])};
}

}  // namespace shapes

struct CompactSettings {
    /// How many messages in a row a client may lose and still place everyone: 0 to 15.
    u8 losses = 2;
    /// Each player goes in full once in this many messages: 1 or more.
    u8 refresh = 25;
    u32 first_number = 0;
};

/// Makes one stream of messages, each of which goes to every connection.
class CompactSender {
public:
    explicit CompactSender(CompactSettings settings = {}) : settings_(settings) {}

    /// Makes the next message. A fault changes nothing (`compact.refuse`).
    rt::Fault send(const std::vector<CompactPlayer>& players, Message& message) {
        if (settings_.refresh == 0) return {rt::FaultKind::bad_argument, 0, "compact.refresh"};
        if (players.size() > kMostSlots) return {rt::FaultKind::out_of_range, 0, "compact.refuse"};
        std::map<u64, CompactPlayer> by_uid;
        for (const CompactPlayer& player : players) by_uid[player.uid] = player;
        if (by_uid.size() < players.size()) return {rt::FaultKind::forbidden, 0, "compact.refuse"};

        Slots slots = seated(players, by_uid);
        std::vector<wire::CompactEntry> entries(slots.size(), {shapes::kEmpty, {}, {}});
        for (std::size_t slot = 0; slot < slots.size(); ++slot) {
            if (!slots[slot]) continue;
            const CompactPlayer& player = by_uid[slots[slot]->uid];
            History& history = slots[slot]->history;
            entries[slot] = entry(slot, player, history);
            if (history.size() > settings_.losses) history.erase(history.begin());
            history.push_back(player.location);
        }
        const u32 number = u32(settings_.first_number + sent_);
        const wire::CompactSync record{number, settings_.losses, {entries.data(), entries.size()}};
        const auto write = [&](rt::Writer& w) { return wire::write_compact_sync(w, record); };
        if (const rt::Fault fault = encode(0, message, write)) return fault;
        slots_ = std::move(slots);
        ++sent_;
        return {};
    }

    /// The same from centimetres and degrees, quantised as for a sync message (`compact.same`).
    rt::Fault send(const std::vector<Sample>& samples, u32 net_version, Message& message) {
        std::vector<CompactPlayer> players;
        for (const Sample& sample : samples) {
            const wire::Player exact = quantized(sample, net_version);
            const std::array<double, 3> xyz = rt::vector_to_reals(exact.location, 1);
            for (const double component : xyz) {
                if (component < -0x1p31 || component >= 0x1p31) {
                    return {rt::FaultKind::out_of_range, 0, "compact.same"};
                }
            }
            players.push_back({exact.uid, {i32(xyz[0]), i32(xyz[1]), i32(xyz[2])}, exact.yaw});
        }
        return send(players, message);
    }

private:
    static constexpr std::size_t kMostSlots = 1023;

    /// A player's last `losses` + 1 locations, or as many as it has had in its slot.
    using History = std::vector<shapes::Location>;
    struct Holder {
        u64 uid;
        History history;
    };
    using Slots = std::vector<std::optional<Holder>>;

    /// `compact.slots`
    Slots seated(const std::vector<CompactPlayer>& players,
                 std::map<u64, CompactPlayer> newcomers) const {
        Slots slots = slots_;
        for (std::optional<Holder>& slot : slots) {
            if (slot && newcomers.erase(slot->uid) == 0) slot.reset();
        }
        std::size_t lowest = 0;
        for (const CompactPlayer& player : players) {
            if (newcomers.count(player.uid) == 0) continue;
            while (lowest < slots.size() && slots[lowest]) ++lowest;
            if (lowest == slots.size()) slots.emplace_back();
            slots[lowest] = Holder{player.uid, {}};
        }
        while (!slots.empty() && !slots.back()) slots.pop_back();
        return slots;
    }

    wire::CompactEntry entry(std::size_t slot, const CompactPlayer& player,
                             const History& history) const {
        const wire::CompactEntry full{shapes::kFull, std::nullopt, player};
        const bool has_its_turn = (sent_ + slot) % settings_.refresh == 0;
        if (has_its_turn || history.size() <= settings_.losses) return full;
        for (const u8 shape : shapes::kBestFirst) {
            const wire::CompactLow low = shapes::low_bits(player, shape);
            const auto is_right = [&](const shapes::Location& known) {
                return shapes::nearest(known, low, shape) == player.location;
            };
            if (std::all_of(history.begin(), history.end(), is_right)) return {shape, low, {}};
        }
        return full;
    }

    CompactSettings settings_;
    Slots slots_;
    u64 sent_ = 0;
};

/// Reads one sender's stream, and never gives a wrong position.
class CompactReceiver {
public:
    enum class Outcome { taken, late, faulty };

    /// Only a message that is taken changes anything.
    Outcome receive(rt::Bits bits) {
        rt::Reader reader(bits, 0);
        const wire::CompactSync message = wire::read_compact_sync(reader);
        if (reader.finish()) return Outcome::faulty;
        const u32 ahead = last_number_ ? message.number - *last_number_ : 1;
        if (ahead == 0 || ahead >= 1u << 31) return Outcome::late;
        if (ahead > message.losses + 1u) known_.clear();

        last_number_ = message.number;
        known_.resize(message.slots.size());
        unplaced_.clear();
        std::size_t slot = 0;
        for (const wire::CompactEntry& entry : message.slots) place(slot++, entry);
        return Outcome::taken;
    }

    /// Those whom the last message placed, in the order of their slots.
    std::vector<CompactPlayer> players() const {
        std::vector<CompactPlayer> placed;
        for (const std::optional<CompactPlayer>& player : known_) {
            if (player) placed.push_back(*player);
        }
        return placed;
    }

    /// The same, in centimetres and degrees.
    std::vector<Sample> samples() const {
        std::vector<Sample> placed;
        for (const CompactPlayer& player : players()) {
            const shapes::Location& at = player.location;
            const Vector location{double(at[0]), double(at[1]), double(at[2])};
            placed.push_back({player.uid, {location, rt::angle_to_degrees(player.yaw, 8)}});
        }
        return placed;
    }

    /// The slots whose players cannot be placed yet (`compact.unplaced`).
    const std::vector<std::size_t>& unplaced() const { return unplaced_; }

private:
    void place(std::size_t slot, const wire::CompactEntry& entry) {
        std::optional<CompactPlayer>& player = known_[slot];
        if (!entry.low) {
            player = entry.full;
        } else if (player) {
            player->location = shapes::nearest(player->location, *entry.low, entry.shape);
            player->yaw = entry.low->yaw;
        } else {
            unplaced_.push_back(slot);
        }
    }

    std::optional<u32> last_number_;
    std::vector<std::optional<CompactPlayer>> known_;
    std::vector<std::size_t> unplaced_;
};

}  // namespace posewire::sync
