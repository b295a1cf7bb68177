#pragma once

#include "jobs/file/allowed_points.hpp"
#include "jobs/file/job_resolver.hpp"
#include "model/result.hpp"
#include "runs/sweep.hpp"
#include "search/learning/domain.hpp"

namespace kernelscope {

/// The candidates of a job file for one value of each size. They are numbers, and become jobs only when they
/// are wanted. The axes are the parameters, and then the groups from --group.
class JobSpace {
public:
    /// Returns one space for each combination of the sizes. Throws InputError, also if all are empty.
    static std::vector<std::shared_ptr<JobSpace>> allOf(const Sweep& sweep, const DeviceInfo& device,
                                                        bool isExhaustive);

    /// What the spaces of one job file have in common.
    struct Source {
        Source(Sweep given, DeviceInfo chosen);

        Sweep sweep;
        DeviceInfo device;
        JobResolver resolver;
    };

    JobSpace(std::shared_ptr<Source> source, Parameters sizes, std::shared_ptr<AllowedPoints> allowed,
             std::size_t mostListed);
    JobSpace(const JobSpace&) = delete;
    JobSpace& operator=(const JobSpace&) = delete;

    [[nodiscard]] const Domain& domain() const { return domain_; }
    [[nodiscard]] const JobFile& file() const { return *source_->sweep.jobFile; }
    [[nodiscard]] const std::vector<JobAxis>& parameters() const { return file().parameters; }
    /// All candidates, refused ones included. It is empty for a large space.
    [[nodiscard]] const std::vector<std::size_t>& listed() const { return listed_; }
    /// A candidate that stands for all. In a small space it is the last, whose values tend to be the longest.
    [[nodiscard]] std::size_t example() const { return example_; }
    /// For a large space it is an upper bound, since only the constraints have been applied.
    [[nodiscard]] std::size_t viableCount() const { return viableCount_; }
    [[nodiscard]] bool isCountExact() const { return !listed_.empty(); }

    /// The one with the first values that the constraints allow. Empty if the device cannot run it.
    [[nodiscard]] std::optional<std::size_t> firstCandidate() const;
    [[nodiscard]] Job jobOf(std::size_t candidate) const;
    /// The candidates with this row's parameters, of which there is one for each group.
    [[nodiscard]] std::vector<std::size_t> candidatesLike(const Result& row) const;

private:
    [[nodiscard]] std::size_t groupCount() const { return domain_.axes.back().size(); }
    [[nodiscard]] bool isViable(std::size_t candidate) const;
    void describeDomain();
    void list(std::size_t most);
    void findExample();

    std::shared_ptr<Source> source_;
    Parameters sizes_;
    std::shared_ptr<AllowedPoints> allowed_;
    Domain domain_;
    std::vector<std::size_t> listed_;
    std::size_t example_ = 0;
    std::size_t viableCount_ = 0;
    /// Set if the device refuses nearly all candidates. Its limits are mostly upper ones.
    bool prefersLowLevels_ = false;
};

} // namespace kernelscope
