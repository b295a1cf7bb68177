#pragma once

#include "orders.hpp"

// The kernels that the recorder builds and launches itself. The program never sees them, so they cannot get
// into its cache of binaries.

namespace kernelscope::recorder {

/// Says why an override cannot be carried out for a launch, which then runs unchanged.
struct OverrideFailure {
    std::string reason;
};

/// Throws OverrideFailure if `status` is an error. `what` names the step, as in "copying its data".
void requireSuccess(cl_int status, const std::string& what);

/// Holds one reference to an OpenCL object. `Release` is the member of the dispatch table that releases it.
template <auto Release>
struct Releaser {
    void operator()(auto* handle) const { (driver.*Release)(handle); }
};
using OwnKernel = std::unique_ptr<_cl_kernel, Releaser<&cl_icd_dispatch::clReleaseKernel>>;
using OwnProgram = std::unique_ptr<_cl_program, Releaser<&cl_icd_dispatch::clReleaseProgram>>;
using OwnMemory = std::unique_ptr<_cl_mem, Releaser<&cl_icd_dispatch::clReleaseMemObject>>;

/// Builds the units, links them if there are several, and returns the kernel with this name. Throws
/// OverrideFailure.
OwnKernel buildKernel(const std::vector<Unit>& units, const std::string& name, cl_context context,
                      cl_device_id device);

/// Throws OverrideFailure if the kernel takes other arguments.
void passArguments(const std::vector<Argument>& arguments, cl_kernel kernel);

} // namespace kernelscope::recorder
