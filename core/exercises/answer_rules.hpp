#pragma once

#include "exercises/exercise_jobs.hpp"

// What an answer must keep to, before it is run at all.

namespace kernelscope {

struct Inclusion {
    std::string file; ///< For `#include MACRO`, the macro.
    std::uint64_t line = 0;
};

/// The source's directives that bring in a file, however they are spelt. Those in comments do not count.
std::vector<Inclusion> inclusionsOf(std::string_view source);

/// Why the answer is refused. Empty if it is not.
std::optional<Diagnostic> brokenRule(const Exercise& exercise, const AnswerFile& answer);

} // namespace kernelscope
