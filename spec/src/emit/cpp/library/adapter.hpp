// Answers `posewire check` with the library. The wire operations go to the generated adapter.

namespace posewire::sync::operations {

using posewire::adapter::Json;

inline u64 uid_of(const Json& json) { return std::stoull(json.at("uid").get<std::string>()); }
inline Vector vector_of(const Json& xyz) { return {xyz.at(0), xyz.at(1), xyz.at(2)}; }
inline Pose pose_of(const Json& json) { return {vector_of(json.at("location")), json.at("yaw")}; }

inline std::optional<Pose> pawn_of(const Json& json) {
    if (!json.contains("pawn") || json.at("pawn").is_null()) return std::nullopt;
    return pose_of(json.at("pawn"));
}

inline Json json_of(Pose pose) {
    return {{"location", {pose.location.x, pose.location.y, pose.location.z}}, {"yaw", pose.yaw}};
}

inline Json cadence(const Json& request) {
    Cadence server(request.at("interval"), vector_of(request.at("no_pawn")));
    std::map<u64, Countdown> countdowns;
    Json messages = Json::array();
    for (const Json& step : request.at("steps")) {
        if (step.at("do") == "collect") {
            std::vector<Player> players;
            for (const Json& each : step.at("players")) {
                players.push_back({uid_of(each), pawn_of(each)});
            }
            server.collect(step.at("frame"), players);
            continue;
        }
        messages.push_back(Json::array());
        if (!server.is_due(countdowns[step.at("connection")])) continue;
        for (const Sample& sample : server.records()) {
            messages.back().push_back(json_of(sample.pose));
            messages.back().back()["uid"] = std::to_string(sample.uid);
        }
    }
    return Json::object({{"messages", messages}});
}

template <class Predictor>
Json predict_with(Predictor fresh, const Json& request) {
    Client<Predictor> client(Kind::sync, 0, fresh, vector_of(request.at("no_pawn")));
    Json shown = Json::array();
    for (const Json& step : request.at("steps")) {
        const Time now{step.value("frame", u64(0)), step.value("time", 0.0)};
        if (step.at("do") == "join") {
            client.join(uid_of(step));
        } else if (step.at("do") == "leave") {
            client.leave(uid_of(step));
        } else if (step.at("do") == "receive") {
            std::vector<Sample> samples;
            for (const Json& each : step.at("players")) {
                samples.push_back({uid_of(each), pose_of(each)});
            }
            client.receive(samples, now);
        } else {
            const std::optional<Pose> pose = client.read(uid_of(step), pawn_of(step), now);
            shown.push_back(pose ? json_of(*pose) : Json());
        }
    }
    return Json::object({{"shown", shown}});
}

inline Json predict(const Json& request) {
    const Json& name = request.at("predictor");
    const double factor = request.at("speed_factor");
    const double jump = request.at("jump_distance");
    if (name == "spring") return predict_with(Spring(jump), request);
    if (name == "published") return predict_with(Published(factor, jump), request);
    if (name == "clamped") return predict_with(Clamped(factor, jump), request);
    if (name == "hold") return predict_with(Hold(), request);
    if (name == "interpolate") return predict_with(Interpolate(jump), request);
    if (name == "blend") return predict_with(Blend(jump), request);
    return posewire::adapter::unsupported("the predictor is not known");
}

inline Json compact_send(const Json& request) {
    CompactSender sender({request.at("losses"), request.at("refresh"), request.at("first_number")});
    Json sent = Json::array();
    for (const Json& list : request.at("messages")) {
        std::vector<CompactPlayer> players;
        for (const Json& each : list) {
            players.push_back({uid_of(each), each.at("location").get<shapes::Location>(),
                               each.at("yaw").get<u8>()});
        }
        Message message;
        if (sender.send(players, message)) {
            sent.push_back("refused");
        } else {
            sent.push_back({{"hex", message.hex()}, {"bits", message.length}});
        }
    }
    return Json::object({{"sent", sent}});
}

inline Json compact_receive(const Json& request) {
    CompactReceiver receiver;
    Json received = Json::array();
    for (const Json& sent : request.at("messages")) {
        Message message{{}, sent.at("bits")};
        const std::string hex = sent.at("hex");
        for (std::size_t at = 0; at < hex.size(); at += 2) {
            message.bytes.push_back(u8(std::stoul(hex.substr(at, 2), nullptr, 16)));
        }
        const CompactReceiver::Outcome outcome = receiver.receive(message.bits());
        if (outcome != CompactReceiver::Outcome::taken) {
            received.push_back(outcome == CompactReceiver::Outcome::late ? "late" : "faulty");
            continue;
        }
        Json players = Json::array();
        for (const CompactPlayer& each : receiver.players()) {
            players.push_back({{"uid", std::to_string(each.uid)},
                               {"location", each.location},
                               {"yaw", each.yaw}});
        }
        received.push_back({{"players", players}, {"unplaced", receiver.unplaced()}});
    }
    return Json::object({{"received", received}});
}

}  // namespace posewire::sync::operations

int main(int count, char** words) {
    namespace operations = posewire::sync::operations;
    return posewire::adapter::serve(posewire::sync::wire::adapted_types(), count, words,
                                    {{"cadence", operations::cadence},
                                     {"predict", operations::predict},
                                     {"compact_send", operations::compact_send},
                                     {"compact_receive", operations::compact_receive}});
}
