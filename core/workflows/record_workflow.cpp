#include "workflows/record_workflow.hpp"

#include "formats/files.hpp"
#include "recording/recording_reader.hpp"

#include <QLockFile>
#include <QScopeGuard>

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

/// `wanted`, or if that exists, the first of NAME-2.ksr, NAME-3.ksr and so on that does not.
std::string firstFreeName(const std::filesystem::path& wanted) {
    const std::string stem = (wanted.parent_path() / wanted.stem()).string();
    std::string name = wanted.string();
    std::error_code ignored;
    for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(name, ignored)); ++number) {
        name = fmt::format("{}-{}{}", stem, number, wanted.extension().string());
    }
    return name;
}

/// Makes an empty file under the first free name, so that two processes never get the same one.
std::string claimFreeName(const std::string& wanted) {
    while (true) {
        std::string name = firstFreeName(wanted);
        QFile file(nameForWriting(name));
        if (file.open(QIODevice::NewOnly)) {
            return name;
        }
        if (!file.exists()) {
            throwWriteError(file);
        }
    }
}

/// Reads what the run has recorded. `recordingPath` is where the user finds that, and is empty for no file.
FinishedProgram finishedProgramOf(const RecordedRun& run, const std::string& recordingPath,
                                  bool hasOverrides) {
    FinishedProgram finished{.end = run.end(), .recordingPath = recordingPath};
    // What has become of an override must be told, however long that takes.
    if (!hasOverrides && isTooLargeToSummarise(run.recordingPath())) {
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
    std::string wanted = settings.recordingPath;
    if (wanted.empty()) {
        wanted = nameOfProgram(settings.program.front()) + ".ksr";
    }
    // The new recording is renamed over the old one, which must never happen to a pipe or to /dev/null.
    std::error_code ignored;
    if (std::filesystem::is_other(wanted, ignored)) {
        throw InputError("{} is not an ordinary file, which a recording must be", wanted);
    }
    requireReplaceable(wanted, "a recording",
                       [](QFile& old) { return isRecordingFile(old.fileName().toStdString()); });
    // Of several runs with one name, only the first may replace the file.
    QLockFile lock(nameForWriting(wanted + ".lock"));
    lock.setStaleLockTime(0); // A lock then lapses only with its process.
    const bool isFirstRun = lock.tryLock() || lock.error() != QLockFile::LockFailedError;

    RecordedRun::Setup setup{.recordingPath = claimFreeName(wanted), .overrides = settings.overrides};
    setup.program.words = settings.program;
    setup.program.watchesOrphans =
        true; // Finds out whether the program leaves processes running when it ends.
    if (settings.timesAll) {
        setup.mode = ksr::Mode::TimesAll;
    }
    auto removeClaim = qScopeGuard([&] { QFile::remove(QString::fromStdString(setup.recordingPath)); });
    const RecordedRun run(setup); // This runs the program to its end.
    removeClaim.dismiss();

    FinishedProgram finished = finishedProgramOf(run, setup.recordingPath, !setup.overrides.empty());
    if (setup.recordingPath == wanted) {
        return finished;
    }
    if (!isFirstRun) {
        finished.renaming =
            fmt::format("another run was writing {}, so this recording is {}", wanted, setup.recordingPath);
        return finished;
    }
    std::error_code error;
    if (!run.end().wasInterrupted && !run.hasStoppedEarly()) {
        // If the name is a link, the file behind it is replaced.
        std::filesystem::rename(setup.recordingPath, std::filesystem::weakly_canonical(wanted, error), error);
        if (!error) {
            finished.recordingPath = wanted;
            return finished;
        }
    }
    finished.renaming =
        fmt::format("the earlier {} is kept, since {}. This one is {}", wanted,
                    error ? error.message() : "this recording was cut short", setup.recordingPath);
    return finished;
}

FinishedProgram applyOverrides(const std::vector<std::string>& program,
                               const std::vector<OverrideOrder>& overrides) {
    const RecordedRun run(
        {.program = ProgramStart{program}, .mode = ksr::Mode::OnlyOrders, .overrides = overrides});
    return finishedProgramOf(run, /*recordingPath=*/"", /*hasOverrides=*/true);
}

std::string unusedRecordingPath(const std::string& folder, const std::string& program) {
    return firstFreeName(std::filesystem::path(folder) / (nameOfProgram(program) + ".ksr"));
}

} // namespace kernelscope
