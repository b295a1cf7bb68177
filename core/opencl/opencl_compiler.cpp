#include "opencl/opencl_compiler.hpp"

#include "jobs/cuda_words.hpp"
#include "opencl/extensions.hpp"
#include "opencl/kernel.hpp"
#include "opencl/signatures.hpp"

namespace kernelscope {
namespace {

class OpenclProgram : public DeviceProgram {
public:
    OpenclProgram(Device device, cl::Program program)
        : device_(std::move(device)), program_(std::move(program)) {}

    [[nodiscard]] std::vector<std::string> kernelNames() const override { return kernelNamesIn(program_); }

    [[nodiscard]] std::unique_ptr<DeviceKernel> kernel(const std::string& name) const override {
        return std::make_unique<Kernel>(device_, program_, name);
    }

private:
    Device device_;
    cl::Program program_;
};

} // namespace

std::unique_ptr<DeviceProgram> OpenclCompiler::build(const std::string& source, const std::string& options,
                                                     const IncludeFiles& includes) {
    return std::make_unique<OpenclProgram>(device_, device_.build(source, options, includes));
}

std::vector<KernelSignature> OpenclCompiler::signatures(const std::string& source, const std::string& options,
                                                        const IncludeFiles& includes,
                                                        const std::vector<std::string>& names) {
    return signaturesIn(device_, source, options, includes, names);
}

std::vector<KernelSignature> OpenclCompiler::listKernels(const std::string& source,
                                                         const std::string& options,
                                                         const IncludeFiles& includes) {
    // This option makes the driver keep the names and types of the kernels' parameters.
    return signaturesIn(device_, source, options + " -cl-kernel-arg-info", includes);
}

std::string OpenclCompiler::buildAhead(const std::string& source, const std::string& options,
                                       const IncludeFiles& includes, const std::vector<std::string>& names) {
    // Fills the driver's cache with all that signatures() builds, for another process to find. Returns the
    // log.
    return buildForSignatures(device_, source, options, includes, names);
}

std::optional<std::string> OpenclCompiler::adviceOnLanguage(std::string_view source) const {
    // If a source that failed to build looks like CUDA, this advice replaces the compiler's log.
    return adviceOnCuda(source);
}

// Reads the log of a failed build for an optional feature that the device lacks. The result continues the
// sentence "the device has no ...".
std::optional<std::string> OpenclCompiler::missingFeature(std::string_view log) const {
    const auto mentions = [&](std::string_view words) { return log.find(words) != std::string_view::npos; };
    const bool blamesHalf = mentions("cl_khr_fp16") || mentions("'half'") || mentions("__private half");
    if (blamesHalf && !hasExtension(device_.info(), "cl_khr_fp16")) {
        return "arithmetic in f16 (cl_khr_fp16), only vload_half and vstore_half";
    }
    if (mentions("cl_khr_fp64") && !device_.info().hasDouble) {
        return "f64 (cl_khr_fp64)";
    }
    return std::nullopt;
}

} // namespace kernelscope
