// An OpenCL layer that makes a sound driver misbehave. Faults are "NAME=VALUE" with | between them. They come
// from KERNELSCOPE_FAULTS, or from "// faults: ..." in a program's source, and then hold from its creation
// on.
//
//   clock=KIND      Timestamps are backwards, zero, constant, fast, slow, instant, absent, late (right, but
//                   from 2^62 on), unstarted (each start is 0) or unprofiled (a profiling queue is refused).
//   timeW=N         A launch whose groups are W work-items wide takes N nanoseconds, by its timestamps.
//   sleepW=N        Queuing such a launch holds up the host for N milliseconds.
//   error=N         The Nth place in the program that calls OpenCL gets an error, once.
//   stuck=CALL      The next such command never completes.
//   lost=CALL       From the next such call on, every call fails.
//   failed=1        Events report that their commands failed, though waiting for them succeeds.
//   corrupt=WHEN    A bit flips in the next long read (once) or in every one (always).
//   nameI=TEXT      Device I has this name, padded with NULs.
//   typeI=N         Device I has this CL_DEVICE_TYPE.
//   gpuI=KIND       Device I answers as a GPU in gpus.hpp. A radeon also has its driver's limits for
//                   kernels and grids, and a mali prints only through a callback.
//   gate=stuck      A user event never wakes what waits for it.
//   nvidia=1        The vendor is NVIDIA, and a device's UUID is the bytes 0 to 15.
//   memory=N        A device has N bytes of memory.
//   buffer=N        One buffer has at most N bytes.
//   width=N         A work-group has at most N work-items along X.
//   kernel-group=N  Every kernel allows at most N work-items in a group.
//   exclusive=1     Only one process at a time can have a context.
//   log=1           Each build and each launch adds "PID CALL" to the file KERNELSCOPE_FAULT_LOG.
//   steps=1         Each launch adds "launch KERNEL" to that file, and each clFinish adds "finish".
//
// The call that gets an error is added to that file too. The layer also offers any extension function whose
// name ends in FAKE. It does nothing.

#include "gpus.hpp"

#include <CL/cl_layer.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>
#include <thread>
#include <tuple>
#include <vector>

namespace {

cl_icd_dispatch driver;
cl_icd_dispatch layer;
std::map<std::string, std::string> faults;
std::vector<cl_device_id> knownDevices;
cl_context lastContext = nullptr;
cl_command_queue lastQueue = nullptr;
void (*printCallback)(const char*, std::size_t, std::size_t, void*) = nullptr;

/// The nanoseconds that timeW has given to launches. The recorder asks for timestamps on a thread of its own.
std::map<cl_event, cl_ulong> givenTimes;
std::mutex givenTimesMutex;

void addFaults(const std::string& text) {
    std::istringstream list(text);
    for (std::string fault; std::getline(list, fault, '|');) {
        faults[fault.substr(0, fault.find('='))] = fault.substr(fault.find('=') + 1);
    }
}

bool is(const char* name, std::string_view value) {
    return faults.contains(name) && faults[name] == value;
}

cl_ulong numberOf(const std::string& name) {
    return std::stoull(faults.at(name));
}

/// Counting places and not calls visits each call once, however often a loop goes round.
bool isTheChosenPlace() {
    static std::set<std::array<void*, 24>> places;
    std::array<void*, 24> callers{};
    backtrace(callers.data(), callers.size());
    return places.insert(callers).second && places.size() == numberOf("error");
}

bool locksTheDevice() {
    static const int file =
        creat((std::string(environment("KERNELSCOPE_FAULT_LOG")) + ".lock").c_str(), S_IRWXU);
    return flock(file, LOCK_EX | LOCK_NB) == 0;
}

cl_int errorFor(std::string_view call) {
    if (faults.contains("log") && (call == "clBuildProgram" || call == "clEnqueueNDRangeKernel")) {
        std::ofstream(environment("KERNELSCOPE_FAULT_LOG"), std::ios::app) << getpid() << ' ' << call << '\n';
    }
    if (faults.contains("exclusive") && call == "clCreateContext" && !locksTheDevice()) {
        return CL_DEVICE_NOT_AVAILABLE;
    }
    if (is("stuck", call)) {
        faults.erase("stuck");
        cl_event never = driver.clCreateUserEvent(lastContext, nullptr);
        driver.clEnqueueBarrierWithWaitList(lastQueue, 1, &never, nullptr);
    }
    if (is("lost", call) || is("lost", "now")) {
        faults["lost"] = "now";
        return CL_DEVICE_NOT_AVAILABLE;
    }
    if (faults.contains("error") && isTheChosenPlace()) {
        std::ofstream(environment("KERNELSCOPE_FAULT_LOG"), std::ios::app) << call << '\n';
        return numberOf("error") % 2 == 0 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_RESOURCES;
    }
    return CL_SUCCESS;
}

/// Puts errorFor() in front of one of the layer's calls.
template <auto Member, typename Returned, typename... Arguments>
void guard(const char* call, Returned (*inner)(Arguments...)) {
    static const char* const name = call;
    static const auto next = inner;
    layer.*Member = [](Arguments... arguments) -> Returned {
        const cl_int error = errorFor(name);
        if (error == CL_SUCCESS) {
            return next(arguments...);
        }
        if constexpr (std::is_pointer_v<Returned>) {
            *std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)) = error;
            return nullptr;
        } else {
            return error;
        }
    };
}

cl_int deviceInfo(cl_device_id device, cl_device_info name, std::size_t room, void* value,
                  std::size_t* size) {
    if (std::ranges::count(knownDevices, device) == 0) {
        knownDevices.push_back(device);
    }
    const std::string index = std::to_string(std::ranges::find(knownDevices, device) - knownDevices.begin());
    const Answer answer{room, value, size};
    const std::map<cl_device_info, std::string> numbers{{CL_DEVICE_TYPE, "type" + index},
                                                        {CL_DEVICE_GLOBAL_MEM_SIZE, "memory"},
                                                        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, "buffer"}};
    if (numbers.contains(name) && faults.contains(numbers.at(name))) {
        return answer.with(numberOf(numbers.at(name)));
    }
    if (faults.contains("gpu" + index) && answersOfGpu(faults["gpu" + index]).contains(name)) {
        return answersOfGpu(faults["gpu" + index]).at(name)(answer);
    }
    if (name == CL_DEVICE_NAME && faults.contains("name" + index)) {
        return answer.with(faults["name" + index] + std::string(3, '\0'));
    }
    if (name == CL_DEVICE_VENDOR && faults.contains("nvidia")) {
        return answer.with(std::string("NVIDIA Corporation"));
    }
    if (name == CL_DEVICE_UUID_KHR && faults.contains("nvidia")) {
        return answer.with(
            std::array<cl_uchar, CL_UUID_SIZE_KHR>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
    }
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && faults.contains("width")) {
        return answer.with(std::array<std::size_t, 3>{numberOf("width"), 64, 64});
    }
    return driver.clGetDeviceInfo(device, name, room, value, size);
}

cl_int groupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, std::size_t room,
                 void* value, std::size_t* size) {
    if (name == CL_KERNEL_WORK_GROUP_SIZE && is("gpu0", "radeon")) {
        std::array<std::size_t, 3> required{};
        driver.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                        required.data(), nullptr);
        return Answer{room, value, size}.with(required[0] > 0 ? required[0] * required[1] * required[2]
                                                              : 256);
    }
    return name == CL_KERNEL_WORK_GROUP_SIZE && faults.contains("kernel-group")
               ? Answer{room, value, size}.with(std::size_t{numberOf("kernel-group")})
               : driver.clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
}

/// Carries out timeW and sleepW for a launch that has just been queued. Its `event` may be null.
void paceLaunch(std::size_t groupWidth, const cl_event* event) {
    const std::string width = std::to_string(groupWidth);
    if (faults.contains("time" + width) && event != nullptr) {
        driver.clRetainEvent(*event); // so that no later event gets its address
        const std::scoped_lock lock(givenTimesMutex);
        givenTimes[*event] = numberOf("time" + width);
    }
    if (faults.contains("sleep" + width)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(numberOf("sleep" + width)));
    }
}

void logStep(const std::string& step) {
    std::ofstream(environment("KERNELSCOPE_FAULT_LOG"), std::ios::app) << step << '\n';
}

cl_int finish(cl_command_queue queue) {
    if (faults.contains("steps")) {
        logStep("finish");
    }
    return driver.clFinish(queue);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
              const std::size_t* grid, const std::size_t* group, cl_uint waits, const cl_event* waitList,
              cl_event* event) {
    if (faults.contains("width") && group[0] > numberOf("width")) {
        return CL_INVALID_WORK_ITEM_SIZE;
    }
    if (faults.contains("kernel-group") && group[0] * group[1] * group[2] > numberOf("kernel-group")) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (is("gpu0", "radeon") && grid[0] > UINT32_MAX) {
        return CL_INVALID_GLOBAL_WORK_SIZE;
    }
    if (printCallback != nullptr) {
        constexpr std::string_view text = "through the callback\n";
        printCallback(text.data(), text.size(), 1, nullptr);
    }
    if (faults.contains("steps")) {
        std::array<char, 256> name{};
        driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        logStep(std::string("launch ") + name.data());
    }
    lastQueue = queue;
    const cl_int status =
        driver.clEnqueueNDRangeKernel(queue, kernel, axes, offset, grid, group, waits, waitList, event);
    if (status == CL_SUCCESS && group != nullptr) {
        paceLaunch(group[0], event);
    }
    return status;
}

cl_context createContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                         void (*notify)(const char*, const void*, std::size_t, void*), void* data,
                         cl_int* error) {
    if (is("gpu0", "mali") && properties != nullptr && properties[0] == CL_PRINTF_CALLBACK_ARM) {
        printCallback = std::bit_cast<decltype(printCallback)>(properties[1]);
        properties = nullptr;
    }
    return driver.clCreateContext(properties, count, devices, notify, data, error);
}

cl_int setUserEvent(cl_event event, cl_int status) {
    return is("gate", "stuck") ? CL_SUCCESS : driver.clSetUserEventStatus(event, status);
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                             cl_int* error) {
    if (is("clock", "unprofiled") && properties != 0) {
        *error = CL_INVALID_QUEUE_PROPERTIES;
        return nullptr;
    }
    lastContext = context;
    return driver.clCreateCommandQueue(context, device, properties, error);
}

cl_program createProgram(cl_context context, cl_uint count, const char** texts, const std::size_t* lengths,
                         cl_int* error) {
    constexpr std::string_view mark = "// faults: ";
    const std::string source(texts[0], lengths[0]);
    if (const auto at = source.find(mark); at != std::string::npos) {
        addFaults(source.substr(at + mark.size(), source.find('\n', at) - at - mark.size()));
    }
    return driver.clCreateProgramWithSource(context, count, texts, lengths, error);
}

cl_int timestamp(cl_event event, cl_profiling_info name, std::size_t room, void* value, std::size_t* size) {
    cl_ulong start = 0;
    cl_ulong stamp = 0;
    driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
    if (is("clock", "absent") ||
        driver.clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr) != CL_SUCCESS) {
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    const bool isEnd = name == CL_PROFILING_COMMAND_END;
    if (const std::scoped_lock lock(givenTimesMutex); isEnd && givenTimes.contains(event)) {
        stamp = start + givenTimes.at(event);
    }
    const std::map<std::string, cl_ulong> byKind{{"backwards", isEnd ? start - 1000 : stamp},
                                                 {"zero", 0},
                                                 {"unstarted", isEnd ? stamp : 0},
                                                 {"constant", isEnd ? 3 : 2},
                                                 {"fast", stamp * 1000},
                                                 {"slow", stamp / 2},
                                                 {"instant", isEnd ? start + 100 : stamp},
                                                 {"late", stamp + (1ULL << 62U)}};
    return Answer{room, value, size}.with(faults.contains("clock") ? byKind.at(faults["clock"]) : stamp);
}

cl_int eventInfo(cl_event event, cl_event_info name, std::size_t room, void* value, std::size_t* size) {
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS && faults.contains("failed")
               ? Answer{room, value, size}.with(cl_int{CL_OUT_OF_RESOURCES})
               : driver.clGetEventInfo(event, name, room, value, size);
}

cl_int readBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, std::size_t offset,
                  std::size_t bytes, void* target, cl_uint waits, const cl_event* waitList, cl_event* event) {
    const bool corrupts = faults.contains("corrupt") && bytes > 64;
    const cl_int status = driver.clEnqueueReadBuffer(queue, buffer, corrupts ? CL_TRUE : blocks, offset,
                                                     bytes, target, waits, waitList, event);
    if (corrupts) {
        static_cast<std::byte*>(target)[64] ^= std::byte{1};
    }
    if (corrupts && is("corrupt", "once")) {
        faults.erase("corrupt");
    }
    return status;
}

void guardAllCalls() {
#define GUARD(call) guard<&cl_icd_dispatch::call>(#call, layer.call);
    // clang-format off
    GUARD(clGetPlatformIDs) GUARD(clGetPlatformInfo) GUARD(clGetDeviceIDs) GUARD(clGetDeviceInfo)
    GUARD(clCreateContext) GUARD(clCreateCommandQueue) GUARD(clCreateBuffer) GUARD(clCreateSubBuffer)
    GUARD(clCreateProgramWithSource) GUARD(clBuildProgram) GUARD(clGetProgramInfo) GUARD(clGetProgramBuildInfo)
    GUARD(clCreateKernel) GUARD(clSetKernelArg) GUARD(clGetKernelInfo) GUARD(clGetKernelArgInfo)
    GUARD(clGetKernelWorkGroupInfo) GUARD(clEnqueueNDRangeKernel) GUARD(clEnqueueFillBuffer)
    GUARD(clEnqueueCopyBuffer) GUARD(clEnqueueWriteBuffer) GUARD(clEnqueueReadBuffer) GUARD(clEnqueueMapBuffer)
    GUARD(clEnqueueUnmapMemObject) GUARD(clEnqueueBarrierWithWaitList) GUARD(clCreateUserEvent)
    GUARD(clSetUserEventStatus) GUARD(clWaitForEvents) GUARD(clFinish) GUARD(clGetEventInfo)
    GUARD(clGetEventProfilingInfo)
    // clang-format on
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are in another style
extern "C" cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void* value, std::size_t* size) {
    return name == CL_LAYER_API_VERSION
               ? Answer{room, value, size}.with(cl_layer_api_version{CL_LAYER_API_VERSION_100})
               : CL_INVALID_VALUE;
}

extern "C" cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* ownCount,
                              const cl_icd_dispatch** own) {
    std::memcpy(&driver, target, std::min(sizeof driver, count * sizeof(void*)));
    layer = driver;
    layer.clGetDeviceInfo = deviceInfo;
    layer.clGetKernelWorkGroupInfo = groupInfo;
    layer.clEnqueueNDRangeKernel = launch;
    layer.clFinish = finish;
    layer.clCreateContext = createContext;
    layer.clSetUserEventStatus = setUserEvent;
    layer.clCreateCommandQueue = createQueue;
    layer.clCreateProgramWithSource = createProgram;
    layer.clGetEventProfilingInfo = timestamp;
    layer.clGetEventInfo = eventInfo;
    layer.clEnqueueReadBuffer = readBuffer;
    layer.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
        if (std::string_view(name).ends_with("FAKE")) {
            return reinterpret_cast<void*>(+[](void*, cl_uint) -> cl_int { return CL_SUCCESS; });
        }
        return driver.clGetExtensionFunctionAddressForPlatform(platform, name);
    };
    guardAllCalls();
    addFaults(environment("KERNELSCOPE_FAULTS"));
    *ownCount = sizeof layer / sizeof(void*);
    *own = &layer;
    return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
