#include "formats/results_file.hpp"

#include "formats/job_names.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"

namespace kernelscope {

bool isResultsFile(const std::string& path) {
    return isResultsJson(path) || isResultsCsv(path);
}

ResultsFile readResultsFile(const std::string& path) {
    if (isResultsJson(path)) {
        return readResultsJson(path);
    }
    // T1 is a JSON format for tuning problems.
    if (isT1File(path)) {
        throw InputError("{} is a T1 file, which holds a job and no results; run or tune it first", path);
    }
    ResultsFile file;
    readResultsCsv(path, [&](Result row) { file.rows.push_back(std::move(row)); });
    return file;
}

} // namespace kernelscope
