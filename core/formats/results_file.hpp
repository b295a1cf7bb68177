#pragma once

#include "model/result.hpp"

#include <QByteArray>

#include <deque>
#include <vector>

namespace kernelscope {

struct ResultsFile {
    std::deque<Result> rows;
    std::vector<std::shared_ptr<const RunRecord>> summaries; ///< Device summaries. Only JSON files have them.
};

/// The rows of one run.
struct NamedRun {
    std::string name;
    ResultsFile results;
};

inline constexpr std::size_t mostRunsInFile = 1000;

/// Sorts a file's rows by the name of their run, in order of first appearance. The first run also gets the
/// summaries, so there is always one. `fileName` names the rows that have no name. It also names a lone run
/// that was named after its file, since that file may have been renamed. Throws InputError.
std::deque<NamedRun> splitIntoRuns(ResultsFile file, const std::string& fileName);

// How the two CSV files begin that are only exported, and hold no rows of results.
inline constexpr auto portraitCsvStart = "device,measure,parameter,value,unit,status";
bool startsLikeDeviceTable(const QByteArray& opening);

/// Whether the file starts like a CSV or JSON results file, or like one of those two exports.
bool isResultsFile(const std::string& path);
/// Detects CSV or JSON from the contents, not the file name. Throws InputError.
ResultsFile readResultsFile(const std::string& path);

} // namespace kernelscope
