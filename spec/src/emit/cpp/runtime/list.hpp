// Lists that are borrowed, from the wire or from the caller.

namespace posewire::v1 {

/// The values of the names that a list's item mentions.
using Captured = std::array<i64, 4>;

/// One that was read has been checked whole. It borrows the bits, and decodes each item when it is
/// asked for. One that is to be written borrows the caller's items.
template <class T>
class List {
public:
    using ReadItem = T (*)(Reader&, const Captured&);

    List() = default;
    List(const T* items, std::size_t size) : items_(items), size_(size) {}

    class Iterator {
    public:
        Iterator(const List& list, std::size_t index) : list_(list), index_(index) { fetch(); }

        const T& operator*() const { return item_; }
        bool operator==(const Iterator& other) const { return index_ == other.index_; }
        bool operator!=(const Iterator& other) const { return index_ != other.index_; }
        Iterator& operator++() {
            ++index_;
            fetch();
            return *this;
        }

    private:
        void fetch() {
            if (index_ >= list_.size_) return;
            if (list_.read_item_ == nullptr) {
                item_ = list_.items_[index_];
                return;
            }
            Reader reader(list_.bits_, list_.net_version_);
            item_ = list_.read_item_(reader, list_.captured_);
            list_.bits_.start += reader.position();
        }

        List list_;
        std::size_t index_;
        T item_{};
    };

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    Iterator begin() const { return {*this, 0}; }
    Iterator end() const { return {*this, size_}; }

private:
    friend struct Lists;

    const T* items_ = nullptr;
    std::size_t size_ = 0;
    Bits bits_;
    u32 net_version_ = 0;
    Captured captured_{};
    ReadItem read_item_ = nullptr;
};

/// For a caller who does not want a list's items as they are read.
struct Discard {
    template <class T>
    void operator()(std::size_t, const T&) const {}
};

/// How generated code reads a list.
struct Lists {
    /// The count of a list whose items follow while a byte remains.
    static constexpr std::size_t rest = ~std::size_t(0);

    /// Checks each item, and hands it to `each`. `run` may first read any number of them quickly.
    template <class T, class Each, class Run>
    POSEWIRE_INLINE static List<T> read(Reader& r, std::size_t count, const Captured& captured,
                                        T (*item)(Reader&, const Captured&), Each each, Run run) {
        // A feed cannot say how many bits remain.
        if (count == rest && r.feed_.extend != nullptr)
            r.fail(FaultKind::bad_argument, "bits.length");
        const std::size_t start = r.at_;
        std::size_t index = 0;
        while (!r.failed()) {
            index = run(index, count, each);
            if (count == rest ? r.remaining() < 8 : index == count) break;
            const T value = item(r, captured);
            if (!r.failed()) each(index++, value);
        }
        return view(r, start, index, captured, item);
    }

    template <class T, class Each>
    static List<T> read(Reader& r, std::size_t count, const Captured& captured,
                        T (*item)(Reader&, const Captured&), Each each) {
        const auto none = [](std::size_t index, std::size_t, Each&) { return index; };
        return read(r, count, captured, item, each, none);
    }

    /// `is_end` reads ahead of each item. Its bits are taken only if it says yes.
    template <class T, class IsEnd>
    static List<T> until(Reader& r, const Captured& captured, T (*item)(Reader&, const Captured&),
                         IsEnd is_end) {
        const std::size_t start = r.at_;
        for (std::size_t size = 0;; ++size) {
            const std::size_t item_start = r.at_;
            if (is_end() || r.failed()) return view(r, start, size, captured, item);
            r.at_ = item_start;
            item(r, captured);
        }
    }

    template <class T>
    static List<T> to_end(Reader& r, const Captured& captured,
                          T (*item)(Reader&, const Captured&)) {
        return until(r, captured, item, [&] { return r.bits_left() == 0; });
    }

    /// For items of `bits` each that no bits can fail, so that none need be read.
    template <class T>
    static List<T> skip(Reader& r, std::size_t count, std::size_t bits, const Captured& captured,
                        T (*item)(Reader&, const Captured&)) {
        const std::size_t start = r.at_;
        r.at_ += count * bits;
        return view(r, start, count, captured, item);
    }

    /// Reads items from `index` on until one declines or too few bytes remain, and says where it
    /// stopped. A window is longer than any item, so having one is the only bounds check.
    template <class T, std::size_t Size, bool (*Unpack)(Window<Size>&, bool, T&), class Each>
    static std::size_t run(Reader& r, std::size_t index, std::size_t count, Each& each) {
        return r.watches_ ? run_watching<T, Size, Unpack, true>(r, index, count, each)
                          : run_watching<T, Size, Unpack, false>(r, index, count, each);
    }

private:
    template <class T, std::size_t Size, auto Unpack, bool Watch, class Each>
    static std::size_t run_watching(Reader& r, std::size_t index, std::size_t count, Each each) {
        const u8* const bytes = r.bits_.bytes;
        const std::size_t whole_bytes = r.bits_.end / 8;
        std::size_t at = r.at_;
        if (at / 8 + greatest<std::size_t>(Size, 8) > whole_bytes) return index;
        u64 head = load_word(bytes + at / 8) >> at % 8;
        for (; index < count && at / 8 + Size <= whole_bytes; ++index) {
            Window<Size> window(bytes + at / 8, at, head);
            T value;
            if (!Unpack(window, Watch, value) || window.end() > Size * 8) break;
            each(index, value);
            at = at / 8 * 8 + window.end();
            head = window.ahead();
        }
        r.at_ = at;
        return index;
    }

    template <class T>
    static List<T> view(const Reader& r, std::size_t start, std::size_t size,
                        const Captured& captured, T (*item)(Reader&, const Captured&)) {
        List<T> list;
        if (r.failed()) return list;
        list.size_ = size;
        list.bits_ = {r.bits_.bytes, r.bits_.size, start, r.at_, false};
        list.net_version_ = r.net_version_;
        list.captured_ = captured;
        list.read_item_ = item;
        return list;
    }
};

}  // namespace posewire::v1
