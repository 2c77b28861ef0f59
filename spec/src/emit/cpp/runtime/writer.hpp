// The writer.

namespace posewire::v1 {

/// Takes a writer's fields, of up to 64 bits each, in place of a buffer.
struct Drain {
    void (*take)(void* context, u64 bits, i64 width) = nullptr;
    void* context = nullptr;
};

/// A position in a buffer. It keeps the bits before its start, and pads its last byte with zeros.
class Writer {
public:
    Writer(u8* buffer, std::size_t size, u32 net_version, std::size_t offset = 0)
        : buffer_(buffer), size_(size), start_(offset), at_(offset), net_version_(net_version) {}

    /// With no drain, it only counts: its `position` is then the exact size of what was written.
    explicit Writer(u32 net_version, Drain drain = {})
        : net_version_(net_version), has_buffer_(false), drain_(drain) {}

    /// The first fault.
    Fault fault() const { return fault_; }
    /// How many bits have been written.
    std::size_t position() const { return at_ - start_; }
    i64 net_version() const { return net_version_; }

    // The rest is for generated code. Each is false after a fault.

    bool refuse(const char* clause) { return fail(FaultKind::out_of_range, clause); }
    bool require(bool holds, const char* clause) { return holds || refuse(clause); }

    bool argument(i64 value, i64 lowest, i64 highest, const char* clause) {
        return is_within(value, lowest, highest) || fail(FaultKind::bad_argument, clause);
    }

    bool has_items(std::size_t size, i128 count, const char* clause) {
        return require(count == size, clause);
    }

    bool flag(bool value, const char* clause) { return put(value, 1, clause); }

    bool unsigned_int(i128 value, i64 width, const char* clause) {
        return require(value >= 0 && value <= mask(width), clause) &&
               put(u64(value), width, clause);
    }

    bool biased_int(i128 value, i64 width, const char* clause) {
        return unsigned_int(value + bias(width), width, clause);
    }

    bool signed_int(i128 value, i64 width, const char* clause) {
        const i128 half = bias(width);
        return require(-half <= value && value < half, clause) &&
               put(u64(value) & mask(width), width, clause);
    }

    /// Counts the bits of a value, and then writes its length and the value.
    template <class Inner, class Length>
    bool region(Inner inner, Length length) {
        const Writer before = *this;
        has_buffer_ = false;
        drain_ = {};
        const bool is_counted = inner();
        const auto bits = i64(at_ - before.at_);
        const bool is_fine = is_counted && length(bits);
        has_buffer_ = before.has_buffer_;
        drain_ = before.drain_;
        // Counting only once keeps regions within regions from doubling the work at each level.
        if (!has_buffer_ && drain_.take == nullptr) return is_fine;
        at_ = before.at_;
        return is_fine && length(bits) && inner();
    }

private:
    bool put(u64 bits, i64 width, const char* clause) {
        if (fault_) return false;
        const std::size_t end = at_ + std::size_t(width);
        if (has_buffer_) {
            if (end < at_ || end / 8 + (end % 8 != 0) > size_) {
                return fail(FaultKind::buffer_full, clause);
            }
            for (std::size_t bit = at_; bit < end; bit += 8 - bit % 8) {
                const u64 kept = bit % 8 == 0 ? 0 : buffer_[bit / 8] & mask(i64(bit % 8));
                buffer_[bit / 8] = u8(kept | bits >> (bit - at_) << (bit % 8));
            }
        } else if (drain_.take != nullptr) {
            drain_.take(drain_.context, bits, width);
        }
        at_ = end;
        return true;
    }

    bool fail(FaultKind kind, const char* clause) {
        if (!fault_) fault_ = {kind, position(), clause};
        return false;
    }

    u8* buffer_ = nullptr;
    std::size_t size_ = 0;
    std::size_t start_ = 0;
    std::size_t at_ = 0;
    u32 net_version_;
    bool has_buffer_ = true;
    Drain drain_;
    Fault fault_;
};

}  // namespace posewire::v1
