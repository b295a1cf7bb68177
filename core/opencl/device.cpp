#include "opencl/device.hpp"

#include "base/text.hpp"
#include "opencl/discovery.hpp"
#include "opencl/extensions.hpp"
#include "opencl/program_build.hpp"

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
    const cl::Program program = buildProgram(*this, {source, options}, includes);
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
