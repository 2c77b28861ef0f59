// Answers each question as the Rust driver does: with a value and its length, or with a fault.

using namespace posewire::adapter;

Json fault_json(Fault fault) {
    return fault ? Json::array({name_of(fault.kind), fault.bit_offset, fault.clause}) : Json();
}

Json read_value(const Type& type, u32 net_version, const Json& question) {
    const auto bytes = question.at("bytes").get<std::vector<u8>>();
    const Bits bits =
        Bits::exact(bytes.data(), bytes.size(), question.at("at"), question.at("len"));
    Reader reader(bits, net_version);
    Reader lenient = reader;
    const Json value = type.read(reader.watch(), {});
    const Json lenient_value = type.read(lenient, {});
    if (fault_json(lenient.fault()) != fault_json(reader.fault())) return "the readers differ";
    if (reader.fault()) return fault_json(reader.fault());
    if (lenient_value != value || lenient.position() != reader.position()) return "they differ";
    return Json::array({value, reader.position(), fault_json(reader.noncanonical())});
}

Json write_value(const Type& type, u32 net_version, const Json& question) {
    Writer counter(net_version);
    type.write(counter, question.at("value"), {});
    if (counter.fault()) return fault_json(counter.fault());
    const std::size_t at = question.at("at");
    std::vector<u8> buffer((at + counter.position() + 7) / 8, 0xff);
    Writer writer(buffer.data(), buffer.size(), net_version, at);
    type.write(writer, question.at("value"), {});
    Reader written(Bits::exact(buffer.data(), buffer.size(), at, writer.position()), net_version);
    Json bytes = Json::array();
    while (written.remaining() > 0) {
        bytes.push_back(written.unsigned_int(least<i64>(i64(written.remaining()), 8), ""));
    }
    return Json::array({bytes, writer.position()});
}

void answer_all(const std::map<std::string, Types>& modules) {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        const Json asked = Json::parse(line);
        const Type& type = modules.at(asked.at(0)).at(asked.at(1));
        const auto answer = asked.at(3).contains("bytes") ? read_value : write_value;
        std::cout << answer(type, asked.at(2), asked.at(3)) << '\n';
    }
}
