// The bridge to any archive that has `SerializeBits`, `IsLoading` and `SetError`.
// It is tested on a stand-in, and has not met the engine.

namespace posewire::v1 {

/// Room for the bits that are loaded from an archive. Lists and strings borrow from it.
template <std::size_t Size>
struct Scratch {
    std::array<u8, (Size < 8 ? 8 : Size)> bytes{};
};

template <class Archive, class = void>
inline constexpr bool reports_errors = false;
template <class Archive>
inline constexpr bool
    reports_errors<Archive, std::void_t<decltype(std::declval<Archive&>().IsError())>> = true;

/// Takes just the bits that a reader asks for, since an archive cannot take any back.
template <class Archive>
struct Loader {
    Archive& archive;
    u8* bytes;
    std::size_t size;

    static FaultKind extend(void* context, std::size_t end, std::size_t count) {
        const Loader& self = *static_cast<Loader*>(context);
        if (count > self.size * 8 - end) return FaultKind::buffer_full;
        Writer writer(self.bytes, self.size, 0, end);
        while (writer.position() < count) {
            const i64 width = i64(least<std::size_t>(count - writer.position(), 64));
            u8 word[8] = {};
            self.archive.SerializeBits(word, width);
            if constexpr (reports_errors<Archive>) {
                if (self.archive.IsError()) return FaultKind::truncated;
            }
            writer.unsigned_int(load_word(word) & mask(width), width, "");
        }
        return FaultKind::none;
    }
};

template <class Archive>
void save_bits(void* archive, u64 bits, i64 width) {
    u8 word[8];
    for (std::size_t byte = 0; byte < 8; ++byte) word[byte] = u8(bits >> byte * 8);
    static_cast<Archive*>(archive)->SerializeBits(word, width);
}

/// Loads or saves a value, with `read(Reader&)` or `write(Writer&, const T&)`. After a fault, the
/// archive's error is set and the value is as it was. A value that cannot be saved adds no bits.
template <class Archive, class T, std::size_t Size, class Read, class Write>
Fault bridge(Archive& archive, T& value, u32 net_version, Scratch<Size>& scratch, Read read,
             Write write) {
    Fault fault;
    if (archive.IsLoading()) {
        Loader<Archive> loader{archive, scratch.bytes.data(), scratch.bytes.size()};
        const Feed feed{&Loader<Archive>::extend, &loader};
        Reader reader(Bits::exact(loader.bytes, loader.size, 0, 0), net_version, feed);
        const T loaded = read(reader);
        fault = reader.fault();
        if (!fault) value = loaded;
    } else {
        Writer trial(net_version);
        Writer writer(net_version, Drain{&save_bits<Archive>, &archive});
        if (write(trial, value)) write(writer, value);
        fault = trial.fault();
    }
    if (fault) archive.SetError();
    return fault;
}

}  // namespace posewire::v1
