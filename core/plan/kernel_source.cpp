#include "plan/kernel_source.hpp"

#include "base/includes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <set>

namespace kernelscope {
namespace {

/// Starts the first line of an editable copy.
constexpr std::string_view copyMark = "// A copy of the variant ";

/// Removes the first line from `text`, and returns it without its newline.
std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

/// Appends `text` to `out`, with each embedded file pasted in where it is first included. `seen` holds the
/// files that have been pasted so far. lineMark() gives a #line directive, so that the compiler's messages
/// still name the original file and line.
void inlineEmbedded(const std::string& fileName, std::string_view text, std::set<std::string_view>& seen,
                    std::string& out) {
    out += lineMark({fileName, 1});
    for (std::uint64_t number = 1; !text.empty(); ++number) {
        const std::string_view line = takeLine(text);
        const auto file = embeddedKernels().find(includedFile(line));
        if (file == embeddedKernels().end()) {
            out.append(line).push_back('\n');
            continue;
        }
        if (seen.insert(file->first).second) {
            inlineEmbedded(std::string(file->first), file->second, seen, out);
        }
        out += lineMark({fileName, number + 1});
    }
}

/// Adds to `includes` the embedded files that `text` includes, directly or not. They go into the last of its
/// folders, so that a file of the user's with the same name is found first.
void addEmbedded(std::string_view text, IncludeFiles& includes) {
    while (!text.empty()) {
        const std::string_view line = takeLine(text);
        const auto file = embeddedKernels().find(includedFile(line));
        if (file == embeddedKernels().end()) {
            continue;
        }
        const std::string path = fmt::format("{}/{}", includes.folders.back(), file->first);
        // `#pragma once` goes at the end of the file, so that the line numbers stay as they are.
        if (!includes.texts.contains(path)) {
            includes.texts[path] = fmt::format("{}#pragma once\n", file->second);
            addEmbedded(file->second, includes);
        }
    }
}

/// Appends `text` to `out`, with the files that it includes pasted in once each, except those in common/.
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
        // Prose is a line that starts with "// " and then a word. Indented examples and the "// ----" markers
        // of inlined files are not rewrapped.
        const bool isProse = line.size() > 3 && line.starts_with("// ") && line[3] != ' ' && line[3] != '-';
        if (!isProse) {
            if (used > 0) {
                out += '\n';
                used = 0;
            }
            out.append(line).push_back('\n');
            continue;
        }
        for (const std::string& word : split(line.substr(3), ' ')) {
            if (used > 0 && used + word.size() >= width) {
                out += '\n';
                used = 0;
            }
            if (used == 0) {
                out += "//";
                used = 2;
            }
            out += ' ' + word;
            used += word.size() + 1;
        }
    }
    return out;
}

} // namespace

CompilerInput compilerInputOf(const CustomSource& source) {
    CompilerInput input;
    // A source without include folders is not a file on disk.
    if (source.includes.folders.empty()) {
        std::set<std::string_view> seen;
        inlineEmbedded(source.fileName, source.text, seen, input.text);
        return input;
    }
    // `before` holds further files that are compiled ahead of the source, as one program.
    for (const SourceFile& file : source.before) {
        input.text += lineMark({file.fileName, 1}) + file.text + "\n\n";
    }
    input.text += lineMark({source.fileName, 1}) + source.text + '\n';
    // Only a text that may include something needs the files, which the build has to write to disk.
    if (input.text.find("include") != std::string::npos || !source.includes.linked.empty()) {
        input.includes = source.includes;
        // One more folder, which is searched last, holds the embedded files.
        input.includes.folders.push_back(
            pathBeside(source.includes.folders.front() + '/', "kernelscope-own"));
        addEmbedded(input.text, input.includes);
        for (const auto& [path, text] : source.includes.texts) {
            addEmbedded(text, input.includes);
        }
    }
    return input;
}

std::string definesOf(const Parameters& parameters) {
    std::string text;
    for (const auto& [name, value] : parameters) {
        text += fmt::format("#define {} {}\n", name, value);
    }
    return text;
}

std::string editableSource(std::string_view caseName, const Variant& variant) {
    std::string text = fmt::format("{}{}:{}. Keep its kernels' names and arguments.\n//\n", copyMark,
                                   caseName, variant.name);
    std::set<std::string_view> seen;
    inlineOwnFiles(embeddedKernels().at(variant.sourceFile), seen, text);
    return withNarrowComments(text);
}

std::string variantNamedIn(std::string_view text) {
    if (!text.starts_with(copyMark)) {
        return "";
    }
    text.remove_prefix(copyMark.size());
    return std::string(text.substr(0, text.find('.')));
}

} // namespace kernelscope
