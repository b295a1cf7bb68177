// Records the calls that fail.

#include "process.hpp"

namespace kernelscope::recorder {
namespace {

cl_icd_dispatch belowWatch; ///< The functions that this file's hooks have replaced.

template <auto Function>
const char* nameOfFunction = nullptr;

/// Calls the function, and records it if it fails. An OpenCL function either returns its error, or passes it
/// through its last argument.
template <auto Function, typename Result, typename... Arguments>
Result callAndRecordFailure(Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Result result{};
    if constexpr (std::is_same_v<Result, cl_int>) {
        result = (belowWatch.*Function)(arguments...);
        status = result;
    } else {
        // The program may pass null for the error, so the call gets the recorder's own variable in its place.
        std::tuple all(arguments...);
        cl_int*& errorArgument = std::get<sizeof...(Arguments) - 1>(all);
        cl_int* programsError = errorArgument;
        errorArgument = &status;
        result = std::apply(belowWatch.*Function, all);
        giveIfWanted(programsError, status);
    }
    if (status < CL_SUCCESS) {
        Process::current().writeCall(
            ksr::clockNs(),
            {Kind::Failure, {static_cast<std::uint64_t>(-std::int64_t{status})}, nameOfFunction<Function>});
    }
    return result;
}

template <auto Function>
void watch(cl_icd_dispatch& hooks, const char* name) {
    nameOfFunction<Function> = name;
    hooks.*Function = callAndRecordFailure<Function>;
}

} // namespace

// Queries are left out, since programs use their errors to find out what a driver has.
void watchFailures(cl_icd_dispatch& hooks) {
    belowWatch = hooks;
#define WATCH(function) watch<&cl_icd_dispatch::function>(hooks, #function)
    WATCH(clCreateContext);
    WATCH(clCreateContextFromType);
    WATCH(clCreateCommandQueue);
    WATCH(clCreateCommandQueueWithProperties);
    WATCH(clCreateBuffer);
    WATCH(clCreateSubBuffer);
    WATCH(clCreateImage);
    WATCH(clCreateImage2D);
    WATCH(clCreateImage3D);
    WATCH(clCreateSampler);
    WATCH(clCreateProgramWithSource);
    WATCH(clCreateProgramWithBinary);
    WATCH(clCreateProgramWithIL);
    WATCH(clBuildProgram);
    WATCH(clCompileProgram);
    WATCH(clLinkProgram);
    WATCH(clCreateKernel);
    WATCH(clSetKernelArg);
    WATCH(clSetKernelArgSVMPointer);
    WATCH(clEnqueueNDRangeKernel);
    WATCH(clEnqueueTask);
    WATCH(clEnqueueReadBuffer);
    WATCH(clEnqueueWriteBuffer);
    WATCH(clEnqueueCopyBuffer);
    WATCH(clEnqueueReadBufferRect);
    WATCH(clEnqueueWriteBufferRect);
    WATCH(clEnqueueCopyBufferRect);
    WATCH(clEnqueueFillBuffer);
    WATCH(clEnqueueReadImage);
    WATCH(clEnqueueWriteImage);
    WATCH(clEnqueueCopyImage);
    WATCH(clEnqueueFillImage);
    WATCH(clEnqueueCopyImageToBuffer);
    WATCH(clEnqueueCopyBufferToImage);
    WATCH(clEnqueueMapBuffer);
    WATCH(clEnqueueMapImage);
    WATCH(clEnqueueUnmapMemObject);
    WATCH(clEnqueueSVMMemcpy);
    WATCH(clFlush);
    WATCH(clFinish);
    WATCH(clWaitForEvents);
#undef WATCH
}

} // namespace kernelscope::recorder
