#pragma once

#include "base/limits.hpp"
#include "jobs/file/job_loader.hpp"
#include "model/job.hpp"

#include <map>
#include <vector>

namespace kernelscope {

/// The axes of a run. Every combination is one job on each device. An empty axis is automatic. This is
/// plain data, and a JobSpace turns it into jobs.
struct Sweep {
    std::vector<std::string> cases;
    std::vector<std::string> variants; ///< Names, "auto" or "all".
    std::vector<ElementType> types;
    std::vector<std::uint64_t> sizes;
    std::vector<Extent> grids;
    std::vector<Extent> groups;
    std::vector<std::uint64_t> waves;
    std::vector<std::uint64_t> items;

    DataSource data;
    /// The values of the --input file, converted to each of `types`. Empty for generated data.
    std::map<ElementType, std::shared_ptr<const HostArray>> fileValues;
    Parameters parameters;
    std::string comment;
    Method method;
    std::shared_ptr<const CustomSource> source; ///< The user's kernel source. Null if there is none.
    Purpose purpose = Purpose::Measure;

    /// Null for the built-in cases. A job file brings its own axes: of the axes above only `groups` applies,
    /// and `sizes` is a copy of the values that the file or --size gives to n, the job's main size.
    std::shared_ptr<const JobFile> jobFile;
    std::shared_ptr<const JobInputs> jobInputs; ///< Null until the files have been read.
};

} // namespace kernelscope
