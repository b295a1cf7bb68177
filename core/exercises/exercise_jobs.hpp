#pragma once

#include "exercises/exercise.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

/// A source to grade. It may include only what the starter does, so it needs no folder.
struct AnswerFile {
    std::string fileName;
    std::string text;
};

/// The jobs with which an answer to an exercise is graded.
class ExerciseJobs {
public:
    /// The seed of the data that does not change between gradings.
    static constexpr std::uint64_t fixedSeed = 1;

    /// Throws InputError for a mistake in the exercise.
    ExerciseJobs(const Exercise& exercise, const AnswerFile& answer, std::uint64_t seed,
                 double timeoutSeconds);

    /// Every size and parameter, from the smallest job on. First the small ones run on small whole numbers,
    /// which a student can follow by hand, and then all on the exercise's own data.
    [[nodiscard]] const std::vector<Job>& toValidate() const { return toValidate_; }
    /// From now on, toValidate() gives jobs that are built without optimisation. PoCL's optimiser gets some
    /// correct loops with barriers wrong.
    void turnOptimiserOff();
    /// For the check for races: the two largest jobs that it can run quickly, and one with several groups.
    [[nodiscard]] std::vector<Job> toCheck() const;
    /// For the check, after `failed` has given a wrong result. It is that job if it is small enough.
    [[nodiscard]] std::vector<Job> toExplain(const Job& failed) const;
    /// The largest job that the simulator can run whole. Its data is always the same.
    [[nodiscard]] Job toCost() const;
    /// The largest job on whole numbers of those with the smallest group, for a picture of its additions.
    [[nodiscard]] std::optional<Job> toDraw() const;
    [[nodiscard]] Job toTime() const;
    [[nodiscard]] std::uint64_t seed() const { return sweep_.data.seed; }

private:
    /// The job at the same sizes and parameters as `job`, resolved anew.
    [[nodiscard]] Job resolvedFor(const Job& job, Purpose purpose, std::uint64_t seed) const;

    Sweep sweep_;
    std::vector<Job> jobs_; ///< From the smallest on, with the exercise's own data.
    std::vector<Job> toValidate_;
};

/// Whether the reference is a kernel that students must not get. One in the starter is theirs already.
bool hidesReference(const JobFile& job);
/// Whether the job is one of those on small whole numbers.
bool hasWholeNumbers(const Job& job);
/// The name under which the exercise's file of expected values holds this output of a job to validate.
std::string expectedMemberOf(const Job& job, std::size_t buffer);
/// The job's sizes and parameters, as in "n = 5".
std::string describeSizes(const Job& job);

} // namespace kernelscope
