// The other predictors, to compare with. A game that keeps the default needs none of them.

namespace posewire::sync {

/// The pose that is `share` of the way from one to another.
inline Pose between(Pose from, Pose to, double share) {
    return {from.location + (to.location - from.location) * share,
            wrapped(from.yaw + turn(from.yaw, to.yaw) * share)};
}

/// The sync post's predictor, faults and all.
class Published {
public:
    static constexpr bool kTakesNoPawnLocation = true;

    explicit Published(double speed_factor = 1.1, double jump_distance = 1000)
        : speed_factor_(speed_factor), jump_distance_(jump_distance) {}

    /// `published.speed`
    void receive(Pose sample, Arrival arrival) {
        const double travelled = (sample.location - target_.location).length();
        const u64 frames = arrival.time.frame - received_in_;
        speed_ = frames == 0 ? 0 : travelled / double(frames) * speed_factor_;
        target_ = sample;
        received_in_ = arrival.time.frame;
    }

    /// `published.pawn`
    void follow(Pose pawn, Time now) {
        target_.location = pawn.location;
        shown_ = pawn.location;
        read_in_ = now.frame;
    }

    /// `published.step` and `published.jump`
    Pose show(Time now) {
        if (now.frame <= read_in_) return {shown_, target_.yaw};
        const Vector gap = target_.location - shown_;
        const double length = gap.length();
        if (length >= jump_distance_) {
            shown_ = target_.location;
        } else if (length * length >= 1e-8) {
            const Vector direction{gap.x / length, gap.y / length, gap.z / length};
            shown_ = shown_ + direction * (double(now.frame - read_in_) * speed_);
        }
        read_in_ = now.frame;
        return {shown_, target_.yaw};
    }

private:
    double speed_factor_;
    double jump_distance_;
    Pose target_;
    Vector shown_;
    double speed_ = 0;
    u64 received_in_ = 0;
    u64 read_in_ = 0;
};

/// The post's chase, with its faults mended (`predict.clamped`).
class Clamped {
public:
    static constexpr bool kTakesNoPawnLocation = false;

    explicit Clamped(double speed_factor = 1.1, double jump_distance = 1000)
        : speed_factor_(speed_factor), trail_{jump_distance} {}

    void receive(Pose sample, Arrival arrival) {
        const std::optional<Trail::Stride> stride = trail_.push(sample, arrival);
        if (!stride) {
            speed_ = 0;
            turn_rate_ = 0;
            follow(sample, arrival.time);
            return;
        }
        const double behind = (stride->from.location - shown_.location).length();
        speed_ = speed_factor_ * std::fmax(stride->velocity.length(), behind / stride->span);
        turn_rate_ = speed_factor_ * std::fabs(turn(shown_.yaw, sample.yaw)) / stride->span;
    }

    void follow(Pose pawn, Time now) {
        shown_ = pawn;
        shown_at_ = now.seconds;
    }

    Pose show(Time now) {
        const double elapsed = now.seconds - shown_at_;
        const Vector step = (trail_.last.location - shown_.location).at_most(speed_ * elapsed);
        const double most_turn = turn_rate_ * elapsed;
        const double turned = std::clamp(turn(shown_.yaw, trail_.last.yaw), -most_turn, most_turn);
        follow({shown_.location + step, wrapped(shown_.yaw + turned)}, now);
        return shown_;
    }

private:
    double speed_factor_;
    Trail trail_;
    Pose shown_;
    double shown_at_ = 0;
    double speed_ = 0;
    double turn_rate_ = 0;
};

/// No prediction at all (`predict.hold`).
class Hold {
public:
    static constexpr bool kTakesNoPawnLocation = false;

    void receive(Pose sample, Arrival) { last_ = sample; }
    void follow(Pose, Time) {}
    Pose show(Time) const { return last_; }

private:
    Pose last_;
};

/// Snapshot interpolation, two periods in the past (`predict.interpolate`).
class Interpolate {
public:
    static constexpr bool kTakesNoPawnLocation = false;

    explicit Interpolate(double jump_distance = 1000) : trail_{jump_distance} {}

    void receive(Pose sample, Arrival arrival) {
        const double now = arrival.time.seconds;
        const std::optional<Trail::Stride> stride = trail_.push(sample, arrival);
        if (!stride) {
            passed_ = {sample, now};
            ahead_.clear();
            return;
        }
        pass_keys(now);
        const double usual = now + 2 * arrival.period;
        if (ahead_.empty()) {
            passed_.due = now;
            ahead_.push_back({sample, usual});
            return;
        }
        const double last = ahead_.back().due;
        const double slack = arrival.period;
        const double due = std::clamp(last + stride->span, usual - slack, usual + slack);
        ahead_.push_back({sample, std::fmax(due, last)});
    }

    void follow(Pose, Time) {}

    Pose show(Time now) {
        pass_keys(now.seconds);
        if (ahead_.empty()) return passed_.pose;
        const Key& next = ahead_.front();
        const double share = (now.seconds - passed_.due) / (next.due - passed_.due);
        return between(passed_.pose, next.pose, share);
    }

private:
    /// A sample, and when to show it.
    struct Key {
        Pose pose;
        double due;
    };

    void pass_keys(double now) {
        while (!ahead_.empty() && ahead_.front().due <= now) {
            passed_ = ahead_.front();
            ahead_.erase(ahead_.begin());
        }
    }

    Trail trail_;
    Key passed_{};
    std::vector<Key> ahead_;
};

/// Extrapolation with projective velocity blending (`predict.blend`).
class Blend {
public:
    static constexpr bool kTakesNoPawnLocation = false;

    explicit Blend(double jump_distance = 1000) : trail_{jump_distance} {}

    void receive(Pose sample, Arrival arrival) {
        const Motion shown = at(arrival.time.seconds);
        const std::optional<Trail::Stride> stride = trail_.push(sample, arrival);
        from_ = stride ? shown : Motion{sample, {}};
        velocity_ = stride ? stride->velocity : Vector{};
        began_ = arrival.time.seconds;
    }

    void follow(Pose pawn, Time now) {
        from_ = {pawn, velocity_};
        began_ = now.seconds;
    }

    Pose show(Time now) const { return at(now.seconds).pose; }

private:
    struct Motion {
        Pose pose;
        Vector velocity;
    };

    Motion at(double now) const {
        const double age = now - trail_.arrived;
        const double horizon = 2 * trail_.period;
        const Pose projected{trail_.last.location + velocity_ * std::fmin(age, horizon),
                             trail_.last.yaw};
        const double elapsed = now - began_;
        if (elapsed >= trail_.period) return {projected, age > horizon ? Vector{} : velocity_};
        const double share = elapsed / trail_.period;
        const Vector velocity = from_.velocity + (velocity_ - from_.velocity) * share;
        const Pose carried_on{from_.pose.location + velocity * elapsed, from_.pose.yaw};
        return {between(carried_on, projected, share), velocity};
    }

    Trail trail_;
    Vector velocity_;
    Motion from_{};
    double began_ = 0;
};

}  // namespace posewire::sync
