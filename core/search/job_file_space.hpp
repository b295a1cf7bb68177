#pragma once

#include "jobs/file/allowed_points.hpp"
#include "jobs/file/job_resolver.hpp"
#include "runs/sweep.hpp"
#include "search/learning/domain.hpp"
#include "search/search_space.hpp"

namespace kernelscope {

/// The candidates of a job file for one value of each size. There can be billions, so a candidate becomes a
/// job only when it is wanted. The axes are the parameters, and then the groups from --group.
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

    /// With up to `mostListed` candidates, it lists them all and finds out which are viable.
    JobFileSpace(DeviceInfo chosen, std::shared_ptr<Source> source, Parameters sizes,
                 std::shared_ptr<AllowedPoints> allowed, std::size_t mostListed);

    [[nodiscard]] const Domain& domain() const { return domain_; }

    [[nodiscard]] Traits traits() const override;
    [[nodiscard]] const Job& problemJob() const override { return example_; }
    [[nodiscard]] std::shared_ptr<const UserProgram> program() const override;
    [[nodiscard]] Job jobOf(std::size_t candidate) const override { return resolve(candidate); }
    [[nodiscard]] bool isViable(std::size_t candidate) const override { return domain_.canRun(candidate); }
    /// In a space that is too large to list, only the constraints have been applied.
    [[nodiscard]] std::size_t viableCount() const override { return viableCount_; }
    [[nodiscard]] bool isCountExact() const override { return !listed_.empty(); }
    [[nodiscard]] std::vector<Job> sampleJobs() const override { return {example_}; }
    [[nodiscard]] std::vector<std::size_t> candidatesFor(std::span<const Result> rows) const override;
    [[nodiscard]] std::unique_ptr<Search> makeSearch(const SearchRules& rules) const override;
    [[nodiscard]] std::size_t roomForBuilders(const DeviceInfo& where, const Job& job,
                                              const SearchRules& rules) const override;
    [[nodiscard]] bool lacksAnswer() const override;
    /// The one with the first values that the constraints allow. Empty if the device cannot run it.
    [[nodiscard]] std::optional<std::size_t> answerCandidate() const override;
    [[nodiscard]] std::vector<std::string> parametersAtEdge(std::size_t winner) const override;
    [[nodiscard]] std::vector<std::string> notesOnWinner(std::size_t winner) const override;

protected:
    [[nodiscard]] Budget defaultBudget() const override;

private:
    [[nodiscard]] const JobFile& file() const { return *source_->sweep.jobFile; }
    [[nodiscard]] std::size_t groupCount() const { return domain_.axes.back().size(); }
    /// Both throw InputError if the candidate's values make the job file wrong.
    [[nodiscard]] Job resolve(std::size_t candidate) const;
    [[nodiscard]] bool canBePlanned(std::size_t candidate) const;
    /// The level of each of the row's parameters. Empty if the job file does not list one of the values.
    [[nodiscard]] std::optional<Levels> parameterLevelsOf(const Result& row) const;
    [[nodiscard]] Levels drawAllowed(std::mt19937_64& random) const;
    void describeDomain();
    void listCandidates(std::size_t most);
    /// Draws until it finds a candidate that the device can run, and returns the last one drawn.
    std::size_t drawExample();

    std::shared_ptr<Source> source_;
    Parameters sizes_;
    std::shared_ptr<AllowedPoints> allowed_;
    Domain domain_;
    std::vector<std::size_t> listed_; ///< All candidates, refused ones included. Empty for a large space.
    Job example_;
    std::size_t viableCount_ = 0;
    /// Set if the device refuses nearly all candidates. Its limits are mostly upper ones.
    bool prefersLowLevels_ = false;
};

} // namespace kernelscope
