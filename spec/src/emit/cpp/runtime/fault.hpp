// What can go wrong.

namespace posewire::v1 {

enum class FaultKind : u8 {
    none,
    truncated,        ///< The bits end inside a field.
    count_too_large,  ///< A list has more items than the remaining bits could hold.
    forbidden,        ///< A field holds a value that its rule forbids.
    trailing_bits,    ///< Bits remain after the value.
    noncanonical,     ///< No writer would have sent a field. Only a strict reader fails on this.
    out_of_range,     ///< A value cannot be written in this layout.
    non_finite,       ///< A float to be quantised is NaN or infinite.
    buffer_full,      ///< The caller's buffer is too short.
    bad_argument,     ///< A type's argument is outside its range.
};

/// The name that the specification and the vectors use.
constexpr const char* name_of(FaultKind kind) {
    constexpr const char* names[] = {
        "none",         "truncated",    "count_too_large", "forbidden",   "trailing_bits",
        "noncanonical", "out_of_range", "non_finite",      "buffer_full", "bad_argument",
    };
    return names[u8(kind)];
}

/// What went wrong, at which bit of the reader or writer, and under which clause.
struct Fault {
    FaultKind kind = FaultKind::none;
    std::size_t bit_offset = 0;
    const char* clause = "";

    explicit operator bool() const { return kind != FaultKind::none; }
};

}  // namespace posewire::v1
