// Records the recorded program's OpenCL calls that fail. `hooks` is the table of functions through which the
// program calls OpenCL. Each watched entry is replaced by a wrapper that calls the earlier entry, and looks
// at its error code. Throughout, `Function` is a pointer to a member of that table, and so names one entry.

#include "process.hpp"

namespace kernelscope::recorder {
namespace {

cl_icd_dispatch belowWatch; ///< The functions that this file's hooks have replaced.

/// One variable for each watched function, which holds its name for the records. watch() sets it.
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
        std::tuple passedArguments(arguments...);
        cl_int*& errorArgument = std::get<sizeof...(Arguments) - 1>(passedArguments);
        cl_int* programsError = errorArgument;
        errorArgument = &status;
        result = std::apply(belowWatch.*Function, passedArguments);
        giveIfWanted(programsError, status);
    }
    if (status < CL_SUCCESS) {
        // OpenCL's error codes are negative, and a record holds only unsigned numbers.
        const auto negatedCode = static_cast<std::uint64_t>(-std::int64_t{status});
        Process::current().writeCall(/*startNs=*/ksr::clockNs(),
                                     {Kind::Failure, {negatedCode}, nameOfFunction<Function>});
    }
    return result;
}

template <auto Function>
void watch(cl_icd_dispatch& hooks, const char* name) {
    nameOfFunction<Function> = name;
    // The compiler deduces `Result` and `Arguments` from the type of the entry.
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
    WATCH(clEnqueueNativeKernel);
    WATCH(clEnqueueMigrateMemObjects);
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
