#pragma once

#include "jobs/file/job_loader.hpp"
#include "jobs/file/scope.hpp"
#include "model/job.hpp"

namespace kernelscope {

/// Turns a job file into workloads, by evaluating its expressions.
class JobResolver {
public:
    /// `file` and `inputs` must outlive the resolver. If the workloads `areRanked`, they must all have one
    /// answer, so their reference follows only those parameters that shape a buffer.
    JobResolver(const JobFile& file, const JobInputs& inputs, std::uint64_t seed, Purpose purpose,
                bool areRanked = false);

    /// Throws an InputError that names the line.
    UserWorkload resolve(const JobPoint& point);

private:
    /// For each buffer of the job file, the position in UserWorkload::buffers that its name stands for.
    using Places = std::vector<std::size_t>;

    [[nodiscard]] std::optional<Diagnostic> brokenConstraint(const Scope& scope) const;
    [[nodiscard]] std::uint64_t repeatOf(const LocatedText& repeat, const Scope& scope) const;
    /// For each buffer's name at the end, the position of the name that its memory had at the start.
    [[nodiscard]] std::vector<std::size_t> firstNames(const Scope& scope,
                                                      std::span<const UserBuffer> named) const;
    Places addBuffers(const Scope& scope, UserWorkload& workload);
    void addLaunches(const Scope& scope, Places& places, UserWorkload& workload) const;
    void addLoopOnFlag(const JobLoop& loop, const Scope& scope, Places& places, UserWorkload& workload) const;
    void addRound(const JobLoop& loop, const Scope& scope, Places& places, UserWorkload& workload) const;
    void addValidation(const Places& firstPlaces, UserWorkload& workload);
    JobPoint pointOfReference(const JobPoint& point);
    std::shared_ptr<const HostArray> valuesOf(const DataFile& file, const LocatedText& name,
                                              ElementType type);
    /// Also swaps the launch's two names in `places`, if it leaves them swapped.
    UserLaunch launchOf(const JobLaunch& launch, const Scope& scope, std::span<const UserBuffer> buffers,
                        Places& places) const;
    std::shared_ptr<const ReferenceLaunch> referenceFor(const UserWorkload& workload, Places places);

    const JobFile& file_;
    const JobInputs& inputs_;
    std::shared_ptr<const UserProgram> program_;
    std::uint64_t seed_;
    Purpose purpose_;
    bool areRanked_;
    ParsedExpressions parsed_;
    /// The parameters that keep one value in the reference, whichever values the job gives them.
    std::vector<JobAxis> freeForReference_;
    /// Caches the reference's point, by the sizes and the parameters that are not free. An entry is empty if
    /// no
    /// values of the free parameters meet the constraints.
    std::map<std::pair<Parameters, Parameters>, std::optional<JobPoint>> referencePoints_;
    std::vector<std::string> usedByReference_;
    std::vector<Influence> influences_; ///< For each buffer of the job file.
    std::map<std::pair<const DataFile*, ElementType>, std::shared_ptr<const HostArray>> converted_;
};

} // namespace kernelscope
