#include "workflows/record_workflow.hpp"

#include "formats/files.hpp"
#include "recording/recording_reader.hpp"

#include <filesystem>

namespace kernelscope {
namespace {

/// Reading a larger recording would keep the user waiting, and take much memory.
constexpr std::uintmax_t mostBytesToSummarise = 128 * MiB;

std::string nameOfProgram(const std::string& program) {
    return std::filesystem::path(program).filename().string();
}

bool isTooLargeToSummarise(const std::string& path) {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path, error);
    return !error && bytes > mostBytesToSummarise;
}

FinishedProgram runAndRead(const RecordedRun::Setup& setup) {
    // The constructor runs the program to its end.
    const RecordedRun run(setup);
    FinishedProgram finished{
        .end = run.end(), .overrides = setup.overrides, .recordingPath = setup.recordingPath};
    if (isTooLargeToSummarise(run.recordingPath())) {
        return finished;
    }
    try {
        finished.recording = readRecording(run.recordingPath());
    } catch (const std::exception& error) {
        finished.readFailure = error.what();
    }
    return finished;
}

} // namespace

FinishedProgram recordProgram(const RecordSettings& settings) {
    RecordedRun::Setup setup;
    setup.program.words = settings.program;
    // Finds out whether the program leaves processes running when it ends.
    setup.program.watchesOrphans = true;
    setup.recordingPath = settings.recordingPath;
    if (setup.recordingPath.empty()) {
        setup.recordingPath = nameOfProgram(settings.program.front()) + ".ksr";
    }
    requireReplaceable(setup.recordingPath, "a recording",
                       [](QFile& old) { return isRecordingFile(old.fileName().toStdString()); });
    if (!settings.overridesPath.empty()) {
        setup.overrides = readOverrides(settings.overridesPath);
    }
    return runAndRead(setup);
}

FinishedProgram applyOverrides(const std::vector<std::string>& program, const std::string& overridesPath) {
    RecordedRun::Setup setup;
    setup.program.words = program;
    setup.recordsCalls = false;
    setup.overrides = readOverrides(overridesPath);
    return runAndRead(setup);
}

std::string unusedRecordingPath(const std::string& folder, const std::string& program) {
    const std::string stem = (std::filesystem::path(folder) / nameOfProgram(program)).string();
    std::string path = stem + ".ksr";
    for (int number = 2; QFile::exists(QString::fromStdString(path)); ++number) {
        path = fmt::format("{}-{}.ksr", stem, number);
    }
    return path;
}

} // namespace kernelscope
