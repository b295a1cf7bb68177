#pragma once

#include "jobs/file/allowed_points.hpp"
#include "jobs/file/job_resolver.hpp"
#include "runs/sweep.hpp"
#include "search/learning/domain.hpp"
#include "search/search_space.hpp"

namespace kernelscope {

/// The candidates of a job file for one value of each size. There can be billions, so a candidate becomes a
/// job only when it is wanted. The axes are the parameters, and then the groups from --group.
/// A level is the index of a value on its axis, and a candidate is a number whose digits are its levels.
class JobFileSpace : public SearchSpace {
public:
    /// Returns one space for each combination of the sizes on each device. Throws InputError, also if the
    /// constraints leave no candidate at any size.
    static SearchSpaces allOf(const Sweep& sweep, std::span<const DeviceInfo> devices, bool isExhaustive);

    /// What the spaces of one job file on one device have in common.
    struct Source {
        explicit Source(Sweep given);

        Sweep sweep;
        JobResolver resolver;
    };

    /// If there are at most `mostListed` candidates, or the constraints allow at most that many, the
    /// constructor lists them and finds out which are viable. A larger space is only sampled. `allowed` holds
    /// the combinations that the constraints allow at these `sizes`.
    JobFileSpace(DeviceInfo chosen, std::shared_ptr<Source> source, Parameters sizes,
                 std::shared_ptr<AllowedPoints> allowed, std::size_t mostListed);

    [[nodiscard]] const Domain& domain() const { return domain_; }

    [[nodiscard]] Traits traits() const override;
    [[nodiscard]] const Job& problemJob() const override { return example_; }
    [[nodiscard]] std::shared_ptr<const UserProgram> program() const override;
    [[nodiscard]] Job jobOf(std::size_t candidate) const override { return resolve(candidate); }
    [[nodiscard]] bool isViable(std::size_t candidate) const override { return domain_.canRun(candidate); }
    /// In a space that is too large to list, this counts all that the constraints allow, although the device
    /// may refuse some.
    [[nodiscard]] std::size_t viableCount() const override { return viableCount_; }
    [[nodiscard]] bool isCountExact() const override { return !listed_.empty(); }
    [[nodiscard]] std::vector<Job> sampleJobs() const override { return {example_}; }
    [[nodiscard]] std::vector<std::size_t> candidatesFor(std::span<const Result> rows) const override;
    [[nodiscard]] std::unique_ptr<Search> makeSearch(const SearchRules& rules) const override;
    [[nodiscard]] std::size_t builderCapacity(const DeviceInfo& where, const Job& job,
                                              const SearchRules& rules) const override;
    [[nodiscard]] bool lacksAnswer() const override;
    /// The candidate with the first values that the constraints allow. Empty if the device cannot run it, or
    /// if the job file has an answer of its own.
    [[nodiscard]] std::optional<std::size_t> answerCandidate() const override;
    [[nodiscard]] std::vector<std::string> parametersAtEdge(std::size_t winner) const override;
    [[nodiscard]] std::vector<std::string> notesOnWinner(std::size_t winner) const override;

protected:
    [[nodiscard]] Budget defaultBudget() const override;

private:
    [[nodiscard]] const JobFile& file() const { return *source_->sweep.jobFile; }
    /// The number of levels on the last axis, which is the groups.
    [[nodiscard]] std::size_t groupCount() const { return domain_.axes.back().size(); }
    /// Makes the candidate's job. Throws InputError if the candidate's values make the job file wrong.
    [[nodiscard]] Job resolve(std::size_t candidate) const;
    /// Whether the device can run the candidate, as far as is known before a build. Throws like resolve().
    [[nodiscard]] bool canBePlanned(std::size_t candidate) const;
    /// The level of each of the row's parameters. Empty if the job file does not list one of the values.
    [[nodiscard]] std::optional<Levels> parameterLevelsOf(const Result& row) const;
    [[nodiscard]] Levels drawAllowed(std::mt19937_64& random) const;
    void setUpDomain();
    /// Fills `listed_`, unless that would take more than `most` candidates.
    void listCandidates(std::size_t most);
    /// For a space that is not listed: draws candidates until the device can run one, and returns the last
    /// one drawn. It also sets `viableCount_` and `prefersLowLevels_`. If no draw can run, that last one
    /// becomes the only listed candidate.
    std::size_t drawExample();

    std::shared_ptr<Source> source_;
    Parameters sizes_;
    std::shared_ptr<AllowedPoints> allowed_;
    Domain domain_;
    /// All candidates or, if those are too many, all that the constraints allow. Those that the device
    /// refuses are included. Empty for a space that is only sampled.
    std::vector<std::size_t> listed_;
    Job example_; ///< The job of one candidate, which stands for the problem.
    std::size_t viableCount_ = 0;
    /// Set if the device refuses nearly all candidates. A device's limits are mostly upper bounds, so draws
    /// then favour the early values of each list.
    bool prefersLowLevels_ = false;
};

} // namespace kernelscope
