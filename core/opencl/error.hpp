#pragma once

#include "base/errors.hpp"

#include <CL/opencl.hpp>

#include <string>

namespace kernelscope {

/// A buffer was handed to a device that does not own it.
class DeviceMismatch : public Error {
public:
    using Error::Error;
};

class MissingKernel : public BuildError {
public:
    using BuildError::BuildError;
};

/// The failed call and its cause, in words.
std::string describe(const cl::Error& error);

} // namespace kernelscope
