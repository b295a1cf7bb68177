// Records builds, and remembers which source and options each kernel comes from. In this file, a program is a
// cl_program, and the application is the process that is being recorded. hookPrograms(), at the end, puts
// this file's functions in the place of OpenCL's. Each calls the real one through the table `driver`.

#include "programs.hpp"

#include "orders.hpp"

#include <cstring>
#include <sstream>

namespace kernelscope::recorder {
namespace {

using Notify = void(CL_CALLBACK*)(cl_program, void*);

/// The programs whose binaries the application has asked for, by the hash of the binary. If it later loads
/// one from its cache, this gives the source. Guarded by the process's lock.
std::map<std::uint32_t, std::shared_ptr<const Program>>& programsOfBinaries() {
    static auto* const programs = new std::map<std::uint32_t, std::shared_ptr<const Program>>;
    return *programs;
}

/// A copy of what the recorder knows about the program. Empty for an unknown handle.
Program programOf(cl_program handle) {
    const auto known = Process::current().find(Process::current().programs, handle);
    if (!known) {
        return {};
    }
    return *known;
}

/// OpenCL takes a null pointer for an empty text.
std::string textOf(const char* text) {
    return text != nullptr ? text : "";
}

/// Stores what is known about the program, in place of any earlier entry for its handle.
void remember(cl_program handle, Program program) {
    if (handle != nullptr) {
        const std::scoped_lock lock(Process::current().mutex);
        Process::current().programs[handle] = std::make_shared<Program>(std::move(program));
    }
}

cl_program createWithSource(cl_context context, cl_uint count, const char** texts, const std::size_t* lengths,
                            cl_int* error) {
    cl_program handle = driver.clCreateProgramWithSource(context, count, texts, lengths, error);
    if (handle == nullptr) {
        return nullptr;
    }
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
        // A text without a length, or with the length 0, ends at its NUL.
        std::size_t longest = PTRDIFF_MAX;
        if (lengths != nullptr && lengths[index] > 0) {
            longest = lengths[index];
        }
        // Even with a length, stop at a NUL, since some programs count the one at the end.
        source.append(texts[index], strnlen(texts[index], longest));
    }
    // Orders ask the recorder to capture or override launches. Without any, the source's hash is enough.
    Program program{.contentHash = ksr::hashOf(source), .hasSource = true};
    if (!orders().empty()) {
        program.units = {{std::move(source)}};
    }
    remember(handle, std::move(program));
    return handle;
}

std::uint32_t hashOfBinary(const void* binary, std::size_t length) {
    return ksr::hashOf({static_cast<const char*>(binary), length});
}

cl_program createWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                            const std::size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                            cl_int* error) {
    cl_program handle =
        driver.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, error);
    if (handle == nullptr) {
        return nullptr;
    }
    Program program{.contentHash = hashOfBinary(binaries[0], lengths[0])};
    // If this process built the binary earlier, its source and options are known.
    if (const auto origin = Process::current().find(programsOfBinaries(), program.contentHash)) {
        program = *origin;
    }
    program.isFromBinary = true;
    remember(handle, program);
    return handle;
}

/// IL is an intermediate language, such as SPIR-V. Like a binary, it gives no source.
cl_program createWithIl(cl_context context, const void* code, std::size_t length, cl_int* error) {
    cl_program handle = driver.clCreateProgramWithIL(context, code, length, error);
    if (handle != nullptr) {
        remember(handle, {.contentHash = hashOfBinary(code, length)});
    }
    return handle;
}

cl_program createWithBuiltInKernels(cl_context context, cl_uint count, const cl_device_id* devices,
                                    const char* names, cl_int* error) {
    cl_program handle = driver.clCreateProgramWithBuiltInKernels(context, count, devices, names, error);
    remember(handle, {.contentHash = ksr::hashOf(textOf(names))});
    return handle;
}

/// When the application asks for a program's binaries, this adds them to programsOfBinaries(). PoCL compiles
/// the kernels only then, so a slow answer is recorded as a build.
cl_int getProgramInfo(cl_program handle, cl_program_info name, std::size_t capacity, void* value,
                      std::size_t* size) {
    const std::uint64_t startNs = ksr::clockNs();
    const cl_int status = driver.clGetProgramInfo(handle, name, capacity, value, size);
    constexpr std::uint64_t shortestCompileNs = 5'000'000;
    const bool isAboutBinaries = name == CL_PROGRAM_BINARIES || name == CL_PROGRAM_BINARY_SIZES;
    if (isAboutBinaries && ksr::clockNs() - startNs > shortestCompileNs) {
        Process::current().writeCall(startNs, {Kind::Build});
    }
    if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr) {
        return status;
    }
    // `value` is an array with a pointer to the binary for each device, or null for one that was not wanted.
    std::vector<std::size_t> lengths(
        ask<cl_uint>(driver.clGetProgramInfo, handle, cl_program_info{CL_PROGRAM_NUM_DEVICES}));
    driver.clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, lengths.size() * sizeof(std::size_t),
                            lengths.data(), nullptr);
    const auto program = std::make_shared<Program>(programOf(handle));
    const std::scoped_lock lock(Process::current().mutex);
    for (std::size_t index = 0; index < lengths.size(); ++index) {
        if (const unsigned char* binary = static_cast<unsigned char**>(value)[index]) {
            programsOfBinaries()[hashOfBinary(binary, lengths[index])] = program;
        }
    }
    return status;
}

/// Writes the Build record for a call that began at `startNs`. `count` is the length of `devices`. Without
/// any, the build is for all of the program's devices.
void recordBuild(std::uint64_t startNs, cl_program handle, const Program& program, cl_uint count,
                 const cl_device_id* devices) {
    std::string targets; // the bytes of the devices' handles
    if (devices == nullptr || count == 0) {
        targets = askBytes(driver.clGetProgramInfo, handle, cl_program_info{CL_PROGRAM_DEVICES});
    } else {
        targets.assign(reinterpret_cast<const char*>(devices),
                       reinterpret_cast<const char*>(devices + count));
    }
    // Builds with the same identity are reported as repeats. Loading a binary is the way to avoid a repeated
    // build, so a program from a binary gets the identity 0, which is never reported.
    std::uint64_t identity = 0;
    if (!program.isFromBinary) {
        // The upper half stands for the source, and the lower half for the devices and the options.
        identity = (std::uint64_t{program.contentHash} << 32U) | ksr::hashOf(targets, program.optionsHash());
    }
    Process::current().writeCall(startNs, {Kind::Build, {identity}});
}

/// Notes what each header that an order names holds now, as the program is built. The application may write
/// the file anew for its next build.
void noteHeaders(Program& program) {
    const Unit& unit = program.units.front();
    for (const Order& order : orders()) {
        for (const auto& [path, hash] : order.headerHashes) {
            if (unit.headers.contains(path)) {
                program.headerHashes[path] = ksr::hashOf(unit.headers.at(path));
            } else if (path.starts_with('/')) {
                program.headerHashes[path] = ksr::hashOf(contentsOf(path));
            }
        }
    }
}

/// Stores the program with its options, calls `build`, which builds or compiles it, and records that call.
template <typename Build>
cl_int buildAndRecord(cl_program handle, Program program, cl_uint count, const cl_device_id* devices,
                      const char* options, const Build& build) {
    // A binary whose source is known already has the options that it was compiled with.
    if (!program.isFromBinary || !program.hasSource) {
        program.options = textOf(options);
        if (!program.units.empty()) {
            program.units.front().options = program.options;
            noteHeaders(program);
        }
    }
    remember(handle, program); // A callback may make kernels before the build returns.
    const std::uint64_t startNs = ksr::clockNs();
    const cl_int status = build();
    recordBuild(startNs, handle, program, count, devices);
    return status;
}

cl_int buildProgram(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                    Notify notify, void* data) {
    return buildAndRecord(handle, programOf(handle), count, devices, options, [&] {
        return driver.clBuildProgram(handle, count, devices, options, notify, data);
    });
}

cl_int compileProgram(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                      cl_uint headerCount, const cl_program* headers, const char** names, Notify notify,
                      void* data) {
    Program program = programOf(handle);
    // The application passes each header as a program of its own, with the name by which it is included. The
    // driver has not checked these arguments yet, so they may be null.
    for (cl_uint index = 0;
         index < headerCount && headers != nullptr && names != nullptr && names[index] != nullptr; ++index) {
        const Program header = programOf(headers[index]);
        if (!program.units.empty() && !header.units.empty()) {
            program.units.front().headers.emplace(names[index], header.units.front().source);
        }
    }
    return buildAndRecord(handle, program, count, devices, options, [&] {
        return driver.clCompileProgram(handle, count, devices, options, headerCount, headers, names, notify,
                                       data);
    });
}

/// The program that results from linking `parts`. The linker's options that start with -cl- are about
/// arithmetic, and mean the same to the compiler, so each unit gets them.
Program linked(const std::vector<Program>& parts, const std::string& linkOptions) {
    std::string mathOptions;
    std::istringstream words(linkOptions);
    for (std::string word; words >> word;) {
        if (word.starts_with("-cl-")) {
            mathOptions += ' ' + word;
        }
    }
    Program whole{.hasSource = !parts.empty()};
    for (const Program& part : parts) {
        // Options that an earlier part has brought are not repeated.
        if (whole.options.find(part.options) == std::string::npos) {
            whole.options += whole.options.empty() ? part.options : ' ' + part.options;
        }
        // Multiplying before each addition makes the hash depend on the order of the parts.
        whole.contentHash = (whole.contentHash * 31) + part.contentHash + part.optionsHash();
        whole.hasSource = whole.hasSource && part.hasSource;
        whole.isFromBinary = whole.isFromBinary || part.isFromBinary;
        whole.headerHashes.insert(part.headerHashes.begin(), part.headerHashes.end());
        for (const Unit& unit : part.units) {
            whole.units.push_back({unit.source, unit.options + mathOptions, unit.headers});
        }
    }
    whole.options += mathOptions;
    return whole;
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint unitCount, const cl_program* units, Notify notify, void* data, cl_int* error) {
    const std::uint64_t startNs = ksr::clockNs();
    cl_program handle =
        driver.clLinkProgram(context, count, devices, options, unitCount, units, notify, data, error);
    if (handle != nullptr) {
        std::vector<Program> parts;
        for (cl_uint index = 0; index < unitCount; ++index) {
            parts.push_back(programOf(units[index]));
        }
        const Program whole = linked(parts, textOf(options));
        remember(handle, whole);
        recordBuild(startNs, handle, whole, count, devices);
    }
    return handle;
}

/// Adds the kernel to the process's table, in place of any earlier one with its handle. A clone starts with
/// the arguments of its `original`. Returns null if the handle is not a kernel.
std::shared_ptr<Kernel> addKernel(cl_kernel handle, const Kernel& original = {}) {
    if (handle == nullptr) {
        return nullptr;
    }
    auto* owner = ask<cl_program>(driver.clGetKernelInfo, handle, cl_kernel_info{CL_KERNEL_PROGRAM});
    if (owner == nullptr) {
        return nullptr;
    }
    Process& process = Process::current();
    auto kernel = std::make_shared<Kernel>();
    kernel->name = askText(driver.clGetKernelInfo, handle, cl_kernel_info{CL_KERNEL_FUNCTION_NAME});
    kernel->program = process.find(process.programs, owner);
    if (!kernel->program) {
        kernel->program = std::make_shared<Program>();
    }
    // Only an order to capture or override a launch needs the arguments.
    if (!orders().empty()) {
        kernel->arguments = original.arguments;
        kernel->followsPointers = original.followsPointers;
        kernel->arguments.resize(
            ask<cl_uint>(driver.clGetKernelInfo, handle, cl_kernel_info{CL_KERNEL_NUM_ARGS}));
    }
    const std::scoped_lock lock(process.mutex);
    process.kernels[handle] = kernel;
    return kernel;
}

cl_kernel createKernel(cl_program program, const char* name, cl_int* error) {
    cl_kernel handle = driver.clCreateKernel(program, name, error);
    addKernel(handle);
    return handle;
}

cl_int createKernels(cl_program program, cl_uint capacity, cl_kernel* handles, cl_uint* count) {
    cl_uint made = 0;
    const cl_int status = driver.clCreateKernelsInProgram(program, capacity, handles, &made);
    if (status == CL_SUCCESS) {
        giveIfWanted(count, made);
        for (cl_uint index = 0; handles != nullptr && index < made; ++index) {
            addKernel(handles[index]);
        }
    }
    return status;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* error) {
    cl_kernel handle = driver.clCloneKernel(original, error);
    if (handle != nullptr) {
        addKernel(handle, *kernelOf(original));
    }
    return handle;
}

} // namespace

std::shared_ptr<Kernel> kernelOf(cl_kernel handle) {
    if (auto kernel = Process::current().find(Process::current().kernels, handle)) {
        return kernel;
    }
    return addKernel(handle);
}

void hookPrograms(cl_icd_dispatch& hooks) {
    hooks.clCreateProgramWithSource = createWithSource;
    hooks.clCreateProgramWithBinary = createWithBinary;
    hooks.clCreateProgramWithIL = createWithIl;
    hooks.clCreateProgramWithBuiltInKernels = createWithBuiltInKernels;
    hooks.clGetProgramInfo = getProgramInfo;
    hooks.clBuildProgram = buildProgram;
    hooks.clCompileProgram = compileProgram;
    hooks.clLinkProgram = linkProgram;
    hooks.clCreateKernel = createKernel;
    hooks.clCreateKernelsInProgram = createKernels;
    hooks.clCloneKernel = cloneKernel;
}

} // namespace kernelscope::recorder
