#include "analysis/build_errors.hpp"

#include "base/text.hpp"

#include <regex>

namespace kernelscope {

std::vector<Diagnostic> compilerErrorsIn(std::string_view log) {
    // Matches "FILE:LINE:COLUMN: error: MESSAGE" as NVIDIA prints it, and "error: FILE:LINE:COLUMN: MESSAGE"
    // as PoCL does. A remark in angle brackets may follow the column. The groups are the file, the line and
    // the message.
    static const std::regex error(
        R"((?:error: )?([^:]+):(\d{1,9}):\d+(?: <[^>]*>)?: (?:(?:fatal )?error: )?(.*))");
    std::vector<Diagnostic> errors;
    for (std::string& line : split(log, '\n')) {
        // std::regex recurses on each character, so a very long line would overflow the stack.
        constexpr std::size_t longestLine = 1000;
        line.resize(std::min(line.size(), longestLine));
        std::smatch match;
        // A warning's own text may speak of an error.
        const bool isError = line.find("error: ") < line.find("warning: ");
        if (isError && std::regex_match(line, match, error)) {
            errors.push_back({match[3], {match[1], std::stoull(match[2])}});
        }
    }
    return errors;
}

std::vector<Diagnostic> diagnosticsOf(const Result& row) {
    // A compiler's error never sets `causeInFile`. It is found in the build log, which is in `message`.
    if (row.causeInFile) {
        return {*row.causeInFile};
    }
    return compilerErrorsIn(row.message);
}

} // namespace kernelscope
