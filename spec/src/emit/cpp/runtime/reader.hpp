// The exact reader, which alone reports faults.

namespace posewire::v1 {

/// Eight bytes, lowest first.
POSEWIRE_INLINE u64 load_word(const u8* bytes) {
    u64 word;
    std::memcpy(&word, bytes, sizeof word);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/// Borrowed bits: those from `start` up to `end`, which lie within `size` bytes.
struct Bits {
    const u8* bytes = nullptr;
    std::size_t size = 0;
    std::size_t start = 0;
    std::size_t end = 0;
    /// Whether up to seven bits of padding may follow the value.
    bool is_padded = false;

    /// Whole bytes, the last of which may be padded.
    static Bits padded(const u8* bytes, std::size_t size) {
        return {bytes, size, 0, size * 8, true};
    }

    /// Just `length` bits from bit `offset` on, or as many of them as the bytes hold.
    static Bits exact(const u8* bytes, std::size_t size, std::size_t offset, std::size_t length) {
        const std::size_t first = least(offset, size * 8);
        return {bytes, size, first, first + least(length, size * 8 - first), false};
    }
};

/// Where a reader gets more bits when it runs out. `extend` appends `count` to the reader's
/// bytes, at bit `end`, or says why it cannot.
struct Feed {
    FaultKind (*extend)(void* context, std::size_t end, std::size_t count) = nullptr;
    void* context = nullptr;
};

/// A position in some bits. It keeps its first fault, and reads nothing after it.
class Reader {
public:
    Reader(Bits bits, u32 net_version, Feed feed = {})
        : bits_(bits), at_(bits.start), net_version_(net_version), feed_(feed) {}

    /// Refuses what no writer would have sent, in `finish`.
    Reader& strict() {
        is_strict_ = true;
        return watch();
    }

    /// Accepts what no writer would have sent, but notes the first such field.
    Reader& watch() {
        watches_ = true;
        return *this;
    }

    /// Ends the reading, and gives the fault if there is one. Only padding may remain.
    [[nodiscard]] Fault finish() {
        const bool is_spent = remaining() < (bits_.is_padded ? 8u : 1u);
        if (!is_spent) fail(FaultKind::trailing_bits, "bits.length");
        return fault();
    }

    /// The fault so far. For a strict reader, that includes a field that is not canonical.
    Fault fault() const { return !failed() && is_strict_ ? noncanonical_ : fault_; }
    /// The first field that is not canonical. Only a reader that watches is sure to see it.
    Fault noncanonical() const { return watches_ ? noncanonical_ : Fault{}; }
    std::size_t position() const { return at_ - bits_.start; }
    std::size_t remaining() const { return bits_.end - at_; }
    i64 net_version() const { return net_version_; }

    // The rest is for generated code. These are the words of the schema language.

    bool failed() const { return bool(fault_); }

    u64 unsigned_int(i64 width, const char* clause) {
        const auto length = std::size_t(width);
        if (!has(length, FaultKind::truncated, clause)) return 0;
        u64 value = 0;
        for (std::size_t taken = 0; taken < length; taken += 8 - (at_ + taken) % 8) {
            const std::size_t bit = at_ + taken;
            value |= u64(bits_.bytes[bit / 8]) >> (bit % 8) << taken;
        }
        at_ += length;
        return value & mask(width);
    }

    bool flag(const char* clause) { return unsigned_int(1, clause) != 0; }
    i64 signed_int(i64 width, const char* clause) {
        return as_signed(unsigned_int(width, clause), width);
    }
    i64 biased_int(i64 width, const char* clause) {
        return i64(unsigned_int(width, clause) - bias(width));
    }
    float float32(const char* clause) { return v1::bit_cast<float>(u32(unsigned_int(32, clause))); }
    double float64(const char* clause) { return v1::bit_cast<double>(unsigned_int(64, clause)); }

    bool argument(i64 value, i64 lowest, i64 highest, const char* clause) {
        return is_within(value, lowest, highest) || fail(FaultKind::bad_argument, clause);
    }

    bool allowed_if(bool holds, std::size_t field, const char* clause) {
        return holds || fail_at(FaultKind::forbidden, field, clause);
    }

    void canonical_if(bool holds, std::size_t field, const char* clause) {
        if (holds || (noncanonical_ && noncanonical_.bit_offset <= field)) return;
        noncanonical_ = {FaultKind::noncanonical, field, clause};
    }

    /// A list's count, once the bits that remain are known to be enough for it.
    std::size_t count(i128 items, std::size_t least_bits, const char* clause) {
        if (items < 0) return fail(FaultKind::forbidden, clause);
        const std::size_t limit = ~std::size_t(0) / 2 / greatest<std::size_t>(least_bits, 1);
        if (items > limit) return fail(FaultKind::count_too_large, clause);
        const auto length = std::size_t(items);
        return has(length * least_bits, FaultKind::count_too_large, clause) ? length : 0;
    }

    /// Reads a value that sees no bit past `length`, and must leave none.
    template <class Inner>
    auto region(u64 length, Inner inner, const char* clause) -> decltype(inner()) {
        const std::size_t bits = count(length, 1, clause);
        if (failed()) return {};
        const std::size_t outer_end = bits_.end;
        const Feed outer_feed = feed_;
        bits_.end = at_ + bits;
        feed_ = {};
        const auto value = inner();
        if (remaining() > 0) fail(FaultKind::trailing_bits, clause);
        if (!failed()) bits_.end = outer_end;
        feed_ = outer_feed;
        return value;
    }

    /// What `[all]` takes. Outside a region, a feed cannot say how many bits remain.
    std::size_t bits_left() {
        if (feed_.extend != nullptr) fail(FaultKind::bad_argument, "bits.length");
        return remaining();
    }

private:
    friend class Scanner;
    friend struct Lists;

    bool has(std::size_t length, FaultKind otherwise, const char* clause) {
        return length <= remaining() || pull(length - remaining(), otherwise, clause);
    }

    bool pull(std::size_t missing, FaultKind otherwise, const char* clause) {
        if (failed() || feed_.extend == nullptr) return fail(otherwise, clause);
        const FaultKind kind = feed_.extend(feed_.context, bits_.end, missing);
        if (kind != FaultKind::none) return fail(kind, clause);
        bits_.end += missing;
        return true;
    }

    bool fail(FaultKind kind, const char* clause) { return fail_at(kind, position(), clause); }

    bool fail_at(FaultKind kind, std::size_t bit_offset, const char* clause) {
        if (!failed()) fault_ = {kind, bit_offset, clause};
        bits_.end = at_;
        return false;
    }

    Bits bits_;
    std::size_t at_;
    u32 net_version_;
    bool watches_ = false;
    bool is_strict_ = false;
    Feed feed_;
    Fault fault_;
    Fault noncanonical_;
};

}  // namespace posewire::v1
