// What the fast readers move along. They report no fault: they decline, and the exact code starts
// again. Shifts are masked, since a length is not always checked before it is used.

namespace posewire::v1 {

/// A position, and a word that holds the bits from there on. `Self::word_at` loads 57 or more.
template <class Self>
class Cursor {
public:
    POSEWIRE_INLINE bool load() { return self().word_at(at_, word_); }

    /// Fills the word to 64 bits, given that some of them are `held`.
    POSEWIRE_INLINE bool extend(unsigned held) {
        u64 more = 0;
        const bool is_loaded = self().word_at(at_ + held, more);
        word_ |= more << (held & 63);
        return is_loaded;
    }

    POSEWIRE_INLINE void skip(i64 length) {
        at_ += std::size_t(length);
        word_ >>= length & 63;
    }

    // Each of these is a field that starts `offset` bits into the word.
    bool flag(unsigned offset) const { return (word_ >> offset & 1) != 0; }
    u64 unsigned_int(unsigned offset, i64 width) const { return word_ >> offset & mask(width); }
    i64 signed_int(unsigned offset, i64 width) const { return as_signed(word_ >> offset, width); }
    i64 biased_int(unsigned offset, i64 width) const {
        return i64((word_ >> offset & (2 * bias(width) - 1)) - bias(width));
    }

protected:
    Cursor(std::size_t at, u64 word) : at_(at), word_(word) {}
    const Self& self() const { return static_cast<const Self&>(*this); }

    std::size_t at_;
    u64 word_;
};

/// A cursor over all of a reader's bytes.
class Scanner : public Cursor<Scanner> {
public:
    POSEWIRE_INLINE explicit Scanner(Reader& reader)
        : Cursor(reader.at_, 0),
          reader_(reader),
          bytes_(reader.bits_.bytes),
          size_(reader.bits_.size) {
        if (size_ >= 8) {
            last_at_ = (size_ - 8) * 8;
            last_ = load_word(bytes_ + size_ - 8);
        } else {
            for (std::size_t byte = 0; byte < size_; ++byte) last_ |= u64(bytes_[byte]) << byte * 8;
        }
    }

    bool watches() const { return reader_.watches_; }

    /// Past the end this gives anything at all, and `commit` then refuses the length.
    POSEWIRE_INLINE bool word_at(std::size_t at, u64& word) const {
        word = at < last_at_ ? load_word(bytes_ + at / 8) >> at % 8 : last_ >> (at - last_at_) % 64;
        return true;
    }

    /// Reads a part with the exact code, and moves past it.
    template <class T, class Read>
    bool exactly(T& value, Read read) {
        if (at_ > reader_.bits_.end) return false;
        Reader part(Bits{bytes_, size_, at_, reader_.bits_.end, false}, reader_.net_version_);
        part.watches_ = watches();
        value = read(part);
        at_ = part.at_;
        return !part.failed() && !part.noncanonical();
    }

    /// Moves the reader here, unless that is past its end.
    POSEWIRE_INLINE bool commit() {
        if (at_ > reader_.bits_.end) return false;
        reader_.at_ = at_;
        return true;
    }

private:
    Reader& reader_;
    const u8* bytes_;
    std::size_t size_;
    /// The last eight bytes, and the bit at which they start.
    u64 last_ = 0;
    std::size_t last_at_ = 0;
};

/// A cursor over `Size` bytes that hold a list's item. It also loads the next item's first bits.
template <std::size_t Size>
class Window : public Cursor<Window<Size>> {
public:
    Window(const u8* bytes, std::size_t at, u64 head)
        : Cursor<Window>(at % 8, head), bytes_(bytes) {}

    POSEWIRE_INLINE bool word_at(std::size_t at, u64& word) const {
        if (at / 8 + 8 > Size) return false;
        word = load_word(bytes_ + at / 8) >> at % 8;
        return true;
    }

    POSEWIRE_INLINE void load_first() { this->word_ = load_word(bytes_) >> this->at_ % 64; }

    /// Loads the next item's first bits, as though the rest of this one were `length` bits.
    POSEWIRE_INLINE bool look_ahead(std::size_t length) {
        return word_at(this->at_ + length, ahead_);
    }
    /// Notes that a field was longer than its least.
    void stretch(i64 length, i64 shortest) { ahead_ >>= (length - shortest) & 63; }
    void extend_from_ahead(unsigned held) { this->word_ |= ahead_ << (held & 63); }

    std::size_t end() const { return this->at_; }
    u64 ahead() const { return ahead_; }

private:
    const u8* bytes_;
    u64 ahead_ = 0;
};

}  // namespace posewire::v1
