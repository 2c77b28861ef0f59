// A game's use of three generated headers, after the macros of Unreal and Windows.

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <variant>

#define check(x) broken !
#define verify(x) broken !
#define ensure(x) broken !
#define TEXT(x) broken !
#define PI broken !
#define min(a, b) broken !
#define max(a, b) broken !
#define near broken !
#define far broken !
#define small broken !

#include "awkward.hpp"
#include "hit.hpp"
#include "inventory.hpp"

#define EXPECT(condition) \
    if (!(condition)) std::exit(std::printf("line %d: %s\n", __LINE__, #condition) > 0)

namespace rt = posewire::v1;
using namespace rt::numbers;

constexpr u32 net_version = 36;

/// Stands in for `FBitWriter` and `FBitReader`, a bit at a time.
struct Archive {
    std::array<u8, 256> bytes{};
    i64 at = 0;
    i64 end = 0;
    bool is_loading = false;
    bool has_error = false;

    bool IsLoading() const { return is_loading; }
    void SetError() { has_error = true; }
    void SerializeBits(void* data, i64 count) {
        auto* value = static_cast<u8*>(data);
        if (is_loading && at + count > end) return SetError();
        for (i64 bit = 0; bit < count; ++bit, ++at) {
            u8& stored = bytes[std::size_t(at / 8)];
            if (is_loading) {
                value[bit / 8] |= u8((stored >> at % 8 & 1) << bit % 8);
            } else {
                stored |= u8((value[bit / 8] >> bit % 8 & 1) << at % 8);
            }
        }
    }
};

struct ArchiveWithErrors : Archive {
    bool IsError() const { return has_error; }
};

template <class To = Archive>
To loading(const Archive& saved, i64 bits) {
    To archive;
    archive.bytes = saved.bytes;
    archive.end = bits;
    archive.is_loading = true;
    return archive;
}

void a_struct_with_a_string_crosses_the_bridge() {
    const u8 name[] = "head";
    hit::HitResult sent;
    sent.impact = rt::quantize_vector<hit::Ue5Vector, float>({1.5f, -2, 300}, 1, 20, true).value;
    sent.damage = 12.5f;
    sent.bone = rt::make<hit::FString, hit::FString::narrow>({name, sizeof name});
    rt::Scratch<64> scratch;
    Archive saved;
    EXPECT(net_serialize(saved, sent, net_version, scratch));
    EXPECT(size_in_bits(sent, net_version) == std::size_t(saved.at));

    std::array<u8, 256> written{};
    rt::Writer writer(written.data(), written.size(), net_version);
    EXPECT(hit::write_hit_result(writer, sent) && written == saved.bytes);

    hit::HitResult got;
    Archive whole = loading(saved, saved.at + 100);
    EXPECT(net_serialize(whole, got, net_version, scratch) && whole.at == saved.at);
    EXPECT(got.damage == 12.5f && rt::vector_to_reals(got.impact, 1)[0] == 2);
    std::size_t index = 0;
    for (const u8 letter : *rt::held_as<hit::FString::narrow>(*got.bone))
        EXPECT(letter == name[index++]);
    EXPECT(index == sizeof name);

    for (i64 bits = 0; bits < saved.at; ++bits) {
        auto cut = loading<ArchiveWithErrors>(saved, bits);
        hit::HitResult untouched;
        EXPECT(!net_serialize(cut, untouched, net_version, scratch) && untouched.damage == 0);
    }
    rt::Scratch<8> too_small;
    Archive cramped = loading(saved, saved.at);
    EXPECT(!net_serialize(cramped, got, net_version, too_small) && cramped.has_error);

    sent.surface = 8;
    Archive refused;
    EXPECT(!net_serialize(refused, sent, net_version, scratch) && refused.has_error &&
           refused.at == 0);
}

void a_list_of_structs_crosses_the_bridge() {
    using namespace game::bag;
    std::array<SlotChange, 2> slots{};
    slots[1].slot = 39;
    InventoryChange sent{7, 300, {slots.data(), slots.size()}};
    rt::Scratch<64> scratch;
    Archive saved;
    EXPECT(net_serialize(saved, sent, net_version, scratch));
    InventoryChange got;
    Archive whole = loading(saved, saved.at);
    EXPECT(net_serialize(whole, got, net_version, scratch) && !whole.has_error);
    EXPECT(got.revision == 300 && got.slots.size() == 2 && (*++got.slots.begin()).slot == 39);
}

void a_struct_without_lists_needs_no_scratch() {
    awkward::PI_ sent{9, 511};
    Archive saved;
    EXPECT(net_serialize(saved, sent, net_version) && saved.at == 13);
    awkward::PI_ got;
    Archive whole = loading(saved, 13);
    EXPECT(net_serialize(whole, got, net_version) && got.r == 9 && got.w == 511);
}

void a_fault_has_its_kind_offset_and_clause() {
    const u8 bytes[] = {0x09};
    rt::Reader reader(rt::Bits::padded(bytes, 1), net_version);
    awkward::read_pi(reader);
    const rt::Fault fault = reader.finish();
    EXPECT(fault.kind == rt::FaultKind::truncated && fault.bit_offset == 4 && *fault.clause != 0);

    u8 buffer[1];
    rt::Writer writer(buffer, 1, net_version);
    EXPECT(!awkward::write_pi(writer, {9, 511}) &&
           writer.fault().kind == rt::FaultKind::buffer_full);
}

int main() {
    a_struct_with_a_string_crosses_the_bridge();
    a_list_of_structs_crosses_the_bridge();
    a_struct_without_lists_needs_no_scratch();
    a_fault_has_its_kind_offset_and_clause();
}
