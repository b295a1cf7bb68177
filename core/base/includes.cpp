#include "base/includes.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <filesystem>

namespace kernelscope {

std::vector<SourceLine> originsOfLines(std::string_view source) {
    std::vector<SourceLine> origins(1);
    SourceLine next{"(defines)", 1};
    for (const std::string& line : split(source, '\n')) {
        origins.push_back(next);
        ++next.line;
        if (const auto parts = split(line, '"'); line.starts_with("#line ") && parts.size() > 1) {
            next = {parts[1], static_cast<std::uint64_t>(
                                  std::clamp<Number>(parseNumber(parts[0].substr(5)).value_or(0), 0, 1e9))};
        }
    }
    return origins;
}

std::string_view includedFile(std::string_view line) {
    for (const std::string_view word : {"#", "include"}) {
        line = trimmed(line);
        if (!line.starts_with(word)) {
            return {};
        }
        line.remove_prefix(word.size());
    }
    line = trimmed(line);
    if (!line.starts_with('"') && !line.starts_with('<')) {
        return {};
    }
    return line.substr(1, line.find_first_of("\">", 1) - 1);
}

std::string pathBeside(std::string_view includer, std::string_view name) {
    return (std::filesystem::path(includer).parent_path() / name).lexically_normal().generic_string();
}

std::string lineMark(const SourceLine& place) {
    std::string label = place.file;
    std::ranges::replace_if(label, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    return fmt::format("#line {} \"{}\"\n", place.line, label);
}

std::string withOwnLines(std::string_view buildLog, std::string_view name, std::string_view source) {
    const std::string prefix = fmt::format("{}:", name);
    std::string log(buildLog);
    const std::vector<SourceLine> origins = originsOfLines(source);
    for (std::size_t at = 0; (at = log.find(prefix, at)) != std::string::npos; ++at) {
        const std::uint64_t line = std::strtoull(&log[at + prefix.size()], nullptr, 10);
        if ((at == 0 || log[at - 1] == '\n') && line > 0 && line < origins.size()) {
            log.replace(at, prefix.size() + fmt::to_string(line).size(),
                        fmt::format("{}:{}", origins[line].file, origins[line].line));
        }
    }
    return log;
}

} // namespace kernelscope
