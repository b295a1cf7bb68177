#include "overrides.hpp"

#include "arguments.hpp"

#include <set>

namespace kernelscope::recorder {
namespace {

/// The kernels that are built from edited sources. The recorded program never sees them, so they cannot get
/// into its cache of binaries.
struct Replacements {
    /// Guards the members below. It also keeps other threads out between setting a replacement's arguments
    /// and launching it. It is recursive because noteFailure() takes it too.
    std::recursive_mutex mutex;
    /// By the order's index, the context, the device and the build options. Null if the build has failed.
    std::map<std::tuple<std::size_t, cl_context, cl_device_id, std::string>, cl_kernel> kernels;
    /// The orders whose failure has been recorded.
    std::set<std::size_t> notedOrders;

    static Replacements& instance() {
        // Never destroyed, since a program may call OpenCL from its own static destructors.
        static auto* const replacements = new Replacements;
        return *replacements;
    }
};

/// Tells KernelScope why the order was not carried out. Only its first reason is recorded.
void noteFailure(const Order& order, const std::string& reason) {
    const std::scoped_lock lock(Replacements::instance().mutex);
    if (Replacements::instance().notedOrders.insert(order.index).second) {
        Process::current().write({Kind::Note, {order.index}, reason});
    }
}

/// Builds the order's source, and returns its kernel. If that fails, it notes why, and returns null.
cl_kernel buildReplacement(const Order& order, cl_context context, cl_device_id device,
                           const std::string& options) {
    const char* text = order.source.c_str();
    cl_program program = driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    const std::uint64_t startNs = ksr::clockNs();
    const bool isBuilt = driver.clBuildProgram(program, 1, &device, (order.includeOptions + options).c_str(),
                                               nullptr, nullptr) == CL_SUCCESS;
    // The record has no hash of the program, so this build is never reported as a repeat of the program's
    // own.
    Process::current().writeCall(startNs, {Kind::Build});
    cl_kernel kernel = nullptr;
    if (isBuilt) {
        kernel = driver.clCreateKernel(program, order.kernel.c_str(), nullptr);
        if (kernel == nullptr) {
            noteFailure(order, "the source has no such kernel");
        }
    } else {
        const std::string log = askText(driver.clGetProgramBuildInfo, program, device,
                                        cl_program_build_info{CL_PROGRAM_BUILD_LOG});
        noteFailure(order, "the source does not compile:\n" + log);
    }
    driver.clReleaseProgram(program);
    return kernel;
}

cl_int passArgument(const Argument& argument, cl_kernel to, cl_uint index) {
    // Shared means a pointer into shared virtual memory (SVM), and not CUDA's shared memory.
    if (argument.kind == ksr::ArgumentKind::Shared) {
        return driver.clSetKernelArgSVMPointer(to, index, handleIn<const void*>(argument));
    }
    // Local memory has only a size, and a null pointer has no bytes either.
    if (argument.bytes.empty()) {
        return driver.clSetKernelArg(to, index, argument.size, nullptr);
    }
    return driver.clSetKernelArg(to, index, argument.size, argument.bytes.data());
}

/// Sets the arguments of `from` on the kernel `to`. Returns false if `to` takes other arguments.
bool passArguments(const Kernel& from, cl_kernel to) {
    for (cl_uint index = 0; index < from.arguments.size(); ++index) {
        if (passArgument(from.arguments[index], to, index) != CL_SUCCESS) {
            return false;
        }
    }
    return ask<cl_uint>(driver.clGetKernelInfo, to, cl_kernel_info{CL_KERNEL_NUM_ARGS}) ==
           from.arguments.size();
}

/// Puts the kernel of the order's source into `launch`, with the arguments of the program's `kernel`. Returns
/// false if the source does not build, or takes other arguments. The caller holds the lock of the
/// Replacements.
bool substituteKernel(const Order& order, const Kernel& kernel, Launch& launch) {
    auto* context = ask<cl_context>(driver.clGetKernelInfo, launch.kernel, cl_kernel_info{CL_KERNEL_CONTEXT});
    auto* device =
        ask<cl_device_id>(driver.clGetCommandQueueInfo, launch.queue, cl_command_queue_info{CL_QUEUE_DEVICE});
    const auto [entry, isNew] =
        Replacements::instance().kernels.try_emplace({order.index, context, device, kernel.program->options});
    if (isNew) {
        entry->second = buildReplacement(order, context, device, kernel.program->options);
    }
    launch.kernel = entry->second;
    // A failed build stays in the map as null, so that it is not tried again.
    if (launch.kernel == nullptr) {
        return false;
    }
    if (!passArguments(kernel, launch.kernel)) {
        noteFailure(order, "the edited kernel takes other arguments than the program's");
        return false;
    }
    return true;
}

bool dividesGrid(const Sizes& group, const Sizes& grid) {
    return grid[0] % group[0] == 0 && grid[1] % group[1] == 0 && grid[2] % group[2] == 0;
}

std::string describeGrid(const Launch& launch) {
    std::string text = std::to_string(launch.grid[0]);
    if (launch.dimensions > 1) {
        text += 'x' + std::to_string(launch.grid[1]);
    }
    if (launch.dimensions > 2) {
        text += 'x' + std::to_string(launch.grid[2]);
    }
    return text;
}

std::string describeRefusal(cl_int status) {
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE) {
        return "the driver refused that group: it is too large, or the kernel requires another";
    }
    return "the driver refused the changed launch with OpenCL error " + std::to_string(status);
}

} // namespace

bool tryOverride(const Order& order, const Kernel& kernel, Launch& launch, cl_event* event) {
    Launch changed = launch;
    // A group of 0, like an empty source below, means that the order leaves it as it is.
    if (order.group[0] != 0) {
        // The grid is not rounded up, since work-items that the program did not ask for could write out of
        // bounds.
        if (!dividesGrid(order.group, launch.gridSizes())) {
            noteFailure(order, "the group does not divide a grid of " + describeGrid(launch));
            return false;
        }
        changed.group = order.group.data();
    }
    // All threads share a replacement kernel, so the lock is held from setting its arguments until it is
    // queued.
    std::unique_lock lock(Replacements::instance().mutex, std::defer_lock);
    if (!order.source.empty()) {
        lock.lock();
        if (!substituteKernel(order, kernel, changed)) {
            return false;
        }
    }
    if (const cl_int status = changed.enqueue(event); status != CL_SUCCESS) {
        noteFailure(order, describeRefusal(status));
        return false;
    }
    // KernelScope reads from this count how many launches the override has changed.
    std::ignore = order.countLaunch();
    launch = changed;
    return true;
}

} // namespace kernelscope::recorder
