#pragma once

#include "jobs/file/job_file.hpp"
#include "workflows/active_run.hpp"

namespace kernelscope {

/// The kernel that a first job file is wanted for, and what its source needs in order to build.
struct DraftRequest {
    std::string path;
    std::string kernel;                   ///< May be empty if the source has only one kernel.
    std::vector<std::string> assignments; ///< Defines, each as "NAME=A,B".
    std::vector<std::string> before;      ///< Sources to compile ahead of `path`.
    std::string buildOptions;
};

/// Builds the source on the first chosen device, and guesses a job from the kernel's arguments. Throws
/// InputError.
JobFile draftJobFile(const DraftRequest& request, const DeviceChooser& chooseDevices);

} // namespace kernelscope
