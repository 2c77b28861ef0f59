// Plays the engine's part for the page's code: a server, two clients, and a lossy link to one.

#include <cstdlib>

#include "PlayerSync.cpp"
#include "SyncGraph.h"

#define EXPECT(condition) \
    if (!(condition)) std::exit(std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition) > 0)

struct Reflection {
    static FPlayerSyncProperty& property(APlayerSyncInfoReplicator& actor) { return actor.Players; }
    static void notify(APlayerSyncInfoReplicator& actor) { actor.OnRep_Players(); }
};

/// Three players, of whom the last has no pawn. Clients have no pawns at all.
struct Machine {
    Machine() {
        actor.world = &world;
        for (APlayerState& player : players) world.state.PlayerArray.Add(&player);
    }
    UWorld world;
    APlayerState players[3] = {{256}, {257}, {258}};
    APlayerSyncInfoReplicator actor;
};

struct Connection {
    Machine client;
    UPackageMap map;
    /// The engine's saved copy.
    FPlayerSyncProperty saved;
    int with_players = 0;
};

APawn pawn_of(int player) {
    const double frame = double(GFrameCounter);
    return {{150000 + 20 * frame, -90000.0 * player - 7 * frame, 300}, {90.0 * player}};
}

void replicate(FPlayerSyncProperty& property, Connection& to, bool is_lost) {
    if (property == to.saved) return;
    to.saved = property;
    // The property lies among other bits.
    FArchive archive{{true, false, true}};
    bool succeeded = false;
    property.NetSerialize(archive, &to.map, succeeded);
    EXPECT(succeeded);
    const std::size_t end = archive.bits.size();
    to.with_players += end > 3 + 8;
    if (is_lost) return;

    archive.bits.insert(archive.bits.end(), 20, true);
    archive.is_loading = true;
    archive.at = 3;
    Reflection::property(to.client.actor).NetSerialize(archive, nullptr, succeeded);
    EXPECT(succeeded && archive.at == end);
    Reflection::notify(to.client.actor);
}

void expect_markers(Machine& client) {
    for (int player = 0; player < 3; ++player) {
        FVector at;
        float yaw = 0;
        const bool is_shown = client.actor.GetPose(client.players[player], at, yaw);
        EXPECT(is_shown == (player < 2));
        if (!is_shown || GFrameCounter < 90) continue;
        const APawn truth = pawn_of(player);
        EXPECT(std::hypot(at.X - truth.location.X, at.Y - truth.location.Y) < 10);
        EXPECT(yaw == truth.rotation.Yaw);
    }
}

void expect_registration(APlayerSyncInfoReplicator& actor) {
    using Traits = TStructOpsTypeTraits<FPlayerSyncProperty>;
    static_assert(Traits::WithNetSerializer == 1 && Traits::WithIdenticalViaEquality == 1);
    EXPECT(actor.bReplicates && actor.bAlwaysRelevant && actor.NetUpdateFrequency >= 120);
    TArray<FLifetimeProperty> properties;
    actor.GetLifetimeReplicatedProps(properties);
    EXPECT(properties.size() == 1 && properties[0].notify == REPNOTIFY_Always);

    USyncGraph graph;
    UReplicationGraphNode_ActorList node;
    FGlobalActorReplicationInfo global;
    graph.AlwaysRelevantNode = &node;
    graph.InitGlobalActorClassSettings();
    EXPECT(graph.GlobalActorReplicationInfoMap.last.ReplicationPeriodFrame == 1);
    graph.RouteAddNetworkActorToNodes({&actor}, global);
    EXPECT(node.actor == &actor);
    graph.RouteRemoveNetworkActorToNodes({&actor});
    EXPECT(node.actor == nullptr);
}

int main() {
    Machine server;
    expect_registration(server.actor);
    Connection connections[2];
    APawn pawns[2];
    IRepChangedPropertyTracker tracker;
    for (; GFrameCounter < 120; ++GFrameCounter) {
        for (int player = 0; player < 2; ++player) {
            pawns[player] = pawn_of(player);
            server.players[player].pawn = &pawns[player];
        }
        server.actor.PreReplication(tracker);
        const bool is_outage = GFrameCounter >= 30 && GFrameCounter < 42;
        replicate(Reflection::property(server.actor), connections[0], false);
        replicate(Reflection::property(server.actor), connections[1], is_outage);
        for (Connection& connection : connections) expect_markers(connection.client);
    }
    for (const Connection& connection : connections) EXPECT(connection.with_players == 20);

    // A message that is cut short sets the archive's error, and is not kept.
    FArchive cut{std::vector<bool>(30, true), 0, true};
    FPlayerSyncProperty& property = Reflection::property(connections[0].client.actor);
    bool succeeded = true;
    property.NetSerialize(cut, nullptr, succeeded);
    EXPECT(!succeeded && cut.IsError() && property.Arrived.empty());
}
