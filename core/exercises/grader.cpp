#include "exercises/grader.hpp"

#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "jobs/file/job_toml.hpp"

#include <QFileInfo>

namespace kernelscope {

AnswerFile readAnswer(const std::string& path) {
    return {QFileInfo(QString::fromStdString(path)).fileName().toStdString(),
            readTextFile(path, maxSourceBytes)};
}

Grader::Grader() {
    connect(&examiner_, &Examiner::advanced, this, [this] {
        if (!isGradingSolution_) {
            grade_.stage = examiner_.grade().stage;
            emit advanced();
        }
    });
    connect(&examiner_, &Examiner::finished, this, &Grader::examinerFinished);
}

void Grader::start(const Exercise& exercise, const AnswerFile& answer, const GradingOptions& options) {
    exercise_ = exercise;
    answer_ = answer;
    options_ = options;
    grade_ = {};
    isGradingSolution_ = false;
    if (exercise.facts.solution.isGiven()) {
        const AnswerFile solution = inContext(exercise.job.place(exercise.facts.solution.line),
                                              [&] { return readAnswer(exercise.solutionPath()); });
        const std::string key = fmt::format("{}\n{}\n{}\n{}", exercise.path, formatJobFile(exercise.job),
                                            solution.text, options.device.name);
        if (key != solutionKey_ || !solution_.hasPassed()) {
            examiner_.start(exercise, solution, {options.device, options.timeoutSeconds});
            solutionKey_ = key;
            isGradingSolution_ = true;
        }
    }
    if (!isGradingSolution_) {
        examiner_.start(exercise, answer, options);
    }
    isRunning_ = true;
}

void Grader::examinerFinished() {
    if (std::exchange(isGradingSolution_, false)) {
        solution_ = examiner_.grade();
        if (!solution_.wasCancelled()) {
            try {
                if (!solution_.hasPassed()) {
                    throw InputError("the solution {} does not pass its own exercise: {}",
                                     exercise_.facts.solution.text, trimmed(describe(solution_)));
                }
                examiner_.start(exercise_, answer_, options_);
            } catch (const InputError& error) {
                isRunning_ = false;
                emit failed(error.diagnostic());
            }
            return;
        }
    }
    grade_ = examiner_.grade();
    if (grade_.hasPassed() && exercise_.facts.solution.isGiven()) {
        grade_.solutionCost = solution_.cost;
        grade_.solutionUs = solution_.medianUs;
    } else if (grade_.hasPassed() && exercise_.facts.cost > 0) {
        grade_.solutionCost = real(exercise_.facts.cost);
    }
    isRunning_ = false;
    emit finished();
}

void Grader::cancel() {
    if (isRunning_) {
        examiner_.cancel();
    }
}

} // namespace kernelscope

#include "moc_grader.cpp"
