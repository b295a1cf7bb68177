#include "inspect/instruments/source_files.hpp"

#include "base/includes.hpp"

#include <filesystem>
#include <sstream>

namespace kernelscope {

SourceFiles::SourceFiles(const LaunchPlan& plan) {
    // The plan's source is several files pasted together, with #line directives between them. This splits it
    // into those files again.
    const std::vector<SourceLine> origins = originsOfLines(plan.source);
    std::istringstream source(plan.source);
    std::map<std::string, std::uint64_t> lengths; // of the pasted files so far, in lines
    std::string line;
    for (std::size_t index = 1; std::getline(source, line); ++index) {
        constexpr std::uint64_t longestGap = 100'000; // The user's own #line may give any number.
        const auto& [name, number] = origins.at(index);
        std::uint64_t& length = lengths[name];
        // `name` and `number` are the file and the line that this line came from. It is taken only if it lies
        // beyond what that file has so far.
        const bool extendsItsFile = number > length && number - length < longestGap;
        if (extendsItsFile && !line.starts_with("#line ")) {
            // Blank lines stand in for those that were not pasted, so that this one keeps its number.
            SourceFile& file = pasted_.try_emplace(name, SourceFile{name}).first->second;
            file.text.append(number - length - 1, '\n').append(line).push_back('\n');
            length = number;
        }
    }
    for (const auto& [path, text] : plan.includes.texts) {
        // An included file is named by its path from the folder of the user's source, which is the first of
        // the include folders. A built-in file is named from the built-in kernels' folder, which is the last.
        const bool isBuiltIn = path.starts_with(plan.includes.folders.back() + '/');
        const std::string& home = isBuiltIn ? plan.includes.folders.back() : plan.includes.folders.front();
        included_[path] = {std::filesystem::path(path).lexically_relative(home).generic_string(), text};
    }
}

const SourceFile* SourceFiles::find(const std::string& compilersName) const {
    const std::filesystem::path name = std::filesystem::path(compilersName).lexically_normal();
    // Ranks a file by how many trailing parts of its path match `name`. In a tie, a file wins if the user's
    // name for it equals `name`.
    const auto rankOf = [&](const auto& entry) {
        const std::filesystem::path path(entry.first);
        const std::vector<std::filesystem::path> ours(path.begin(), path.end());
        const std::vector<std::filesystem::path> theirs(name.begin(), name.end());
        const auto matchingParts =
            std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first - ours.rbegin();
        return std::pair(matchingParts, entry.second.fileName == name.generic_string());
    };
    const SourceFile* best = nullptr;
    std::pair<std::ptrdiff_t, bool> bestMatch{0, true}; // To beat this, at least one part must match.
    for (const auto* files : {&pasted_, &included_}) {
        for (const auto& entry : *files) {
            if (const auto match = rankOf(entry); match > bestMatch) {
                bestMatch = match;
                best = &entry.second;
            }
        }
    }
    return best;
}

SourceLine SourceFiles::ownPlace(const SourceLine& place) const {
    const SourceFile* file = find(place.file);
    if (file == nullptr) {
        return {place.file, place.line};
    }
    return {file->fileName, place.line};
}

std::vector<SourceFile> SourceFiles::filesOf(std::span<const LineCost> lines) const {
    std::vector<SourceFile> used;
    for (const auto* files : {&pasted_, &included_}) {
        for (const auto& entry : *files) {
            const SourceFile& file = entry.second;
            if (std::ranges::any_of(lines,
                                    [&](const LineCost& line) { return line.place.file == file.fileName; })) {
                used.push_back(file);
            }
        }
    }
    return used;
}

} // namespace kernelscope
