// The default predictor: a damped spring that follows a fading extrapolation.

namespace posewire::sync {

/// What a client knows about a sample's coming.
struct Arrival {
    Time time;
    /// The usual seconds between messages (`client.period`).
    double period = 0;
    /// Whether the message before placed this player too.
    bool continues = false;
};

/// Tells travel from a teleport, and measures it.
struct Trail {
    struct Stride {
        Pose from;
        double span;
        Vector velocity;
        /// As long as a teleport, but in line with the stride before.
        bool is_long;
    };

    double jump_distance = 0;
    Pose last{};
    double arrived = 0;
    double period = 0;
    Vector velocity{};

    /// Gives nothing if the predictor must start again from this sample (`predict.restart`).
    std::optional<Stride> push(Pose sample, Arrival arrival) {
        const double periods = std::round((arrival.time.seconds - arrived) / arrival.period);
        const double span = std::fmax(periods, 1.0) * arrival.period;
        const Pose from = last;
        const Vector travel = sample.location - from.location;
        const bool is_long = travel.length() >= jump_distance;
        const bool is_teleport = is_long && (travel - velocity * span).length() >= jump_distance;

        last = sample;
        arrived = arrival.time.seconds;
        period = arrival.period;
        velocity = arrival.continues ? travel * (1 / span) : Vector{};
        if (!arrival.continues || is_teleport) return std::nullopt;
        return Stride{from, span, velocity, is_long};
    }
};

/// The chapter on the predictors gives the reason for each constant.
class Spring {
public:
    /// Whether a sample at the no-pawn location reaches it (`client.no-pawn`).
    static constexpr bool kTakesNoPawnLocation = false;

    explicit Spring(double jump_distance = 1000) : trail_{jump_distance} {}

    /// `spring.velocity`
    void receive(Pose sample, Arrival arrival) {
        const std::optional<Trail::Stride> stride = trail_.push(sample, arrival);
        if (!stride) {
            stride_velocity_ = {};
            velocity_ = {};
            follow(sample, arrival.time);
            return;
        }
        const Vector before = stride->is_long ? stride->velocity : stride_velocity_;
        const double most = before.length() + kMostAcceleration * stride->span;
        const Vector mean = stride->velocity.at_most(most);
        stride_velocity_ = mean;
        velocity_ = mean + (mean - before) * kTrend;
        unsteadiness_ = std::clamp(2 * (mean - before).length() / (mean.length() + 1), 0.05, 1.0);

        const Vector coasted = shown_velocity_ * (arrival.time.seconds - shown_at_);
        note_miss((sample.location - shown_.location - coasted).length() + 1);
    }

    /// `spring.pawn`
    void follow(Pose pawn, Time now) {
        shown_ = pawn;
        shown_velocity_ = velocity_;
        shown_at_ = now.seconds;
    }

    /// `spring.step`
    Pose show(Time now) {
        const double elapsed = now.seconds - shown_at_;
        if (elapsed < kShortestStep) return shown_;
        const double period = trail_.period;
        const double frequency = kStiffness * firmness_ /
                                 std::cbrt(period * period * std::fmax(elapsed, kShortestFrame));
        const double angle = frequency * elapsed * std::sqrt(0.5);
        const double decay = std::exp(-angle);

        const Vector from = shown_.location;
        const Vector target = estimate(now.seconds);
        const Vector offset = from - estimate(shown_at_);
        const Vector coasting_offset = from + shown_velocity_ * elapsed - target;
        const Vector location = target + offset * (2 * decay * std::cos(angle)) +
                                (coasting_offset - offset * 2) * (decay * decay);

        const double share = 1 - std::exp(-kYawRate * elapsed / period);
        shown_velocity_ = (location - from) * (1 / elapsed);
        shown_ = {location, wrapped(shown_.yaw + turn(shown_.yaw, trail_.last.yaw) * share)};
        shown_at_ = now.seconds;
        return shown_;
    }

private:
    static constexpr double kTrend = 0.25;
    static constexpr double kMostAcceleration = 5000;
    static constexpr double kFadeAlong = 0.3;
    static constexpr double kFadeUp = 0.15;
    static constexpr double kHorizon = 3;
    static constexpr double kStiffness = 2.3;
    static constexpr double kShortestFrame = 1.0 / 60;
    static constexpr double kShortestStep = 1e-4;
    static constexpr double kMissesAveraged = 16;
    static constexpr double kYawRate = 4;

    /// Where the player most likely is (`spring.estimate`).
    Vector estimate(double seconds) const {
        const double age = std::fmin(seconds - trail_.arrived, kHorizon * trail_.period);
        const auto faded = [&](double fade) {
            return age > 0 ? fade * (1 - std::exp(-age / fade)) : age;
        };
        const double along = faded(kFadeAlong / unsteadiness_);
        const double up = faded(kFadeUp / unsteadiness_);
        return trail_.last.location +
               Vector{velocity_.x * along, velocity_.y * along, velocity_.z * up};
    }

    /// `spring.firmness`
    void note_miss(double miss) {
        misses_ = std::fmin(misses_ + 1, kMissesAveraged);
        usual_miss_ += (miss - usual_miss_) / misses_;
        firmness_ = std::clamp(std::sqrt(std::sqrt(usual_miss_ / miss)), 0.5, 2.0);
    }

    Trail trail_;
    Vector stride_velocity_;
    Vector velocity_;
    double unsteadiness_ = 1;
    Pose shown_;
    Vector shown_velocity_;
    double shown_at_ = 0;
    double misses_ = 0;
    double usual_miss_ = 0;
    double firmness_ = 1;
};

}  // namespace posewire::sync
