#pragma once

#include "jobs/file/job_file.hpp"
#include "model/job.hpp"

namespace kernelscope {

class Expressions;

/// Turns a job file into workloads. This is the only place where its expressions are evaluated.
class JobResolver {
public:
    /// `file` must outlive the resolver. `arrays` has one entry for each of its arguments.
    JobResolver(const JobFile& file, CustomSource source, std::vector<ArgumentArrays> arrays,
                std::uint64_t seed, Purpose purpose);

    /// Throws an InputError that names the line.
    UserWorkload resolve(std::uint64_t size, const Parameters& parameters);

private:
    [[nodiscard]] std::optional<Diagnostic> brokenConstraint(const Expressions& expressions) const;
    [[nodiscard]] UserLaunch launchOf(const LocatedText& kernel, const std::vector<LocatedText>& grid,
                                      const std::vector<LocatedText>& group,
                                      const Expressions& expressions) const;
    [[nodiscard]] std::uint64_t bufferCountOf(std::size_t index, const Expressions& expressions) const;
    [[nodiscard]] std::shared_ptr<const UserLaunch> referenceWith(const Expressions& expressions) const;
    std::shared_ptr<const UserLaunch> referenceFor(std::uint64_t size, const Parameters& parameters);

    const JobFile& file_;
    std::shared_ptr<const UserProgram> program_;
    std::vector<ArgumentArrays> arrays_;
    std::uint64_t seed_;
    bool comparesOutputs_;
    /// The parameters whose values the reference does not take from the job.
    std::vector<JobParameter> freeForReference_;
    /// Cached by size and the other parameters' values. Null if no values of the free parameters meet the
    /// constraints.
    std::map<std::pair<std::uint64_t, Parameters>, std::shared_ptr<const UserLaunch>> references_;
};

} // namespace kernelscope
