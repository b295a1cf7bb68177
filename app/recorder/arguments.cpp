// Remembers the arguments that the program sets on its kernels. Only captures and overrides need them, so
// these hooks are installed only if there are orders, which are KernelScope's requests to capture or override
// launches. The file also watches user events and callbacks (see tryToDrain()).
//
// A hook is a function that the recorded program reaches in place of an OpenCL function. It passes the call
// on through `driver`, the table of the real functions.

#include "arguments.hpp"

#include "programs.hpp"

#include <thread>

namespace kernelscope::recorder {
namespace {

using ksr::ArgumentKind;

/// A memory object or a sampler, with the number of references that the program holds to it.
struct LiveObject {
    ArgumentKind kind;
    std::int64_t references = 1;
};

/// The memory objects and samplers that the program holds, by handle. OpenCL passes all arguments as bytes,
/// so only this table tells a handle from a number of the same size. It is guarded by the process's lock.
std::unordered_map<const void*, LiveObject>& liveObjects() {
    static auto* const objects = new std::unordered_map<const void*, LiveObject>;
    return *objects;
}

/// The functions that this file's hooks have replaced. Some are the recorder's own hooks, which record
/// allocations. A call through `driver` would skip those.
cl_icd_dispatch belowArgumentHooks;
std::atomic<int> openUserEvents;
thread_local int openCallbacks = 0;
std::atomic<int> openCallbacksOfAllThreads;

/// Calls a function that creates a memory object or a sampler, and adds the result to liveObjects().
template <auto Function, ArgumentKind Made, typename Handle, typename... Arguments>
Handle createObject(Arguments... arguments) {
    Handle handle = (belowArgumentHooks.*Function)(arguments...);
    if (handle != nullptr) {
        const std::scoped_lock lock(Process::current().mutex);
        liveObjects()[handle] = {Made};
    }
    return handle;
}

/// Calls a function that retains or releases an object, and takes the object out of liveObjects() with its
/// last reference. `Change` is 1 for a function that retains, and -1 for one that releases.
template <auto Function, int Change, typename Handle>
cl_int countReference(Handle handle) {
    {
        const std::scoped_lock lock(Process::current().mutex);
        if (const auto entry = liveObjects().find(handle); entry != liveObjects().end()) {
            entry->second.references += Change;
            if (entry->second.references == 0) {
                liveObjects().erase(entry);
            }
        } else if (std::is_same_v<Handle, cl_mem> && Change > 0) {
            // The program can get a buffer back from its sub-buffer, after it has released it.
            liveObjects()[handle] = {ArgumentKind::Memory};
        }
    }
    return (driver.*Function)(handle);
}

/// Stores the argument in the recorder's Kernel. A value that is the handle of a live object takes that
/// object's kind.
void storeArgument(cl_kernel handle, cl_uint index, Argument argument) {
    const std::shared_ptr<Kernel> kernel = kernelOf(handle);
    const std::scoped_lock lock(Process::current().mutex);
    if (argument.kind == ArgumentKind::Value && argument.size == sizeof(void*)) {
        const auto object = liveObjects().find(handleIn<const void*>(argument));
        if (object != liveObjects().end()) {
            argument.kind = object->second.kind;
        } else if (Process::current().queues.contains(handleIn<cl_command_queue>(argument))) {
            argument.kind = ArgumentKind::Queue;
        }
    }
    if (kernel && index < kernel->arguments.size()) {
        kernel->arguments[index] = std::move(argument);
    }
}

cl_int setArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    const cl_int status = driver.clSetKernelArg(kernel, index, size, value);
    if (status != CL_SUCCESS) {
        return status;
    }
    if (value == nullptr) {
        // Local memory, or a null pointer.
        storeArgument(kernel, index, {ArgumentKind::Empty, size});
    } else {
        storeArgument(kernel, index, {ArgumentKind::Value, size, {static_cast<const char*>(value), size}});
    }
    return status;
}

/// "Shared" means a pointer into OpenCL's shared virtual memory (SVM).
cl_int setSharedPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
    const cl_int status = driver.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS) {
        storeArgument(kernel, index,
                      {ArgumentKind::Shared,
                       sizeof pointer,
                       {reinterpret_cast<const char*>(&pointer), sizeof pointer}});
    }
    return status;
}

cl_int setExecutionInfo(cl_kernel handle, cl_kernel_exec_info name, std::size_t size, const void* value) {
    const cl_int status = driver.clSetKernelExecInfo(handle, name, size, value);
    if (status != CL_SUCCESS) {
        return status;
    }
    // Each of these is a list of pointers or a cl_bool, so bytes that are all zero allow nothing.
    constexpr std::array<cl_kernel_exec_info, 6> aboutPointers{
        CL_KERNEL_EXEC_INFO_SVM_PTRS,
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
        CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    const std::string_view bytes(static_cast<const char*>(value), size);
    if (std::ranges::count(aboutPointers, name) > 0 &&
        bytes.find_first_not_of('\0') != std::string_view::npos) {
        kernelOf(handle)->followsPointers = true;
    }
    return status;
}

/// Wraps the program's callback in one that notes that its thread is inside it.
cl_int setEventCallback(cl_event event, cl_int stage, void(CL_CALLBACK* function)(cl_event, cl_int, void*),
                        void* data) {
    struct Callback {
        decltype(function) programsFunction;
        void* programsData;
    };
    if (function == nullptr) {
        return driver.clSetEventCallback(event, stage, function, data);
    }
    const auto wrapper = [](cl_event subject, cl_int status, void* stored) {
        const std::unique_ptr<Callback> callback(static_cast<Callback*>(stored));
        ++openCallbacks;
        ++openCallbacksOfAllThreads;
        callback->programsFunction(subject, status, callback->programsData);
        --openCallbacksOfAllThreads;
        --openCallbacks;
    };
    auto* callback = new Callback{function, data};
    const cl_int status = driver.clSetEventCallback(event, stage, wrapper, callback);
    if (status != CL_SUCCESS) {
        delete callback;
    }
    return status;
}

cl_event createUserEvent(cl_context context, cl_int* error) {
    cl_event event = driver.clCreateUserEvent(context, error);
    if (event != nullptr) {
        ++openUserEvents;
    }
    return event;
}

cl_int setUserEventStatus(cl_event event, cl_int outcome) {
    const cl_int status = driver.clSetUserEventStatus(event, outcome);
    if (status == CL_SUCCESS) {
        --openUserEvents;
    }
    return status;
}

} // namespace

bool hasOpenUserEvents() {
    return openUserEvents > 0;
}

bool isInEventCallback() {
    return openCallbacks > 0;
}

bool tryToDrain(cl_command_queue queue) {
    using namespace std::chrono_literals;
    if (isInEventCallback()) {
        return false;
    }
    cl_event marker = nullptr;
    if (driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker) != CL_SUCCESS) {
        return false;
    }
    driver.clFlush(queue);
    bool isDrained = false;
    auto latestCalm = std::chrono::steady_clock::now(); // when no callback was running
    while (!isDrained && !hasOpenUserEvents() && std::chrono::steady_clock::now() - latestCalm < 1s) {
        const auto status =
            ask<cl_int>(driver.clGetEventInfo, marker, cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
        if (openCallbacksOfAllThreads == 0) {
            latestCalm = std::chrono::steady_clock::now();
            isDrained = status <= CL_COMPLETE;
        }
        if (!isDrained) {
            std::this_thread::sleep_for(50us);
        }
    }
    driver.clReleaseEvent(marker);
    return isDrained;
}

void noteForeignObject(const void* handle) {
    const std::scoped_lock lock(Process::current().mutex);
    liveObjects()[handle] = {ArgumentKind::Foreign};
}

void noteForeignArgument(cl_kernel kernel, cl_uint index) {
    storeArgument(kernel, index, {ArgumentKind::Foreign});
}

void hookArguments(cl_icd_dispatch& hooks) {
    using Calls = cl_icd_dispatch;
    using enum ArgumentKind;
    belowArgumentHooks = hooks;
    hooks.clCreateBuffer = createObject<&Calls::clCreateBuffer, Memory>;
    hooks.clCreateBufferWithProperties = createObject<&Calls::clCreateBufferWithProperties, Memory>;
    hooks.clCreateSubBuffer = createObject<&Calls::clCreateSubBuffer, Memory>;
    hooks.clCreateImage = createObject<&Calls::clCreateImage, Memory>;
    hooks.clCreateImage2D = createObject<&Calls::clCreateImage2D, Memory>;
    hooks.clCreateImage3D = createObject<&Calls::clCreateImage3D, Memory>;
    hooks.clCreateImageWithProperties = createObject<&Calls::clCreateImageWithProperties, Memory>;
    hooks.clCreateFromGLBuffer = createObject<&Calls::clCreateFromGLBuffer, Memory>;
    hooks.clCreateFromGLTexture = createObject<&Calls::clCreateFromGLTexture, Memory>;
    hooks.clCreateFromGLTexture2D = createObject<&Calls::clCreateFromGLTexture2D, Memory>;
    hooks.clCreateFromGLTexture3D = createObject<&Calls::clCreateFromGLTexture3D, Memory>;
    hooks.clCreateFromGLRenderbuffer = createObject<&Calls::clCreateFromGLRenderbuffer, Memory>;
    hooks.clCreateFromEGLImageKHR = createObject<&Calls::clCreateFromEGLImageKHR, Memory>;
    hooks.clCreatePipe = createObject<&Calls::clCreatePipe, Pipe>;
    hooks.clCreateSampler = createObject<&Calls::clCreateSampler, Sampler>;
    hooks.clCreateSamplerWithProperties = createObject<&Calls::clCreateSamplerWithProperties, Sampler>;
    hooks.clRetainMemObject = countReference<&Calls::clRetainMemObject, 1>;
    hooks.clReleaseMemObject = countReference<&Calls::clReleaseMemObject, -1>;
    hooks.clRetainSampler = countReference<&Calls::clRetainSampler, 1>;
    hooks.clReleaseSampler = countReference<&Calls::clReleaseSampler, -1>;
    hooks.clSetKernelArg = setArgument;
    hooks.clSetKernelArgSVMPointer = setSharedPointer;
    hooks.clSetKernelExecInfo = setExecutionInfo;
    hooks.clSetEventCallback = setEventCallback;
    hooks.clCreateUserEvent = createUserEvent;
    hooks.clSetUserEventStatus = setUserEventStatus;
}

} // namespace kernelscope::recorder
