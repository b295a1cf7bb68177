#pragma once

#include "model/result.hpp"

#include <deque>
#include <vector>

namespace kernelscope {

struct ResultsFile {
    std::deque<Result> rows;
    std::vector<std::shared_ptr<const RunRecord>> summaries;
};

/// Whether the file begins like results, as CSV or as JSON.
bool isResultsFile(const std::string& path);
/// CSV or JSON, whatever the name. Throws InputError.
ResultsFile readResultsFile(const std::string& path);

} // namespace kernelscope
