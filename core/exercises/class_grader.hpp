#pragma once

#include "exercises/grader.hpp"
#include "exercises/grades_file.hpp"

namespace kernelscope {

/// A row without a verdict for each file among `paths`, and for each at any depth in the folders among them.
/// A student is named after the folder that holds their files, or else after the file. Throws InputError.
std::vector<GradeRow> submissionsIn(const std::vector<std::string>& paths);

/// Grades the files of a class. On a CPU it grades several at once, since nothing is timed there.
class ClassGrader : public QObject {
    Q_OBJECT

public:
    /// Without an `exercise`, each file is graded with the built-in one that it names.
    void start(std::vector<GradeRow> rows, std::optional<Exercise> exercise, const GradingOptions& options);
    /// The files that are being graded, and those after them, get no verdict.
    void cancel();
    [[nodiscard]] bool isRunning() const { return isRunning_; }
    [[nodiscard]] const std::vector<GradeRow>& rows() const { return rows_; }
    /// The mistake in the exercise that ended the grading, if any.
    [[nodiscard]] const std::optional<Diagnostic>& failure() const { return failure_; }

signals:
    /// The rows do not come in order.
    void graded(std::size_t row, const kernelscope::Grade& grade);
    void finished();

private:
    struct Desk {
        Grader grader;
        std::size_t row = 0; ///< The one that it is grading.
    };

    /// Gives each idle desk its next file, or emits `finished`.
    void handOutWork();
    /// Starts grading the row's file, or returns the grade of one that cannot be graded.
    std::optional<Grade> begin(std::size_t row, Desk& desk);
    void record(std::size_t row, const Grade& grade);

    std::deque<Desk> desks_;
    std::size_t deskCount_ = 0; ///< How many of them are in use.
    std::vector<GradeRow> rows_;
    std::size_t nextRow_ = 0;
    std::optional<Exercise> exercise_;
    GradingOptions options_;
    std::optional<Diagnostic> failure_;
    bool isRunning_ = false;
};

/// Such as "21 of 30 passed; 2 files were skipped".
std::string summaryOf(std::span<const GradeRow> rows);
/// The rows that still wait for their grade, or whose grading was cancelled.
std::size_t countUngraded(std::span<const GradeRow> rows);
/// The number of different exercises that the rows were graded with.
std::size_t countExercises(std::span<const GradeRow> rows);

} // namespace kernelscope
