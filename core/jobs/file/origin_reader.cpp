// Reads a job file's table [captured]. job_toml_writer.cpp writes it.

#include "jobs/file/schemas.hpp"

namespace kernelscope {
namespace {

/// The key's value, which must be a whole number of at most `most`. It is 0 if the key is missing.
std::uint64_t countAt(const toml::node* node, std::string_view key, std::uint64_t most) {
    if (node == nullptr) {
        return 0;
    }
    const std::int64_t count = node->value_exact<std::int64_t>().value_or(-1);
    if (count < 0 || std::cmp_greater(count, most)) {
        tomlKeys::refuse(tomlKeys::lineOf(*node), "{} must be a whole number from 0 to {}", key, most);
    }
    return static_cast<std::uint64_t>(count);
}

JobOrigin::Argument originArgumentIn(const toml::node& node) {
    const tomlKeys::Keys keys(node, "a captured argument", {"name", "buffer", "offset", "bytes", "local"});
    return {.name = keys.one("name").text,
            .buffer = keys.one("buffer").text,
            .offsetBytes = countAt(keys.find("offset"), "offset", INT64_MAX),
            .bytes = keys.one("bytes").text,
            .localBytes = countAt(keys.find("local"), "local", INT64_MAX)};
}

} // namespace

JobOrigin readOrigin(const toml::node& node) {
    const tomlKeys::Keys keys(
        node, "[captured]",
        {"kernel", "program", "device", "grid", "group", "arguments", "headers", "command", "folder"});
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
    if (const toml::node* headers = keys.find("headers")) {
        for (const auto& [path, hash] : entriesOf(*headers, "headers")) {
            origin.headerHashes[path] =
                static_cast<std::uint32_t>(countAt(hash, "a header's hash", UINT32_MAX));
        }
    }
    return origin;
}

} // namespace kernelscope
