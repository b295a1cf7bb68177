#pragma once

// Results files in JSON. The definitions are in results_json_reader.cpp and results_json_writer.cpp.

#include "formats/json_writer.hpp"
#include "formats/results_file.hpp"

#include <QIODevice>

#include <functional>
#include <map>

namespace kernelscope {

inline constexpr auto resultsJsonFormat = "kernelscope-results";
inline constexpr std::uint64_t maxResultsJsonBytes = 4 * GiB;

/// In JSON, a row's "run" is an index into the list of runs, so its column `run` has this key instead.
inline constexpr std::string_view runNameKey = "run_name";

// All functions that read or write throw InputError.

/// Whether the file starts like a JSON results file. False if it cannot be read.
bool isResultsJson(const std::string& path);
/// Checks that `path` is writable and that any file already there is a JSON results file. An empty path is
/// accepted.
void requireReplaceableJson(const std::string& path);
ResultsFile readResultsJson(const std::string& path);
/// Writes the whole file atomically.
void writeResultsJson(const std::string& path, const ResultsFile& results);

/// Writes a series of documents, such as the lines of a journal. Rows refer to their run and build by number.
/// The numbering continues from one document to the next, so each run and build is written only once. A run
/// is what the rows of one run on one device share, and a build is a compiler's input and output.
class ResultsJsonWriter {
public:
    using Sink = std::function<void(std::string_view)>;

    /// Writes one document, and gives its text to `sink` in pieces.
    void write(const ResultsFile& results, JsonLayout layout, const Sink& sink);

private:
    void writeRow(JsonWriter& json, const Result& row) const;

    // The number of each run and build that has been written.
    std::map<std::shared_ptr<const RunRecord>, std::size_t> runs_;
    std::map<std::shared_ptr<const Build>, std::size_t> builds_;
};

/// Reads the documents of one ResultsJsonWriter, which must come in the order in which they were written.
class ResultsJsonReader {
public:
    /// Adds a document's rows and summaries to `results`.
    void read(QIODevice& document, ResultsFile& results);

private:
    // The runs and builds of all documents so far. A row refers to one by its index here.
    std::vector<std::shared_ptr<const RunRecord>> runs_;
    std::vector<std::shared_ptr<const Build>> builds_;
};

} // namespace kernelscope
