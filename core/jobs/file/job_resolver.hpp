#pragma once

#include "jobs/file/job_loader.hpp"
#include "jobs/file/scope.hpp"
#include "model/job.hpp"

namespace kernelscope {

/// Turns a job file into workloads, by evaluating its expressions.
class JobResolver {
public:
    /// `file` and `inputs` must outlive the resolver. Set `areRanked` if the workloads will be ranked against
    /// each other. They must then all have the same answer, so the reference takes from a workload only the
    /// values of those parameters that shape a buffer.
    JobResolver(const JobFile& file, const JobInputs& inputs, std::uint64_t seed, Purpose purpose,
                bool areRanked = false);

    /// The workload for one value of each size and parameter. A point that breaks a constraint gives a
    /// workload with a `refusal`. Any other fault throws an InputError that names the line.
    UserWorkload resolve(const JobPoint& point);

private:
    /// For each buffer of the job file, the position in UserWorkload::buffers that its name stands for at the
    /// moment. A swap exchanges two entries.
    using Places = std::vector<std::size_t>;

    [[nodiscard]] std::optional<Diagnostic> brokenConstraint(const Scope& scope) const;
    /// The value of a `repeat` key, or 1 if it is not given. For Purpose::Check it is at most 3.
    [[nodiscard]] std::uint64_t repeatOf(const LocatedText& repeat, const Scope& scope) const;
    /// Plays all swaps through. Entry i is the buffer of the job file whose memory ends up under the name of
    /// buffer i.
    [[nodiscard]] std::vector<std::size_t> traceSwaps(const Scope& scope,
                                                      std::span<const UserBuffer> named) const;
    /// Adds the buffers and their arrays, and returns the places that the names have before the first launch.
    Places addBuffers(const Scope& scope, UserWorkload& workload);
    /// Adds all launches, with loops of a fixed length unrolled. Leaves `places` as they are after the last.
    void addLaunches(const Scope& scope, Places& places, UserWorkload& workload) const;
    /// Adds a `while` loop. Its launches are added once, and the worker repeats them.
    void addWhileLoop(const JobLoop& loop, const Scope& scope, Places& places, UserWorkload& workload) const;
    /// Adds each of the loop's launches once, and then applies the loop's swap to `places`.
    void addRound(const JobLoop& loop, const Scope& scope, Places& places, UserWorkload& workload) const;
    /// Adds the reference launch, the parameters for Python, and the other inputs to validate with.
    void addValidation(const Places& firstPlaces, UserWorkload& workload);
    /// The sizes and parameters with which the reference runs, for a workload at `point`.
    JobPoint pointOfReference(const JobPoint& point);
    /// The file's values as `type`. Each conversion is made once, and shared by all workloads.
    std::shared_ptr<const HostArray> convertedValuesOf(const DataFile& file, const LocatedText& name,
                                                       ElementType type);
    /// Evaluates a launch. If it swaps two buffers an odd number of times, this also swaps them in `places`.
    UserLaunch resolveLaunch(const JobLaunch& launch, const Scope& scope, std::span<const UserBuffer> buffers,
                             Places& places) const;
    std::shared_ptr<const ReferenceLaunch> referenceFor(const UserWorkload& workload, Places places);

    const JobFile& file_;
    const JobInputs& inputs_;
    std::shared_ptr<const UserProgram> program_;
    std::uint64_t seed_;
    Purpose purpose_;
    bool areRanked_;
    ParsedExpressions parsed_;
    /// The parameters whose values the reference does not take from the workload. It chooses its own, from
    /// those that the file declares.
    std::vector<JobAxis> freeForReference_;
    /// Caches the reference's point, by the sizes and the parameters that are not free. An entry is empty if
    /// there are no free parameters, or if none of their values meet the constraints.
    std::map<std::pair<Parameters, Parameters>, std::optional<JobPoint>> referencePoints_;
    std::vector<std::string> usedByReference_; ///< The parameters that the reference kernel mentions.
    std::vector<Influence> influences_;        ///< For each buffer of the job file.
    std::map<std::pair<const DataFile*, ElementType>, std::shared_ptr<const HostArray>> converted_;
};

} // namespace kernelscope
