#pragma once

#include "base/errors.hpp"

#include <CL/opencl.hpp>

#include <functional>
#include <string>

namespace kernelscope {

/// A buffer was handed to a device that does not own it.
class DeviceMismatch : public Error {
public:
    using Error::Error;
};

/// The failed call and its cause, in words.
std::string describe(const cl::Error& error);

/// Throws the cl::Error that the C++ wrapper would, unless `status` is CL_SUCCESS. `call` is a string
/// literal.
void requireSuccess(cl_int status, const char* call);

/// Runs `work`, and turns a cl::Error into a DeviceFailure.
void translateOpenclErrors(const std::function<void()>& work);

} // namespace kernelscope
