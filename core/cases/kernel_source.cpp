#include "cases/kernel_source.hpp"

#include "model/text.hpp"

#include <algorithm>
#include <set>

namespace kernelscope {
namespace {

std::string_view includedFile(std::string_view line) {
    constexpr std::string_view opening = "#include \"";
    line = trimmed(line);
    if (!line.starts_with(opening)) {
        return {};
    }
    line.remove_prefix(opening.size());
    return line.substr(0, line.find('"'));
}

void expand(std::string_view fileName, std::string_view text, std::set<std::string_view>& seen,
            std::string& out) {
    std::string label(fileName);
    std::ranges::replace_if(label, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    out += fmt::format("#line 1 \"{}\"\n", label);
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        const auto included = embeddedKernels().find(includedFile(line));
        if (included == embeddedKernels().end()) {
            out.append(line).push_back('\n');
            continue;
        }
        if (seen.insert(included->first).second) {
            expand(included->first, included->second, seen, out);
        }
        out += fmt::format("#line {} \"{}\"\n", number + 1, label);
    }
}

} // namespace

std::string expandIncludes(std::string_view fileName, std::string_view text) {
    std::set<std::string_view> seen;
    std::string out;
    expand(fileName, text, seen, out);
    return out;
}

} // namespace kernelscope
