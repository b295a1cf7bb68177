#pragma once

#include "model/result.hpp"

#include <QFile>

#include <span>
#include <string>
#include <vector>

namespace kernelscope {

inline constexpr std::uint64_t resultsSchema = 1;
inline constexpr std::uint64_t maxResultsFileBytes = 256 * MiB;

// All that read or write throw InputError.

std::string resultsCsvHeader();
std::string resultsCsvRow(const Result& row);

std::vector<Result> parseResultsCsv(std::string_view text);
std::vector<Result> readResultsCsv(const std::string& path);

/// Whether the file begins like a results file.
bool isResultsFile(const std::string& path);

/// All at once, and atomically.
void writeResultsCsv(const std::string& path, std::span<const Result> rows);

/// Writes each row as it arrives, so that a run that is killed keeps what it finished.
class ResultsCsvStream {
public:
    /// "-" is standard output. Refuses to replace a file that is not a results file, and leaves one that is
    /// as it was until the first row.
    explicit ResultsCsvStream(const std::string& path);

    void append(const Result& row);

private:
    QFile file_;
    bool replacesFile_ = false;
    bool hasHeader_ = false;
};

} // namespace kernelscope
