#pragma once

#include "jobs/file/job_file.hpp"
#include "model/kernel_signature.hpp"
#include "recording/control/captured_launch.hpp"

namespace kernelscope {

// These translate the arguments of a captured launch into those of a job file.

/// How the bytes of a captured memory object are saved as a job's buffer.
struct Layout {
    ElementType type = ElementType::U8;
    /// The type as the job file names it. It is the name of `type`, except for a normalised image, such as
    /// "unorm8".
    std::string typeName;
    /// "r", "rg" or "rgba", so its length is the number of channels. Empty for a buffer.
    std::string channels;
    /// Of an image, with the width after the other axes. The channels come last, if there are several.
    std::vector<std::uint64_t> shape;
    bool swapsRedAndBlue = false; ///< A BGRA image is saved as RGBA.
};

/// Throws Unsupported for an image that a job cannot hold.
Layout layoutOf(const CapturedLaunch::Memory& memory, const KernelSignature::Parameter& parameter);

/// Gives the value as numbers if those read back as the same bits, and otherwise as hexadecimal bytes.
JobArgument valueArgument(const std::string& bytes, const TypeFacts& type);
JobArgument samplerArgument(const CapturedLaunch::Argument& sampler);

} // namespace kernelscope
