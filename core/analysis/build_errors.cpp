#include "analysis/build_errors.hpp"

#include "base/text.hpp"

#include <regex>

namespace kernelscope {

std::vector<LineNote> notesIn(std::string_view message) {
    // PoCL puts "error:" before the place, and NVIDIA after it.
    static const std::regex compiler(
        R"((?:error: )?([^:]+):(\d{1,9}):\d+(?: <[^>]*>)?: (?:(?:fatal )?error: )?(.*))");
    static const std::regex jobFile(R"(([^:]+): line (\d{1,9}): (.*))");
    std::vector<LineNote> notes;
    for (std::string& line : split(message, '\n')) {
        line.resize(std::min<std::size_t>(line.size(), 1000)); // std::regex recurses on each character
        if (std::smatch match;
            (line.find("error") != std::string::npos && std::regex_match(line, match, compiler)) ||
            std::regex_match(line, match, jobFile)) {
            notes.push_back({{match[1], std::stoull(match[2])}, match[3]});
        }
    }
    return notes;
}

} // namespace kernelscope
