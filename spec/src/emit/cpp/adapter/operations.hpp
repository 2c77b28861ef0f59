// What the adapter can do with each type.

namespace posewire::adapter {

using Arguments = std::vector<i64>;

struct Quantizer {
    std::function<Json(const Json& real)> quantize;
    std::function<Json(const Json& value)> dequantize;
};

struct Type {
    std::size_t arguments = 0;
    std::function<Json(Reader&, const Arguments&)> read;
    std::function<void(Writer&, const Json&, const Arguments&)> write;
    Quantizer (*quantizer)(const Arguments&, i64 net_version) = nullptr;
};

using Types = std::map<std::string, Type>;

template <class T>
Type type(std::size_t arguments, std::add_pointer_t<T(Reader&, const Arguments&)> read,
          std::add_pointer_t<bool(Writer&, const T&, const Arguments&)> write) {
    Type made;
    made.arguments = arguments;
    made.read = [read](Reader& reader, const Arguments& a) { return as_json(read(reader, a)); };
    made.write = [write](Writer& writer, const Json& json, const Arguments& a) {
        T value{};
        Storage storage;
        parse(json, value, storage);
        write(writer, value, a);
    };
    return made;
}

/// A float's precision shows in its count of hex digits.
inline bool is_single(const Json& real) { return real.get<std::string>().size() == 10; }

inline double widened(const Json& real) {
    return is_single(real) ? double(parsed<float>(real)) : parsed<double>(real);
}

template <class T>
Json reply_with(const Quantized<T>& quantized) {
    Json reply;
    reply["value"] = as_json(quantized.value);
    if (quantized.loss != FaultKind::none) reply["loss"] = name_of(quantized.loss);
    return reply;
}

/// `quantize` takes three floats of either precision.
template <class Quantize>
Json quantize_triple(const Json& real, Quantize quantize) {
    if (is_single(real.at(0))) return reply_with(quantize(parsed<std::array<float, 3>>(real)));
    return reply_with(quantize(parsed<std::array<double, 3>>(real)));
}

/// Three components that are each quantised alone. The first loss is reported.
inline Quantizer each_of_three(const Quantizer& one) {
    const auto quantize = [one](const Json& reals) {
        Json reply;
        for (const Json& real : reals) {
            const Json part = one.quantize(real);
            reply["value"].push_back(part.at("value"));
            if (part.contains("loss")) reply.emplace("loss", part.at("loss"));
        }
        return reply;
    };
    const auto dequantize = [one](const Json& values) {
        Json reals;
        for (const Json& value : values) reals.push_back(one.dequantize(value));
        return reals;
    };
    return {quantize, dequantize};
}

inline Quantizer angle(i64 bits) {
    return {[=](const Json& real) { return reply_with(quantize_angle(widened(real), int(bits))); },
            [=](const Json& step) { return Json(angle_to_degrees(parsed<u16>(step), int(bits))); }};
}

inline Quantizer rotator(i64 bits) { return each_of_three(angle(bits)); }

inline Quantizer normal() {
    const auto quantize = [](const Json& real) {
        return reply_with(quantize_fixed(widened(real), 32767, -32768, 32767));
    };
    return each_of_three(
        {quantize, [](const Json& step) { return Json(parsed<i16>(step) / 32767.0); }});
}

inline Quantizer ue4_vector(i64 scale, i64 max_bits) {
    const auto quantize = [=](const auto& xyz) {
        return quantize_ue4(xyz, u32(scale), int(max_bits));
    };
    const auto divide = [=](const Json& step) {
        return Json(double(parsed<i64>(step)) / double(scale));
    };
    return {[=](const Json& real) { return quantize_triple(real, quantize); },
            each_of_three({nullptr, divide}).dequantize};
}

template <class Vector>
Quantizer vector(i64 scale, i64 max_bits, bool ue5) {
    const auto quantize = [=](const auto& xyz) {
        return quantize_vector<Vector>(xyz, u32(scale), int(max_bits), ue5);
    };
    return {[=](const Json& real) { return quantize_triple(real, quantize); },
            [=](const Json& value) {
                return Json(vector_to_reals(parsed<Vector>(value), u32(scale)));
            }};
}

}  // namespace posewire::adapter
