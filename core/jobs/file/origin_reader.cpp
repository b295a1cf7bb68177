// Reads a job file's table [captured]. job_toml_writer.cpp writes it.

#include "jobs/file/schemas.hpp"

namespace kernelscope {
namespace {

JobOrigin::Argument originArgumentIn(const toml::node& node) {
    const tomlKeys::Keys keys(node, "a captured argument", {"name", "buffer", "offset", "bytes", "local"});
    return {.name = keys.one("name").text,
            .buffer = keys.one("buffer").text,
            .offsetBytes = tomlKeys::countAt(keys.find("offset"), "offset"),
            .bytes = keys.one("bytes").text,
            .localBytes = tomlKeys::countAt(keys.find("local"), "local")};
}

} // namespace

JobOrigin readOrigin(const toml::node& node) {
    const tomlKeys::Keys keys(node, "[captured]",
                              {"kernel", "program", "device", "grid", "group", "offset", "arguments",
                               "headers", "command", "folder"});
    const std::optional<Extent> grid = tomlKeys::extentAt(keys, "grid");
    if (!grid || !keys.one("kernel").isGiven() || !keys.one("program").isGiven()) {
        tomlKeys::refuse(tomlKeys::lineOf(node),
                         "[captured] needs a kernel, a program and a grid; capture the launch again");
    }
    JobOrigin origin{.kernel = keys.one("kernel").text,
                     .program = keys.one("program").text,
                     .device = keys.one("device").text,
                     .grid = *grid,
                     .group = tomlKeys::extentAt(keys, "group"),
                     .command = keys.one("command").text,
                     .folder = keys.one("folder").text};
    for (const toml::node* argument : keys.tables("arguments")) {
        origin.arguments.push_back(originArgumentIn(*argument));
    }
    const std::vector<LocatedText> offsets = keys.list("offset", maxGridAxes);
    for (std::size_t axis = 0; axis < offsets.size(); ++axis) {
        origin.offset.at(axis) = onLine(offsets[axis].line, [&] { return parseCount(offsets[axis].text); });
    }
    origin.headerHashes = tomlKeys::headerHashesIn(keys);
    return origin;
}

} // namespace kernelscope
