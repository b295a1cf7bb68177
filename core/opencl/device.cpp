#include "opencl/device.hpp"

#include "base/digest.hpp"
#include "base/includes.hpp"
#include "base/text.hpp"
#include "opencl/discovery.hpp"
#include "opencl/extensions.hpp"
#include "opencl/include_folder.hpp"

#include <cstdio>
#include <map>
#include <mutex>

namespace kernelscope {
namespace {

/// A sweep can build thousands of programs, so the cache is bounded. The driver's disk cache has the rest.
constexpr std::size_t maxCachedPrograms = 128;

/// The callback through which Arm's driver delivers what kernels print.
void printToStandardOutput(const char* text, std::size_t length, std::size_t /*isComplete*/,
                           void* /*unused*/) {
    std::fwrite(text, 1, length, stdout);
}

/// Arm's driver drops what a kernel prints unless the context has somewhere to put it.
cl::Context contextOf(const cl::Device& device, const DeviceInfo& info) {
    constexpr cl_context_properties printBufferBytes = 1 << 22;
    // Pairs of a property and its value, and a zero that ends the list.
    const std::array<cl_context_properties, 5> printing{
        CL_PRINTF_CALLBACK_ARM, reinterpret_cast<cl_context_properties>(printToStandardOutput),
        CL_PRINTF_BUFFERSIZE_ARM, printBufferBytes, 0};
    if (hasExtension(info, "cl_arm_printf")) {
        return {device, printing.data()};
    }
    return {device, nullptr};
}

/// OpenCL requires profiling support, but some drivers lack it. Those get a queue without profiling.
cl::CommandQueue queueOf(const cl::Context& context, const cl::Device& device) {
    try {
        return {context, device, CL_QUEUE_PROFILING_ENABLE};
    } catch (const cl::Error& error) {
        if (error.err() != CL_INVALID_QUEUE_PROPERTIES && error.err() != CL_INVALID_VALUE) {
            throw;
        }
        return {context, device};
    }
}

/// Empty if the driver fails to give the log.
std::string buildLogOf(const cl::Program& program, const cl::Device& device) {
    try {
        return std::string(trimmed(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
    } catch (const cl::Error&) {
        return {};
    }
}

/// A line to append to a source, which changes whenever an included file does. NVIDIA's cache ignores
/// included files, and would otherwise return a stale program.
std::string includeDigestLine(const IncludeFiles& includes) {
    if (includes.folders.empty()) {
        return {};
    }
    Digest digest;
    for (const auto& [path, text] : includes.texts) {
        digest.add(path, text);
    }
    for (const std::string& folder : includes.folders) {
        digest.add(folder);
    }
    return fmt::format("\n#define KERNELSCOPE_INCLUDES {}\n", digest.text());
}

} // namespace

/// What all copies of one Device share. Each mutex guards the members that follow it.
struct Device::State {
    cl::Device handle;
    DeviceInfo info;

    std::mutex openMutex;
    cl::Context context;
    cl::CommandQueue queue;

    std::mutex programMutex;
    std::map<std::pair<std::string, std::string>, cl::Program> programs; ///< By source and options.
};

std::vector<Device> Device::all() {
    std::vector<std::string> ignoredWarnings;
    return all(ignoredWarnings);
}

std::vector<Device> Device::all(std::vector<std::string>& warnings) {
    // Two lookups of one device must share a context, or they could not use each other's buffers. The
    // pointers are weak because releasing OpenCL objects from a static destructor is not portable.
    static std::mutex mutex;
    static std::map<cl_device_id, std::weak_ptr<State>> known;
    const std::scoped_lock lock(mutex);

    std::vector<Device> devices;
    for (auto& [handle, info] : discoverDevices(warnings)) {
        auto state = known[handle.get()].lock();
        if (!state) {
            state = std::make_shared<State>();
            state->handle = handle;
            state->info = std::move(info);
            known[handle.get()] = state;
        }
        devices.push_back(Device(state));
    }
    return devices;
}

Device Device::select(std::string_view selector) {
    const auto devices = all();
    return devices.at(selectDevices(infosOf(devices), selector).front().index);
}

Device Device::best(const DevicePredicate& predicate) {
    const auto devices = all();
    std::vector<DeviceInfo> infos;
    for (const Device& device : devices) {
        infos.push_back(device.driversInfo());
    }
    return devices.at(bestDevice(infos, predicate).index);
}

DeviceInfo Device::driversInfo() const {
    DeviceInfo plain = info();
    plain.name = driversNameOf(plain.name);
    plain.computeUnits = std::max(handle().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U);
    return plain;
}

const DeviceInfo& Device::info() const {
    return state_->info;
}

const cl::Device& Device::handle() const {
    return state_->handle;
}

const cl::Context& Device::context() const {
    return opened().context;
}

const cl::CommandQueue& Device::queue() const {
    return opened().queue;
}

// The context is created on first use. It takes time and device memory, and listing devices does not need it.
const Device::State& Device::opened() const {
    const std::scoped_lock lock(state_->openMutex);
    if (state_->queue.get() == nullptr) {
        state_->context = contextOf(state_->handle, state_->info);
        state_->queue = queueOf(state_->context, state_->handle);
    }
    return *state_;
}

cl::Program Device::build(const std::string& source, const std::string& options,
                          const IncludeFiles& includes) const {
    const std::string text = source + includeDigestLine(includes);
    const std::scoped_lock lock(state_->programMutex);
    auto& programs = state_->programs;
    if (const auto found = programs.find({text, options}); found != programs.end()) {
        return found->second;
    }
    // Drivers read included files from disk, so those are written to a temporary folder for the build.
    std::optional<IncludeFolder> folder;
    std::string textForDriver = text;
    std::string allOptions = options;
    if (!includes.folders.empty()) {
        folder.emplace(includes);
        textForDriver = folder->redirected(text);
        allOptions += folder->options();
    }
    cl::Program program(context(), textForDriver);
    // Use the C API: the C++ wrapper fetches the log first, and an error from that would hide the cause.
    cl_device_id device = handle().get();
    if (const cl_int status = clBuildProgram(program.get(), 1, &device, allOptions.c_str(), nullptr, nullptr);
        status != CL_SUCCESS) {
        const std::string log = buildLogOf(program, handle());
        // Drivers return various codes for an error in the source, so treat any failure with a log as one.
        if (log.empty() && status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BUILD_OPTIONS) {
            throw cl::Error(status, "clBuildProgram");
        }
        // Oclgrind and NVIDIA ignore #line in their logs, and have names of their own for the source. Rewrite
        // the log so that it names the user's files and lines.
        const char* driversFileName = info().isSimulator() ? "input.cl" : "<kernel>";
        const std::string usersLog = withOriginalLines(log, driversFileName, source);
        if (status == CL_INVALID_BUILD_OPTIONS) {
            throw BuildError("the kernel does not build with the options {}:\n{}", options, usersLog);
        }
        throw BuildError("the kernel does not build:\n{}", usersLog);
    }
    if (programs.size() >= maxCachedPrograms) {
        programs.clear();
    }
    programs.emplace(std::pair(text, options), program);
    return program;
}

std::vector<DeviceInfo> infosOf(const std::vector<Device>& devices) {
    std::vector<DeviceInfo> infos;
    infos.reserve(devices.size());
    for (const Device& device : devices) {
        infos.push_back(device.info());
    }
    return infos;
}

} // namespace kernelscope
