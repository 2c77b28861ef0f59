// The client's half: messages in, and a pose for each player out.

namespace posewire::sync {

/// The usual time between messages (`client.period`).
class Period {
public:
    double after_message(double seconds) {
        if (last_message_ && seconds - *last_message_ >= 0.001) {
            gaps_.push_back(seconds - *last_message_);
        }
        last_message_ = seconds;
        if (gaps_.size() > 15) gaps_.erase(gaps_.begin());
        if (gaps_.empty()) return 0.2;
        std::vector<double> sorted = gaps_;
        std::sort(sorted.begin(), sorted.end());
        return sorted[(sorted.size() - 1) / 2];
    }

private:
    std::optional<double> last_message_;
    std::vector<double> gaps_;
};

/// One client's knowledge of the other players. A predictor of your own needs what `Spring` has.
template <class Predictor = Spring>
class Client {
public:
    /// Each player gets a copy of `fresh`.
    Client(Kind kind, u32 net_version, Predictor fresh = Predictor(), Vector no_pawn = kNoPawn)
        : kind_(kind), net_version_(net_version), fresh_(fresh), no_pawn_(no_pawn) {}

    /// A player's state has arrived. Earlier samples for it were dropped (`client.apply`).
    void join(u64 uid) { players_.insert_or_assign(uid, Known{fresh_, std::nullopt}); }
    void leave(u64 uid) { players_.erase(uid); }

    /// Joins and leaves, so that just these players are known.
    void set_players(const std::vector<u64>& uids) {
        std::map<u64, Known> before = std::exchange(players_, {});
        for (const u64 uid : uids) {
            if (players_.count(uid) == 0 && !players_.insert(before.extract(uid)).inserted) {
                join(uid);
            }
        }
    }

    /// Takes a message's bits. It is false if they have a fault, and then nothing changes.
    bool receive(rt::Bits bits, Time now) {
        if (kind_ == Kind::sync) {
            const std::optional<std::vector<Sample>> samples = decode_sync(bits, net_version_);
            if (samples) receive(*samples, now);
            return samples.has_value();
        }
        const CompactReceiver::Outcome outcome = receiver_.receive(bits);
        if (outcome == CompactReceiver::Outcome::taken) receive(receiver_.samples(), now);
        return outcome != CompactReceiver::Outcome::faulty;
    }

    /// Takes a message's records. Only a sync message says nothing by being empty (`client.empty`).
    void receive(const std::vector<Sample>& samples, Time now) {
        if (samples.empty() && kind_ == Kind::sync) return;
        advance(now);
        const double period = period_.after_message(now_.seconds);
        ++received_;
        for (const Sample& sample : samples) {
            const auto found = players_.find(sample.uid);
            if (found == players_.end()) continue;
            Known& player = found->second;
            const bool continues = player.placed_by && *player.placed_by + 1 >= received_;
            player.placed_by.reset();
            if (sample.pose.location == no_pawn_ && !Predictor::kTakesNoPawnLocation) continue;
            if (const std::optional<Pose> pose = usable(sample.pose)) {
                player.predictor.receive(*pose, Arrival{now_, period, continues});
                player.placed_by = received_;
            }
        }
    }

    /// Where to show a player: at its pawn if the client has one (`client.pawn`), and nowhere if
    /// the latest message left it out (`client.valid`).
    std::optional<Pose> read(u64 uid, std::optional<Pose> pawn, Time now) {
        advance(now);
        const auto found = players_.find(uid);
        if (found == players_.end()) return std::nullopt;
        Known& player = found->second;
        if (const std::optional<Pose> pose = pawn ? usable(*pawn) : std::nullopt) {
            player.predictor.follow(*pose, now_);
            return pose;
        }
        if (player.placed_by != received_) return std::nullopt;
        return player.predictor.show(now_);
    }

private:
    struct Known {
        Predictor predictor;
        /// The count of the last message that placed this player.
        std::optional<u64> placed_by;
    };

    /// `client.finite`
    static std::optional<Pose> usable(Pose pose) {
        const auto is_near = [](double component) { return std::fabs(component) <= 1e15; };
        const Vector at = pose.location;
        if (!is_near(at.x) || !is_near(at.y) || !is_near(at.z) || !rt::is_finite(pose.yaw)) {
            return std::nullopt;
        }
        return Pose{at, wrapped(pose.yaw)};
    }

    void advance(Time now) {
        now_.frame = rt::greatest(now_.frame, now.frame);
        now_.seconds = std::fmax(now_.seconds, now.seconds);
    }

    Kind kind_;
    u32 net_version_;
    Predictor fresh_;
    Vector no_pawn_;
    CompactReceiver receiver_;
    std::map<u64, Known> players_;
    u64 received_ = 0;
    Time now_;
    Period period_;
};

}  // namespace posewire::sync
