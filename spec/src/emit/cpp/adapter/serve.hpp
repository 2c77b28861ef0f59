// The adapter protocol: a request and a reply to a line. With `--strict`, the reader is strict.

namespace posewire::adapter {

inline Json refusal(Fault fault) {
    return {{"error", name_of(fault.kind)}, {"at", fault.bit_offset}};
}

inline Json unsupported(const std::string& why) { return Json::object({{"unsupported", why}}); }

inline Json decode(const Type& type, const Arguments& arguments, const Json& request,
                   bool is_strict) {
    const auto hex = request.at("hex").get<std::string>();
    std::vector<u8> bytes(hex.size() / 2);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] = u8(std::stoul(hex.substr(index * 2, 2), nullptr, 16));
    }
    Bits bits = Bits::exact(bytes.data(), bytes.size(), request.value("offset", std::size_t(0)),
                            request.value("bits", bytes.size() * 8));
    bits.is_padded = !request.contains("bits");

    Reader reader(bits, request.at("net_version").get<u32>());
    Reader lenient = reader;
    const Json value = type.read(is_strict ? reader.strict() : reader.watch(), arguments);
    const std::size_t length = reader.position();
    if (const Fault fault = reader.finish()) return refusal(fault);
    // A reader that does not watch takes other paths.
    if (type.read(lenient, arguments) != value || lenient.position() != length) {
        throw std::logic_error("a reader that does not watch reads something else");
    }
    Json reply = {{"value", value}, {"bits", length}};
    if (const Fault odd = reader.noncanonical()) reply["noncanonical_at"] = odd.bit_offset;
    return reply;
}

inline Json encode(const Type& type, const Arguments& arguments, const Json& request) {
    const auto net_version = request.at("net_version").get<u32>();
    const auto offset = request.value("offset", std::size_t(0));
    Writer counter(net_version);
    type.write(counter, request.at("value"), arguments);
    if (counter.fault()) return Json::object({{"error", name_of(counter.fault().kind)}});

    std::vector<u8> bytes((offset + counter.position() + 7) / 8);
    Writer writer(bytes.data(), bytes.size(), net_version, offset);
    type.write(writer, request.at("value"), arguments);
    if (writer.fault()) return refusal(writer.fault());
    std::string hex;
    for (const u8 byte : bytes)
        hex += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    return {{"hex", hex}, {"bits", writer.position()}};
}

inline Json hello(const Types& types, bool is_strict) {
    Json reply = {{"protocol", 1}, {"name", "generated C++"}, {"strict", is_strict}};
    reply["operations"] = {"decode", "encode", "quantize", "dequantize"};
    for (const auto& named : types) reply["types"].push_back(named.first);
    return reply;
}

inline Json answer(const Types& types, const Json& request, bool is_strict) {
    const auto operation = request.at("op").get<std::string>();
    if (operation == "hello") return hello(types, is_strict);
    const auto found = types.find(request.value("type", ""));
    if (found == types.end()) return unsupported("this type was not generated");
    const Type& type = found->second;
    const auto arguments = request.value("args", Arguments());
    if (arguments.size() != type.arguments) return unsupported("the type takes other arguments");
    if (operation == "decode") return decode(type, arguments, request, is_strict);
    if (operation == "encode") return encode(type, arguments, request);
    if (type.quantizer == nullptr) return unsupported("the type has no quantiser");
    const Quantizer quantizer = type.quantizer(arguments, request.at("net_version").get<i64>());
    if (operation == "quantize") return quantizer.quantize(request.at("real"));
    if (operation != "dequantize") return unsupported("the operation is not known");
    return Json::object({{"real", quantizer.dequantize(request.at("value"))}});
}

/// A program's own operations, by name.
using Operations = std::map<std::string, Json (*)(const Json& request)>;

inline int serve(const Types& types, int count, char** words, const Operations& more = {}) {
    const bool is_strict = count == 2 && std::string(words[1]) == "--strict";
    if (count > 1 && !is_strict) {
        std::cerr << "the only option is --strict\n";
        return 2;
    }
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        try {
            const Json request = Json::parse(line);
            Json reply;
            try {
                const auto own = more.find(request.at("op").get<std::string>());
                reply =
                    own != more.end() ? own->second(request) : answer(types, request, is_strict);
            } catch (const OutOfRange&) {
                reply["error"] = "out_of_range";
            }
            if (request.at("op") == "hello") {
                for (const auto& named : more) reply["operations"].push_back(named.first);
            }
            reply["id"] = request.at("id");
            std::cout << reply.dump() << '\n' << std::flush;
        } catch (const std::exception& error) {
            std::cerr << "cannot answer: " << error.what() << '\n';
            return 1;
        }
    }
    return 0;
}

}  // namespace posewire::adapter
