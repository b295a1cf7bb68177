#pragma once

#include "formats/results_file.hpp"

#include <QIODevice>

#include <functional>
#include <map>

namespace kernelscope {

inline constexpr auto resultsJsonFormat = "kernelscope-results";
inline constexpr std::uint64_t maxResultsJsonBytes = 4 * GiB;

// All that read or write throw InputError.

bool isResultsJson(const std::string& path);
/// For a path that is to be written later: it can be, and holds no other kind of file. It may be empty.
void requireReplaceableJson(const std::string& path);
ResultsFile readResultsJson(const std::string& path);
/// All at once, and atomically.
void writeResultsJson(const std::string& path, const ResultsFile& results);

/// Rows refer to their run and their build by number. Over several documents the numbers run on, and each
/// run and build is written once, which is how a journal stays small.
class ResultsJsonWriter {
public:
    using Sink = std::function<void(std::string_view)>;

    /// `lineEnd` follows each row. With none, the document is one line.
    void write(const ResultsFile& results, std::string_view lineEnd, const Sink& sink);

private:
    std::map<std::shared_ptr<const RunRecord>, std::size_t> runs_;
    std::map<std::shared_ptr<const Build>, std::size_t> builds_;
};

class ResultsJsonReader {
public:
    /// Adds a document's rows and summaries to `results`.
    void read(QIODevice& document, ResultsFile& results);

private:
    std::vector<std::shared_ptr<const RunRecord>> runs_;
    std::vector<std::shared_ptr<const Build>> builds_;
};

} // namespace kernelscope
