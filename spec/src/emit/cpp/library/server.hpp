// The server's half: what is collected, and whose turn it is.

namespace posewire::sync {

/// A player as the server has it.
struct Player {
    u64 uid = 0;
    std::optional<Pose> pawn;
};

/// One connection's wait for its next message. A new one is due at once (`cadence.countdown`).
struct Countdown {
    i64 frames_left = 0;
    std::optional<u64> counted_in;
    bool is_due = false;
};

/// The send cadence, with no encoding.
class Cadence {
public:
    Cadence(u32 interval, Vector no_pawn) : interval_(interval), no_pawn_(no_pawn) {}

    /// Takes the players, unless that was already done in this frame (`cadence.collect`).
    bool collect(u64 frame, const std::vector<Player>& players) {
        if (collected_in_ == frame) return false;
        const u64 since = collected_in_ && frame > *collected_in_ ? frame - *collected_in_ : 0;
        elapsed_ = i64(std::clamp<u64>(since, 1, u64(interval_) + 1));
        collected_in_ = frame;
        records_.clear();
        for (const Player& player : players) {
            records_.push_back({player.uid, player.pawn.value_or(Pose{no_pawn_, 0})});
        }
        return true;
    }

    /// Counts a connection down, once for each collection (`cadence.once`).
    bool is_due(Countdown& countdown) const {
        if (countdown.counted_in != collected_in_) {
            countdown.counted_in = collected_in_;
            countdown.frames_left -= elapsed_;
            countdown.is_due = countdown.frames_left <= 0;
            if (countdown.is_due) countdown.frames_left = interval_;
        }
        return countdown.is_due;
    }

    const std::vector<Sample>& records() const { return records_; }

private:
    u32 interval_;
    Vector no_pawn_;
    std::optional<u64> collected_in_;
    i64 elapsed_ = 1;
    std::vector<Sample> records_;
};

/// The cadence and the encoding together. Each message is encoded once, for all connections.
class Server {
public:
    Server(Kind kind, u32 net_version, u32 interval, CompactSettings settings = {},
           Vector no_pawn = kNoPawn)
        : kind_(kind), net_version_(net_version), cadence_(interval, no_pawn), sender_(settings) {
        encode_sync({}, net_version, off_turn_);
    }

    /// Call it on each frame. After a fault, there is nothing new to send.
    rt::Fault collect(u64 frame, const std::vector<Player>& players) {
        if (!cadence_.collect(frame, players)) return {};
        if (kind_ == Kind::compact && !cadence_.is_due(shared_countdown_)) return {};
        const rt::Fault fault = kind_ == Kind::compact
                                    ? sender_.send(cadence_.records(), net_version_, latest_)
                                    : encode_sync(cadence_.records(), net_version_, latest_);
        if (!fault) ++revision_;
        return fault;
    }

    /// How many messages have been made. Whenever it changes, serve every connection.
    u64 revision() const { return revision_; }

    /// The last message that was made.
    const Message& latest() const { return latest_; }

    /// What to send a connection. All get the same compact message (`compact.cadence`), and one
    /// that is not due gets an empty sync message (`cadence.off-turn`).
    const Message& message_for(Countdown& countdown) const {
        return kind_ == Kind::compact || cadence_.is_due(countdown) ? latest_ : off_turn_;
    }

private:
    Kind kind_;
    u32 net_version_;
    Cadence cadence_;
    CompactSender sender_;
    Countdown shared_countdown_;
    Message latest_;
    Message off_turn_;
    u64 revision_ = 0;
};

}  // namespace posewire::sync
