// Reads and writes overrides files, by which the recorder changes a program's launches. Such a file is TOML,
// with one [[kernels]] table for each Override. Its keys `name`, `grid`, `device` and `program` pick the
// launches, and `group` and `source` say what to change.

#include "recording/control/overrides.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"
#include "formats/toml_keys.hpp"

#include <QFileInfo>
#include <QRegularExpression>

#include <sstream>

namespace kernelscope {
namespace {

constexpr std::int64_t overridesSchema = 1;

/// Reads a list such as [32, 4]. Empty if the table lacks the key.
std::optional<Extent> extentAt(const tomlKeys::Keys& keys, const char* key) {
    const std::vector<LocatedText> lengths = keys.list(key, /*most=*/3);
    if (keys.find(key) == nullptr) {
        return std::nullopt;
    }
    // The lengths are parsed as the text "32x4". onLine() adds the key's line to any error.
    return onLine(tomlKeys::lineOf(*keys.find(key)), [&] {
        std::vector<Extent> extents;
        if (!lengths.empty()) {
            extents = parseExtents(tomlKeys::joined(lengths, "x"));
        }
        if (extents.size() != 1 || std::ranges::count(extents.front().axes(), 0) > 0) {
            throw InputError("{} takes one to three numbers above 0, such as [32, 4]", key);
        }
        return extents.front();
    });
}

/// Reads one [[kernels]] table.
Override overrideIn(const toml::node& node) {
    // Keys refuses any key that is not listed here. one() gives an empty text for a key that is missing.
    const tomlKeys::Keys keys(node, "a kernel", {"name", "grid", "device", "program", "group", "source"});
    Override entry{{keys.one("name").text, extentAt(keys, "grid"), keys.one("device").text},
                   extentAt(keys, "group"),
                   keys.one("source").text};
    if (entry.launches.kernel.empty() || (!entry.group && entry.source.empty())) {
        tomlKeys::refuse(tomlKeys::lineOf(node), "a kernel needs a name, and a group or a source");
    }
    if (const LocatedText program = keys.one("program"); program.isGiven()) {
        // `program` identifies an OpenCL program by two hexadecimal hashes: of its source and of its options.
        static const QRegularExpression form("^([0-9a-f]{8})-([0-9a-f]{8})$");
        const QRegularExpressionMatch hashes = form.match(QString::fromStdString(lowerCase(program.text)));
        if (!hashes.hasMatch()) {
            tomlKeys::refuse(program.line,
                             "program is a mark that tune writes; leave it out to match any program");
        }
        entry.launches.sourceHash = hashes.captured(1).toUInt(nullptr, 16);
        entry.launches.optionsHash = hashes.captured(2).toUInt(nullptr, 16);
    }
    return entry;
}

// Each returns a line of TOML, or nothing for an empty value.

std::string lineFor(const char* key, const std::string& text) {
    if (text.empty()) {
        return "";
    }
    std::ostringstream line;
    line << key << " = " << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings)
         << '\n';
    return line.str();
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
    if (text.find("[[launches]]") != std::string::npos) {
        throw InputError("{} is a job file. To put its kernel into a program, write an overrides file with "
                         "[[kernels]], the kernel's name and its source",
                         path);
    }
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
    for (const auto& [launches, group, source] : overrides) {
        text += "\n[[kernels]]\n";
        text += lineFor("name", launches.kernel);
        text += lineFor("grid", launches.grid);
        text += lineFor("device", launches.device);
        if (launches.sourceHash != 0 || launches.optionsHash != 0) {
            text +=
                lineFor("program", fmt::format("{:08x}-{:08x}", launches.sourceHash, launches.optionsHash));
        }
        text += lineFor("group", group);
        text += lineFor("source", source);
    }
    return text;
}

} // namespace kernelscope
