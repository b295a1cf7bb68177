#pragma once

#include "model/result.hpp"

#include <deque>
#include <vector>

namespace kernelscope {

struct ResultsFile {
    std::deque<Result> rows;
    std::vector<std::shared_ptr<const RunRecord>> summaries; ///< Device summaries. Only JSON files have them.
};

/// Whether the file starts like a CSV or JSON results file.
bool isResultsFile(const std::string& path);
/// Detects CSV or JSON from the contents, not the file name. Throws InputError.
ResultsFile readResultsFile(const std::string& path);

} // namespace kernelscope
