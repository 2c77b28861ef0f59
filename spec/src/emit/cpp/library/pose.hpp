// Locations, poses and time.

namespace posewire::sync {

namespace rt = ::posewire::v1;
namespace wire = ::posewire_wire;
using namespace rt::numbers;

/// A location, a displacement or a velocity, in centimetres.
struct Vector {
    double x = 0;
    double y = 0;
    double z = 0;

    Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    bool operator==(Vector other) const { return x == other.x && y == other.y && z == other.z; }
    double length() const { return std::sqrt(x * x + y * y + z * z); }

    /// The same direction, and no longer than `most`.
    Vector at_most(double most) const {
        return length() > most ? *this * (most / length()) : *this;
    }
};

struct Pose {
    Vector location;
    /// Degrees.
    double yaw = 0;
};

/// One player's record in a message.
struct Sample {
    u64 uid = 0;
    Pose pose;
};

/// A client's clock. Neither part may go back.
struct Time {
    u64 frame = 0;
    double seconds = 0;
};

/// Where a player with no pawn is said to be, unless the game chooses (`cadence.no-pawn`).
inline constexpr Vector kNoPawn{0, 0, -1000000};

/// The same angle, from 0 up to 360.
inline double wrapped(double degrees) {
    const double within = std::fmod(degrees, 360.0);
    return within < 0 ? std::fmod(within + 360.0, 360.0) : within;
}

/// The short way from one yaw to another (`predict.yaw`).
inline double turn(double from, double to) { return wrapped(to - from + 180.0) - 180.0; }

}  // namespace posewire::sync
