// Arrays, optionals and choices, and the schema language's questions about them.

namespace posewire::v1 {

template <class T, std::size_t Size, class Item>
std::array<T, Size> array_of(Item item) {
    std::array<T, Size> items{};
    for (T& slot : items) slot = item();
    return items;
}

template <class T>
POSEWIRE_INLINE std::optional<T> present_if(bool condition, const T& value) {
    return condition ? std::optional<T>(std::in_place, value) : std::optional<T>();
}

/// A choice that holds an alternative, as in `make<Ue5Vector, Ue5Vector::scaled>({1, 2, 3})`.
template <class Choice, std::size_t Index>
POSEWIRE_INLINE Choice
make(const std::variant_alternative_t<Index, decltype(Choice::held)>& value) {
    return Choice{decltype(Choice::held)(std::in_place_index<Index>, value)};
}

/// What a choice holds, or null if that is another alternative.
template <std::size_t Index, class Choice>
const auto* held_as(const Choice& choice) {
    return std::get_if<Index>(&choice.held);
}

template <std::size_t Index, class Choice>
bool holds(const Choice& choice) {
    return choice.held.index() == Index;
}

template <std::size_t Index, class Choice>
bool holds(const std::optional<Choice>& choice) {
    return choice && v1::holds<Index>(*choice);
}

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T, class = void>
inline constexpr bool is_choice = false;
template <class T>
inline constexpr bool is_choice<T, std::void_t<decltype(T::held)>> = true;

template <class T>
inline constexpr bool is_sequence = false;
template <class T>
inline constexpr bool is_sequence<List<T>> = true;
template <class T, std::size_t Size>
inline constexpr bool is_sequence<std::array<T, Size>> = true;

/// Calls `visit` on what an optional or a choice holds, or on any other value itself.
template <class T, class Visit>
void open_up(const T& value, const Visit& visit) {
    if constexpr (is_optional<T>) {
        if (value) v1::open_up(*value, visit);
    } else if constexpr (is_choice<T>) {
        std::visit([&](const auto& held) { v1::open_up(held, visit); }, value.held);
    } else {
        visit(value);
    }
}

/// Calls `visit` on each integer in a value, or on each float.
template <bool Floats, class T, class Visit>
void each_number(const T& value, const Visit& visit) {
    v1::open_up(value, [&]([[maybe_unused]] const auto& part) {
        using Part = std::decay_t<decltype(part)>;
        constexpr bool is_integer = std::is_integral_v<Part> && !std::is_same_v<Part, bool>;
        if constexpr (is_sequence<Part>) {
            for (const auto& item : part) v1::each_number<Floats>(item, visit);
        } else if constexpr (Floats ? std::is_floating_point_v<Part> : is_integer) {
            visit(part);
        }
    });
}

template <class T>
i64 length_of(const T& value) {
    std::size_t length = 0;
    v1::open_up(value, [&]([[maybe_unused]] const auto& part) {
        if constexpr (is_sequence<std::decay_t<decltype(part)>>) length = part.size();
    });
    return i64(least<u64>(length, 0xffffffff));
}

template <class T>
bool all_finite(const T& value) {
    bool result = true;
    v1::each_number<true>(value, [&](auto real) { result = result && is_finite(real); });
    return result;
}

template <class T>
i64 bit_length_of(const T& value) {
    i64 widest = 0;
    v1::each_number<false>(value, [&](auto each) { widest = greatest(widest, bit_length(each)); });
    return widest;
}

template <class T>
i64 signed_width_of(const T& value) {
    i64 widest = 0;
    v1::each_number<false>(value,
                           [&](auto each) { widest = greatest(widest, signed_width(each)); });
    return widest;
}

}  // namespace posewire::v1
