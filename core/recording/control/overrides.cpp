// Reads and writes overrides files, by which the recorder changes a program's launches. Such a file is TOML,
// with one [[kernels]] table for each Override. Its keys `name`, `grid`, `device` and `program` pick the
// launches, and `group` and `source` say what to change.

#include "recording/control/overrides.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"
#include "formats/toml_keys.hpp"
#include "recording/distinct_kernels.hpp"

#include <QFileInfo>
#include <QRegularExpression>

namespace kernelscope {
namespace {

constexpr std::int64_t overridesSchema = 1;

/// Reads one [[kernels]] table.
Override overrideIn(const toml::node& node) {
    // Keys refuses any key that is not listed here. one() gives an empty text for a key that is missing.
    const tomlKeys::Keys keys(
        node, "a kernel", {"name", "grid", "device", "program", "group", "source", "unchecked", "headers"});
    Override entry{{keys.one("name").text, tomlKeys::extentAt(keys, "grid"), keys.one("device").text},
                   tomlKeys::extentAt(keys, "group"),
                   keys.one("source").text};
    if (entry.launches.kernel.empty() || (!entry.group && entry.source.empty())) {
        tomlKeys::refuse(tomlKeys::lineOf(node), "a kernel needs a name, and a group or a source");
    }
    if (const LocatedText program = keys.one("program"); program.isGiven()) {
        onLine(program.line, [&] { entry.launches.setProgram(program.text); });
    }
    entry.launches.headerHashes = tomlKeys::headerHashesIn(keys);
    entry.isUnchecked = keys.flag("unchecked");
    return entry;
}

// Each returns a line of TOML, or nothing for an empty value.

std::string lineFor(const char* key, const std::string& text) {
    if (text.empty()) {
        return "";
    }
    return fmt::format("{} = {}\n", key, tomlKeys::tomlString(text));
}

std::string lineFor(const char* key, const std::optional<Extent>& extent) {
    if (!extent) {
        return "";
    }
    return fmt::format("{} = [{}]\n", key, fmt::join(split(formatExtent(extent), 'x'), ", "));
}

} // namespace

std::string LaunchFilter::describe() const {
    if (!grid) {
        return kernel;
    }
    return kernel + " with grid " + formatExtent(grid);
}

void LaunchFilter::setProgram(const std::string& mark) {
    static const QRegularExpression form("^([0-9a-f]{8})-([0-9a-f]{8})$");
    const QRegularExpressionMatch hashes = form.match(QString::fromStdString(lowerCase(mark)));
    if (!hashes.hasMatch()) {
        throw InputError(
            "program is a mark that KernelScope writes, such as \"1f0c22ab-811c9dc5\". An overrides file "
            "may leave it out, to match any program");
    }
    sourceHash = hashes.captured(1).toUInt(nullptr, 16);
    optionsHash = hashes.captured(2).toUInt(nullptr, 16);
}

std::vector<Override> parseOverrides(std::string_view text) {
    return tomlKeys::readToml(text, overridesSchema, [](const toml::table& root) {
        std::vector<Override> overrides;
        const tomlKeys::Keys keys(root, "an overrides file", {"schema", "kernels"});
        for (const toml::node* node : keys.tables("kernels")) {
            // Each override becomes one order to the recorder, whose file has a fixed number of counters.
            if (overrides.size() == ksr::maxOrders) {
                tomlKeys::refuse(tomlKeys::lineOf(*node), "the limit is {} kernels", ksr::maxOrders);
            }
            overrides.push_back(overrideIn(*node));
        }
        return overrides;
    });
}

std::vector<Override> readOverrides(const std::string& path) {
    const std::string text = readTextFile(path, MiB);
    std::vector<Override> overrides = inFile(path, [&] { return parseOverrides(text); });
    for (Override& entry : overrides) {
        if (!entry.source.empty()) {
            entry.source = QFileInfo(QString::fromStdString(pathBeside(path, entry.source)))
                               .absoluteFilePath()
                               .toStdString();
        }
    }
    return overrides;
}

std::string formatOverrides(const std::vector<Override>& overrides) {
    std::string text =
        fmt::format("# Overrides for `kernelscope-cli apply`.\nschema = {}\n", overridesSchema);
    for (const auto& [launches, group, source, isUnchecked] : overrides) {
        text += "\n[[kernels]]\n";
        text += lineFor("name", launches.kernel);
        text += lineFor("grid", launches.grid);
        text += lineFor("device", launches.device);
        if (launches.sourceHash != 0 || launches.optionsHash != 0) {
            text += lineFor("program", programMark(launches.sourceHash, launches.optionsHash));
        }
        text += lineFor("group", group);
        text += lineFor("source", source);
        if (isUnchecked) {
            text += "unchecked = true\n";
        }
        if (!launches.headerHashes.empty()) {
            text += "[kernels.headers]\n";
        }
        for (const auto& [path, hash] : launches.headerHashes) {
            text += fmt::format("{} = {:#010x}\n", tomlKeys::tomlString(path), hash);
        }
    }
    return text;
}

} // namespace kernelscope
