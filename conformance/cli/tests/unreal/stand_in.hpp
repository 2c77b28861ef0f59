// Stands in for the engine types that the page on Unreal names, as far as it uses them.

#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <typeinfo>
#include <vector>

using int32 = std::int32_t;
using uint32 = std::uint32_t;
// As in the engine, this is not the standard library's 64-bit type on Linux.
using uint64 = unsigned long long;

#define ENGINE_MAJOR_VERSION (STAND_IN_RELEASE / 100)
#define UE_VERSION_OLDER_THAN(major, minor, patch) (STAND_IN_RELEASE < (major)*100 + (minor))
#define USTRUCT(...)
#define UCLASS(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define GENERATED_BODY() friend struct Reflection;
#define DEFINE_LOG_CATEGORY_STATIC(...)
#define TEXT(text) text
#define UTF8_TO_TCHAR(text) text
#define UE_LOG(category, verbosity, format, ...) \
    std::printf(#category ": " #verbosity ": " format "\n", __VA_ARGS__)
#define MoveTemp std::move
#define check(condition) the library must not use this name
#define PI the library must not use this name

inline uint64 GFrameCounter = 0;

template <class T>
struct TArray : std::vector<T> {
    void Add(T item) { this->push_back(std::move(item)); }
    void Reset() { this->clear(); }
};

template <class T>
struct TSharedPtr : std::shared_ptr<T> {
    bool IsValid() const { return this->get() != nullptr; }
};

template <class T>
TSharedPtr<T> MakeShared(T value) {
    return {std::make_shared<T>(std::move(value))};
}

template <class T>
using TUniquePtr = std::unique_ptr<T>;
#define MakeUnique std::make_unique

template <class T>
struct TWeakObjectPtr {
    TWeakObjectPtr(T* pointer) : object(pointer) {}
    bool IsValid() const { return object != nullptr && object->is_alive; }
    bool operator<(const TWeakObjectPtr& other) const {
        return std::less<>()(object, other.object);
    }
    T* object;
};

template <class K, class V>
struct TMap {
    struct Iterator {
        explicit operator bool() const { return at != items.end(); }
        void operator++() {
            at = is_removed ? items.erase(at) : std::next(at);
            is_removed = false;
        }
        const K& Key() const { return at->first; }
        void RemoveCurrent() { is_removed = true; }
        std::map<K, V>& items;
        typename std::map<K, V>::iterator at;
        bool is_removed;
    };
    V& FindOrAdd(const K& key) { return items[key]; }
    Iterator CreateIterator() { return {items, items.begin(), false}; }
    std::map<K, V> items;
};

struct FVector {
    FVector(double x = 0, double y = 0, double z = 0) : X(x), Y(y), Z(z) {}
    double X, Y, Z;
};

struct FRotator {
    double Yaw = 0;
};

/// `FBitWriter` and `FBitReader` in one.
struct FArchive {
    bool IsLoading() const { return is_loading; }
    bool IsError() const { return has_error; }
    void SetError() { has_error = true; }
    void SerializeBits(void* data, std::int64_t count) {
        auto* bytes = static_cast<std::uint8_t*>(data);
        if (is_loading && at + std::size_t(count) > bits.size()) return SetError();
        for (std::int64_t bit = 0; bit < count; ++bit) {
            if (is_loading) {
                bytes[bit / 8] |= std::uint8_t(bits[at++] << bit % 8);
            } else {
                bits.push_back(bytes[bit / 8] >> bit % 8 & 1);
            }
        }
    }
    std::vector<bool> bits;
    std::size_t at = 0;
    bool is_loading = false;
    bool has_error = false;
};

class UPackageMap {
public:
    bool is_alive = true;
};

template <class T>
struct TStructOpsTypeTraitsBase2 {};
template <class T>
struct TStructOpsTypeTraits;

enum ELifetimeCondition { COND_None };
enum ELifetimeRepNotifyCondition { REPNOTIFY_OnChanged, REPNOTIFY_Always };
struct FLifetimeProperty {
    const void* property;
    ELifetimeCondition condition;
    ELifetimeRepNotifyCondition notify;
};
#define DOREPLIFETIME_CONDITION_NOTIFY(Class, Property, Condition, Notify) \
    OutLifetimeProps.Add({&static_cast<const Class*>(this)->Property, Condition, Notify})

struct IRepChangedPropertyTracker {};

struct APawn {
    FVector GetActorLocation() const { return location; }
    FRotator GetActorRotation() const { return rotation; }
    FVector location;
    FRotator rotation;
};

class APlayerState {
public:
    int32 GetPlayerId() const { return id; }
    APawn* GetPawn() const { return pawn; }
    int32 id = 0;
    APawn* pawn = nullptr;
};

struct AGameStateBase {
    TArray<APlayerState*> PlayerArray;
};

struct UWorld {
    AGameStateBase* GetGameState() { return &state; }
    double GetRealTimeSeconds() const { return double(GFrameCounter) / 30; }
    AGameStateBase state;
};

class AInfo {
public:
    /// The engine's header tool gives these two to each class.
    using Super = AInfo;
    static const char* StaticClass() { return "the page's actor"; }

    virtual ~AInfo() = default;
    virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>&) const {}
    virtual void PreReplication(IRepChangedPropertyTracker&) {}
    UWorld* GetWorld() const { return world; }
    void SetNetUpdateFrequency(float hertz) { NetUpdateFrequency = hertz; }
    void SetMinNetUpdateFrequency(float hertz) { MinNetUpdateFrequency = hertz; }
    template <class T>
    bool IsA() const {
        return dynamic_cast<const T*>(this) != nullptr;
    }

    bool bReplicates = false;
    bool bAlwaysRelevant = false;
    float NetUpdateFrequency = 10;
    float MinNetUpdateFrequency = 2;
    UWorld* world = nullptr;
};

struct FNewReplicatedActorInfo {
    AInfo* Actor;
};
struct FGlobalActorReplicationInfo {};

struct FClassReplicationInfo {
    void SetCullDistanceSquared(float squared) { cull_distance_squared = squared; }
    uint32 ReplicationPeriodFrame = 3;
    float DistancePriorityScale = 1;
    float cull_distance_squared = 1;
};

struct FGlobalActorReplicationInfoMap {
    void SetClassInfo(const char*, const FClassReplicationInfo& info) { last = info; }
    FClassReplicationInfo last;
};

struct UReplicationGraphNode_ActorList {
    void NotifyAddNetworkActor(const FNewReplicatedActorInfo& info) { actor = info.Actor; }
    void NotifyRemoveNetworkActor(const FNewReplicatedActorInfo&) { actor = nullptr; }
    AInfo* actor = nullptr;
};

class UBasicReplicationGraph {
public:
    using Super = UBasicReplicationGraph;

    virtual ~UBasicReplicationGraph() = default;
    virtual void InitGlobalActorClassSettings() {}
    virtual void RouteAddNetworkActorToNodes(const FNewReplicatedActorInfo&,
                                             FGlobalActorReplicationInfo&) {}
    virtual void RouteRemoveNetworkActorToNodes(const FNewReplicatedActorInfo&) {}

    FGlobalActorReplicationInfoMap GlobalActorReplicationInfoMap;
    UReplicationGraphNode_ActorList* AlwaysRelevantNode = nullptr;
};
