#include "exercises/handout.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"
#include "formats/npy.hpp"
#include "formats/source_file.hpp"
#include "jobs/file/job_toml.hpp"

#include <QDirIterator>

#include <cmath>

namespace kernelscope {
namespace {

/// A larger output is left out of the students' copy, which then runs that job unchecked.
constexpr std::uint64_t largestRecordedOutput = 8 * MiB;
constexpr auto expectedFileName = "expected.npz";

std::string bytesOfFile(const std::string& path) {
    QFile file(QString::fromStdString(path));
    openForReading(file, GiB);
    return file.readAll().toStdString();
}

/// Whether the folder holds nothing, or the students' copy of this exercise with its starter untouched.
bool mayHoldHandout(const std::string& folder, const Exercise& exercise) {
    const QDir directory(QString::fromStdString(folder));
    if (directory.isEmpty()) {
        return true;
    }
    try {
        const Exercise old = readExercise({pathBeside(folder + '/', exercise.job.name)});
        const bool holdsSolution =
            directory.exists(QFileInfo(QString::fromStdString(exercise.solutionPath())).fileName());
        return !old.facts.solution.isGiven() && !holdsSolution && old.starter == exercise.starter;
    } catch (const InputError&) {
        return false;
    }
}

/// Returns the job's text with every file that it names beside it, and adds those files to `files`.
std::string withFilesGathered(const JobFile& job, const std::string& jobPath, const std::string& folder,
                              FileContents& files) {
    return withPathsMoved(formatJobFile(job), [&](const std::string& entry) {
        // An entry may end in ":NAME", for a function or an array.
        std::string path = pathBeside(jobPath, entry);
        if (!QFile::exists(QString::fromStdString(path))) {
            path = pathBeside(jobPath, entry.substr(0, entry.rfind(':')));
        }
        const std::string name = QFileInfo(QString::fromStdString(path)).fileName().toStdString();
        const std::string bytes = bytesOfFile(path);
        if (files.try_emplace(pathBeside(folder + '/', name), bytes).first->second != bytes) {
            throw InputError("the exercise has two files named {}; rename one", name);
        }
        return entry.substr(entry.rfind('/') + 1);
    });
}

} // namespace

Handout::Handout() {
    connect(&examiner_, &Examiner::finished, this, [this] { proceedWith(&Handout::examinerFinished); });
    connect(&queue_, &JobQueue::outputReceived, this, [this](const ArrayPiece& piece) {
        HostArray& output =
            outputs_.try_emplace(awaitedOutputs_.front(), piece.type, piece.totalSize).first->second;
        std::ranges::copy(piece.view().bytes,
                          output.as<std::byte>().subspan(piece.first * byteSize(piece.type)).begin());
    });
    connect(&queue_, &JobQueue::jobFinished, this, [this](const Result& row) {
        if (isMeasured(row.status)) {
            awaitedOutputs_.pop_front();
        } else {
            hasTimedOut_ = hasTimedOut_ || row.status == Status::TimedOut;
            queue_.cancel();
        }
    });
    connect(&queue_, &JobQueue::finished, this, [this] { proceedWith(&Handout::stageCopy); });
}

void Handout::start(const Exercise& exercise, const std::string& folder, const GradingOptions& options) {
    if (!exercise.facts.solution.isGiven()) {
        throw InputError("{} has no solution, so students can have it as it is", exercise.job.name);
    }
    if (QFile::exists(QString::fromStdString(folder)) && !mayHoldHandout(folder, exercise)) {
        throw InputError("{} holds other files; choose a new or an empty folder", folder);
    }
    exercise_ = exercise;
    solution_ = readAnswer(exercise.solutionPath());
    folder_ = folder;
    options_ = options;
    examiner_.start(exercise, solution_, options);
    phase_ = Phase::GradingSolution;
}

void Handout::proceedWith(void (Handout::*step)()) {
    try {
        std::invoke(step, this);
    } catch (const InputError& error) {
        end(error.diagnostic());
    }
}

void Handout::examinerFinished() {
    const Grade& grade = examiner_.grade();
    if (grade.wasCancelled()) {
        throw InputError("it was cancelled");
    }
    if (phase_ == Phase::GradingStarter) {
        // A starter may be right, if the task is to make it faster.
        if (grade.hasPassed() && 100 * cost_ >= efficientEnoughPercent * grade.cost.value_or(0)) {
            throw InputError("the starter {} is a solution itself", exercise_.job.sources.back().text);
        }
        // If a CPU's optimiser gets a solution wrong that is its own reference, nothing would tell.
        isOptimised_ = options_.device.isGpu;
        recordOutputs();
        return;
    }
    if (!grade.hasPassed()) {
        throw InputError("the solution does not pass {}: {}",
                         phase_ == Phase::GradingCopy ? "the students' copy" : "its own exercise",
                         trimmed(describe(grade)));
    }
    if (phase_ == Phase::GradingSolution) {
        cost_ = grade.cost.value_or(0);
        phase_ = Phase::GradingStarter;
        examiner_.start(exercise_, readAnswer(exercise_.starterPath()), options_);
        return;
    }
    FileContents files;
    QDirIterator each(staging_->path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
    while (each.hasNext()) {
        const QString staged = each.next();
        const std::string name = QDir(staging_->path()).relativeFilePath(staged).toStdString();
        files[pathBeside(folder_ + '/', name)] = bytesOfFile(staged.toStdString());
    }
    writeFiles(files);
    end(std::nullopt);
}

void Handout::recordOutputs() {
    phase_ = Phase::RecordingOutputs;
    outputs_.clear();
    awaitedOutputs_.clear();
    hasTimedOut_ = false;
    std::vector<Job> jobs;
    // The students' copy always has this seed.
    ExerciseJobs all(exercise_, solution_, ExerciseJobs::fixedSeed, options_.timeoutSeconds);
    if (!isOptimised_) {
        all.turnOptimiserOff();
    }
    for (Job job : all.toValidate()) {
        const std::vector<UserBuffer>& buffers = job.user().buffers;
        for (std::size_t index = 0; index < buffers.size() && hidesReference(exercise_.job); ++index) {
            if (buffers[index].role == BufferRole::Output &&
                buffers[index].bytes() <= largestRecordedOutput) {
                job.returnsOutput = true;
                job.returnedOutput = index;
                jobs.push_back(job);
                awaitedOutputs_.push_back(expectedMemberOf(job, index));
            }
        }
    }
    if (jobs.empty()) {
        stageCopy();
    } else {
        queue_.start(std::vector{Batch{options_.device, jobs}});
    }
}

void Handout::stageCopy() {
    if (hasTimedOut_ && !isOptimised_) {
        isOptimised_ = true;
        recordOutputs();
        return;
    }
    if (!awaitedOutputs_.empty()) {
        throw InputError("the solution did not give its {}", awaitedOutputs_.front());
    }
    phase_ = Phase::GradingCopy;
    staging_ = std::make_unique<QTemporaryDir>();
    const std::string staged = staging_->path().toStdString();
    JobFile job = exercise_.job;
    JobExercise facts = exercise_.facts;
    facts.solution = {};
    facts.cost = static_cast<std::uint64_t>(std::round(cost_));
    job.exercise = facts;
    if (hidesReference(job)) {
        job.reference = {};
        job.referenceGrid.clear();
        job.referenceGroup.clear();
    }
    const JobInputs inputs = readInputsOfJob(job, exercise_.path, /*source=*/{});
    FileContents files = includesToCopy(inputs.source, exercise_.starterPath(), staged);
    job = parseJobFile(withFilesGathered(job, exercise_.path, staged, files), job.name);
    if (!outputs_.empty()) {
        facts.expected = {expectedFileName};
        job.exercise = facts;
        writeNpz(pathBeside(staged + '/', expectedFileName), outputs_);
    }
    const std::string jobPath = pathBeside(staged + '/', job.name);
    files[jobPath] = formatJobFile(job);
    for (const auto& [path, bytes] : files) {
        if (trimmed(bytes) == trimmed(solution_.text)) {
            throw InputError("the starter or the job needs the solution's file, so students would get it");
        }
    }
    writeFiles(files);
    examiner_.start(readExercise({jobPath}), solution_, options_);
}

void Handout::end(const std::optional<Diagnostic>& failure) {
    phase_ = Phase::Idle;
    outputs_.clear();
    staging_.reset();
    emit finished(failure);
}

void Handout::cancel() {
    if (phase_ == Phase::RecordingOutputs) {
        queue_.cancel();
    } else if (isRunning()) {
        examiner_.cancel();
    }
}

} // namespace kernelscope

#include "moc_handout.cpp"
