// Values in the adapter protocol's JSON.

#include <cstdio>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace posewire::adapter {

using namespace v1;
using Json = nlohmann::json;

/// Owns the items that a value's lists borrow.
using Storage = std::vector<std::shared_ptr<void>>;

/// A number that its field's C++ type cannot hold.
struct OutOfRange {};

inline std::string decimal(i128 value) {
    if (value < 0) return "-" + decimal(-value);
    return (value < 10 ? "" : decimal(value / 10)) + char('0' + int(value % 10));
}

inline i128 integer(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number_unsigned()) return json.get<u64>();
    if (json.is_number()) return json.get<i64>();
    const auto text = json.get<std::string>();
    const bool is_negative = text.at(0) == '-';
    i128 value;
    for (const char digit : text.substr(is_negative)) value = value * 10 + (digit - '0');
    return is_negative ? -value : value;
}

template <class T>
Json as_json(T value) {
    if constexpr (std::is_same_v<T, i128>) {
        return decimal(value);
    } else if constexpr (std::is_integral_v<T>) {
        return value;
    } else if constexpr (std::is_floating_point_v<T>) {
        char text[20];
        const unsigned long long bits = bits_of(value);
        std::snprintf(text, sizeof text, "0x%0*llx", int(sizeof value * 2), bits);
        return text;
    } else if constexpr (is_optional<T>) {
        return value ? as_json(*value) : Json();
    } else if constexpr (is_sequence<T>) {
        Json items = Json::array();
        for (const auto& item : value) items.push_back(as_json(item));
        return items;
    } else if constexpr (is_choice<T>) {
        Json choice;
        choice[alternatives_of(value)[value.held.index()]] =
            std::visit([](const auto& held) { return as_json(held); }, value.held);
        return choice;
    } else {
        Json record = Json::object();
        each_field(value, [&](const char* name, const auto& field) {
            Json json = as_json(field);
            if (!json.is_null()) record[name] = std::move(json);
        });
        return record;
    }
}

template <class T>
void parse(const Json& json, T& value, Storage& storage);

template <class T>
void parse_items(const Json& json, List<T>& list, Storage& storage) {
    const std::shared_ptr<T[]> items(new T[json.size()]());
    storage.emplace_back(items, items.get());
    for (std::size_t index = 0; index < json.size(); ++index) {
        parse(json.at(index), items.get()[index], storage);
    }
    list = List<T>(items.get(), json.size());
}

template <class T, std::size_t Size>
void parse_items(const Json& json, std::array<T, Size>& items, Storage& storage) {
    for (std::size_t index = 0; index < Size; ++index) parse(json.at(index), items[index], storage);
}

template <std::size_t Index, class Choice>
void parse_choice(const Json& json, Choice& choice, Storage& storage) {
    const std::string name = alternatives_of(choice)[Index];
    if constexpr (Index + 1 < std::variant_size_v<decltype(choice.held)>) {
        if (!json.contains(name)) return parse_choice<Index + 1>(json, choice, storage);
    }
    std::variant_alternative_t<Index, decltype(choice.held)> held{};
    parse(json.at(name), held, storage);
    choice = make<Choice, Index>(held);
}

template <class T>
void parse(const Json& json, T& value, [[maybe_unused]] Storage& storage) {
    if constexpr (std::is_integral_v<T> || std::is_same_v<T, i128>) {
        value = T(integer(json));
        if (i128(value) != integer(json)) throw OutOfRange();
    } else if constexpr (std::is_floating_point_v<T>) {
        using Word = decltype(bits_of(value));
        value = v1::bit_cast<T>(Word(std::stoull(json.get<std::string>(), nullptr, 16)));
    } else if constexpr (is_optional<T>) {
        if (json.is_null()) return;
        value = typename T::value_type{};
        parse(json, *value, storage);
    } else if constexpr (is_sequence<T>) {
        parse_items(json, value, storage);
    } else if constexpr (is_choice<T>) {
        parse_choice<0>(json, value, storage);
    } else {
        each_field(value, [&](const char* name, auto& field) {
            parse(json.contains(name) ? json.at(name) : Json(), field, storage);
        });
    }
}

/// For a value that holds no list.
template <class T>
T parsed(const Json& json) {
    T value{};
    Storage storage;
    parse(json, value, storage);
    return value;
}

}  // namespace posewire::adapter
