#include "overrides.hpp"

#include "arguments.hpp"

#include <set>

namespace kernelscope::recorder {
namespace {

/// An edited source is built as a program of the recorder's own. The program never sees that, so it cannot
/// get into the program's cache.
struct Replacements {
    std::recursive_mutex mutex; ///< Also keeps other threads out between setting arguments and launching.
    std::map<std::tuple<std::size_t, cl_context, cl_device_id, std::string>, cl_kernel> kernels;
    std::set<std::size_t> notedOrders;

    static Replacements& instance() {
        static auto* const replacements = new Replacements;
        return *replacements;
    }
};

bool giveUp(const Order& order, const std::string& reason) {
    const std::scoped_lock lock(Replacements::instance().mutex);
    if (Replacements::instance().notedOrders.insert(order.index).second) {
        Process::current().write({Kind::Note, {order.index}, reason});
    }
    return false;
}

cl_kernel buildReplacement(const Order& order, cl_context context, cl_device_id device,
                           const std::string& options) {
    const char* text = order.source.c_str();
    cl_program program = driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    const std::uint64_t startNs = ksr::clockNs();
    const bool isBuilt = driver.clBuildProgram(program, 1, &device, (order.includeOptions + options).c_str(),
                                               nullptr, nullptr) == CL_SUCCESS;
    Process::current().writeCall(startNs, {Kind::Build});
    cl_kernel kernel = isBuilt ? driver.clCreateKernel(program, order.kernel.c_str(), nullptr) : nullptr;
    if (kernel == nullptr) {
        giveUp(order, isBuilt ? "the source has no such kernel"
                              : "the source does not compile:\n" +
                                    askText(driver.clGetProgramBuildInfo, program, device,
                                            cl_program_build_info{CL_PROGRAM_BUILD_LOG}));
    }
    driver.clReleaseProgram(program);
    return kernel;
}

bool passArguments(const Kernel& from, cl_kernel to) {
    for (cl_uint index = 0; const Argument& argument : from.arguments) {
        const cl_int status =
            argument.kind == ksr::ArgumentKind::Shared
                ? driver.clSetKernelArgSVMPointer(to, index, handleIn<const void*>(argument))
                : driver.clSetKernelArg(to, index, argument.size,
                                        argument.bytes.empty() ? nullptr : argument.bytes.data());
        if (status != CL_SUCCESS) {
            return false;
        }
        ++index;
    }
    return ask<cl_uint>(driver.clGetKernelInfo, to, cl_kernel_info{CL_KERNEL_NUM_ARGS}) ==
           from.arguments.size();
}

bool takeReplacement(const Order& order, const Kernel& kernel, Launch& launch) {
    auto* context = ask<cl_context>(driver.clGetKernelInfo, launch.kernel, cl_kernel_info{CL_KERNEL_CONTEXT});
    auto* device =
        ask<cl_device_id>(driver.clGetCommandQueueInfo, launch.queue, cl_command_queue_info{CL_QUEUE_DEVICE});
    const auto [entry, isNew] =
        Replacements::instance().kernels.try_emplace({order.index, context, device, kernel.program->options});
    if (isNew) {
        entry->second = buildReplacement(order, context, device, kernel.program->options);
    }
    launch.kernel = entry->second;
    return launch.kernel != nullptr &&
           (passArguments(kernel, launch.kernel) ||
            giveUp(order, "the edited kernel takes other arguments than the program's"));
}

} // namespace

bool tryOverride(const Order& order, const Kernel& kernel, Launch& launch, cl_event* event) {
    Launch changed = launch;
    if (order.group[0] != 0) {
        // More work-items than the program asked for could write out of bounds.
        if (!std::ranges::equal(launch.gridSizes(), order.group,
                                [](std::size_t grid, std::size_t group) { return grid % group == 0; })) {
            return giveUp(order, "the group does not divide a grid of " + std::to_string(launch.grid[0]) +
                                     (launch.dimensions > 1 ? 'x' + std::to_string(launch.grid[1]) : ""));
        }
        changed.group = order.group.data();
    }
    std::unique_lock lock(Replacements::instance().mutex, std::defer_lock);
    if (!order.source.empty()) {
        lock.lock();
        if (!takeReplacement(order, kernel, changed)) {
            return false;
        }
    }
    if (const cl_int status = changed.enqueue(event); status != CL_SUCCESS) {
        return giveUp(
            order, status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE
                       ? "the driver refused that group: it is too large, or the kernel requires another"
                       : "the driver refused the changed launch with OpenCL error " + std::to_string(status));
    }
    std::ignore = order.countLaunch();
    launch = changed;
    return true;
}

} // namespace kernelscope::recorder
