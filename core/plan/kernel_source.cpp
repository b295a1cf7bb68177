#include "plan/kernel_source.hpp"

#include "base/includes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace kernelscope {
namespace {

constexpr std::uint64_t maxExpandedBytes = 16 * MiB;
constexpr std::string_view copyMark = "// A copy of the variant ";

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

class Expander {
public:
    explicit Expander(const CustomSource& source) : source_(source) {
        expand(source.fileName, "", source.text);
    }
    [[nodiscard]] const std::string& text() const { return out_; }

private:
    using File = std::pair<std::string_view, std::string_view>;

    [[nodiscard]] std::optional<File> find(std::string_view includer, std::string_view name) const {
        for (const std::string& path : {pathBeside(includer, name), pathBeside("", name)}) {
            if (const auto own = source_.includes.find(path); own != source_.includes.end()) {
                return *own;
            }
        }
        const auto embedded = embeddedKernels().find(name);
        return embedded == embeddedKernels().end() ? std::nullopt : std::optional<File>(*embedded);
    }

    void expand(std::string_view fileName, std::string_view path, std::string_view text) {
        std::string label(fileName);
        std::ranges::replace_if(label, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
        out_ += fmt::format("#line 1 \"{}\"\n", label);
        bool isOnce = embeddedKernels().contains(path);
        for (std::size_t number = 1; !text.empty(); ++number) {
            const std::string_view line = takeLine(text);
            const auto file = includedFile(line).empty() ? std::nullopt : find(path, includedFile(line));
            if (!file) {
                isOnce = isOnce || trimmed(line) == "#pragma once";
                out_.append(trimmed(line) == "#pragma once" ? "" : line).push_back('\n');
                continue;
            }
            if (barred_.insert(file->first).second) {
                expand(file->first, file->first, file->second);
            }
            out_ += fmt::format("#line {} \"{}\"\n", number + 1, label);
        }
        if (!isOnce) {
            barred_.erase(path);
        }
        if (out_.size() > maxExpandedBytes) {
            throw InputError("{} and its included files are larger than the limit of {}", source_.fileName,
                             formatBytes(maxExpandedBytes));
        }
    }

    const CustomSource& source_;
    std::set<std::string_view>
        barred_; ///< Files to skip: those being expanded, and include-once files that are already included.
    std::string out_;
};

void inlineOwnFiles(std::string_view text, std::set<std::string_view>& seen, std::string& out) {
    while (!text.empty()) {
        const std::string_view line = takeLine(text);
        const std::string_view name = includedFile(line);
        if (name.empty() || name.starts_with("common/")) {
            out.append(line).push_back('\n');
        } else if (seen.insert(name).second) {
            out += fmt::format("// ---- {} ----\n\n", name);
            inlineOwnFiles(embeddedKernels().at(name), seen, out);
            out += fmt::format("\n{}{} ----\n", endOfSharedFile, name);
        }
    }
}

/// Rewraps unindented comments to a narrower width, since the editor is narrower than the source files.
std::string withNarrowComments(std::string_view text) {
    constexpr std::size_t width = 62;
    std::string out;
    std::size_t used = 0; // columns used on the current comment line; 0 outside a comment
    while (!text.empty()) {
        const std::string_view line = takeLine(text);
        const bool isProse = line.size() > 3 && line.starts_with("// ") && line[3] != ' ' && line[3] != '-';
        if (!isProse) {
            out.append(std::exchange(used, 0) > 0 ? "\n" : "").append(line).push_back('\n');
            continue;
        }
        for (const std::string& word : split(line.substr(3), ' ')) {
            if (used == 0 || used + word.size() >= width) {
                out += std::exchange(used, 2) > 0 ? "\n//" : "//";
            }
            out += ' ' + word;
            used += word.size() + 1;
        }
    }
    return out;
}

} // namespace

std::string expandIncludes(const CustomSource& source) {
    return Expander(source).text();
}

std::string editableSource(std::string_view caseName, const Variant& variant) {
    std::string text = fmt::format("{}{}:{}. Keep its kernels' names and arguments.\n//\n", copyMark,
                                   caseName, variant.name);
    std::set<std::string_view> seen;
    inlineOwnFiles(embeddedKernels().at(variant.sourceFile), seen, text);
    return withNarrowComments(text);
}

std::string variantNamedIn(std::string_view text) {
    return text.starts_with(copyMark)
               ? std::string(text.substr(copyMark.size(), text.find('.') - copyMark.size()))
               : "";
}

} // namespace kernelscope
