#include "formats/results_file.hpp"

#include "formats/job_names.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>

namespace kernelscope {
namespace {

/// Says what to open instead, if the file is one that is only exported.
std::optional<std::string> adviceOnExport(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
        return std::nullopt;
    }
    const QByteArray opening = file.read(KiB);
    if (opening.startsWith(portraitCsvStart)) {
        return "a portrait for spreadsheets. To open a portrait again, save it as JSON";
    }
    if (startsLikeDeviceTable(opening)) {
        return "a table of devices for spreadsheets. To open the results again, export their rows";
    }
    return std::nullopt;
}

} // namespace

bool startsLikeDeviceTable(const QByteArray& opening) {
    // The second column is in quotes if the device's name has a comma.
    return opening.startsWith("job,median_us: ") || opening.startsWith("job,\"median_us: ");
}

std::deque<NamedRun> splitIntoRuns(ResultsFile file, const std::string& fileName) {
    std::deque<NamedRun> runs;
    std::map<std::string, std::size_t> positions;
    // Each row leaves the file as it is sorted, so that a large file is never in memory twice.
    for (; !file.rows.empty(); file.rows.pop_front()) {
        Result& row = file.rows.front();
        const std::string name = trimmed(row.runName).empty() ? fileName : row.runName;
        const auto [position, isNew] = positions.try_emplace(name, runs.size());
        if (positions.size() > mostRunsInFile) {
            throw InputError("{} has more than the limit of {} names in its column run", fileName,
                             withThousands(mostRunsInFile));
        }
        if (isNew) {
            runs.push_back({name});
        }
        runs[position->second].results.rows.push_back(std::move(row));
    }
    if (runs.empty()) {
        runs.push_back({fileName});
    }
    // A name that nobody chose says less than the file's.
    static const QRegularExpression automaticName(R"(^Run \d+$|\.(csv|json)$)",
                                                  QRegularExpression::CaseInsensitiveOption);
    if (runs.size() == 1 && QString::fromStdString(runs.front().name).contains(automaticName)) {
        runs.front().name = fileName;
    }
    // Among several runs, summaries belong to none, and must not be hidden or deleted with one.
    if (runs.size() > 1 && !file.summaries.empty()) {
        runs.push_back({"Devices in " + fileName});
    }
    runs.back().results.summaries = std::move(file.summaries);
    return runs;
}

bool isResultsFile(const std::string& path) {
    return isResultsJson(path) || isResultsCsv(path) || adviceOnExport(path);
}

ResultsFile readResultsFile(const std::string& path) {
    if (isResultsJson(path)) {
        return readResultsJson(path);
    }
    // T1 is a JSON format for tuning problems.
    if (isT1File(path)) {
        throw InputError("{} is a T1 file, which holds a job and no results; run or tune it first", path);
    }
    if (const auto advice = adviceOnExport(path)) {
        throw InputError("{} is {}", path, *advice);
    }
    ResultsFile file;
    readResultsCsv(path, [&](Result row) { file.rows.push_back(std::move(row)); });
    return file;
}

} // namespace kernelscope
