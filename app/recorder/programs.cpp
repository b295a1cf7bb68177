// Records builds, and remembers which source and options each kernel comes from.

#include "programs.hpp"

#include "orders.hpp"

#include <cstring>
#include <span>
#include <sstream>

namespace kernelscope::recorder {
namespace {

using Notify = void(CL_CALLBACK*)(cl_program, void*);

/// By the hash of a binary that the program has asked for, in case it comes back from a cache. Guarded by the
/// process's lock.
std::map<std::uint32_t, std::shared_ptr<const Program>>& programsOfBinaries() {
    static auto* const programs = new std::map<std::uint32_t, std::shared_ptr<const Program>>;
    return *programs;
}

Program programOf(cl_program handle) {
    const auto known = Process::current().find(Process::current().programs, handle);
    return known ? *known : Program();
}

cl_program remember(cl_program handle, Program program) {
    if (handle != nullptr) {
        const std::scoped_lock lock(Process::current().mutex);
        Process::current().programs[handle] = std::make_shared<Program>(std::move(program));
    }
    return handle;
}

cl_program createWithSource(cl_context context, cl_uint count, const char** texts, const std::size_t* lengths,
                            cl_int* error) {
    cl_program handle = driver.clCreateProgramWithSource(context, count, texts, lengths, error);
    std::string source;
    for (cl_uint index = 0; handle != nullptr && index < count; ++index) {
        // Some programs count the NUL at the end.
        source.append(
            texts[index],
            strnlen(texts[index], lengths != nullptr && lengths[index] > 0 ? lengths[index] : PTRDIFF_MAX));
    }
    return remember(
        handle,
        {.contentHash = ksr::hashOf(source), .hasSource = true, .source = orders().empty() ? "" : source});
}

std::uint32_t hashOfBinary(const void* binary, std::size_t length) {
    return ksr::hashOf({static_cast<const char*>(binary), length});
}

cl_program createWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                            const std::size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                            cl_int* error) {
    cl_program handle =
        driver.clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, error);
    const std::uint32_t hash = handle != nullptr ? hashOfBinary(binaries[0], lengths[0]) : 0;
    const auto origin = Process::current().find(programsOfBinaries(), hash);
    Program program = origin ? *origin : Program{hash};
    program.isFromBinary = true;
    return remember(handle, program);
}

cl_program createWithIl(cl_context context, const void* code, std::size_t length, cl_int* error) {
    cl_program handle = driver.clCreateProgramWithIL(context, code, length, error);
    return remember(handle, {handle != nullptr ? hashOfBinary(code, length) : 0});
}

cl_int getProgramInfo(cl_program handle, cl_program_info name, std::size_t room, void* value,
                      std::size_t* size) {
    const cl_int status = driver.clGetProgramInfo(handle, name, room, value, size);
    if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr) {
        return status;
    }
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

void recordBuild(std::uint64_t startNs, cl_program handle, const Program& program,
                 std::span<const cl_device_id> devices) {
    const std::string targets =
        devices.empty() ? askBytes(driver.clGetProgramInfo, handle, cl_program_info{CL_PROGRAM_DEVICES})
                        : std::string(reinterpret_cast<const char*>(devices.data()), devices.size_bytes());
    // Loading a binary is the cure for building again, so it is never counted as a repeat.
    const std::uint64_t identity =
        (std::uint64_t{program.contentHash} << 32U) | ksr::hashOf(targets, program.optionsHash());
    Process::current().writeCall(startNs, {Kind::Build, {program.isFromBinary ? 0 : identity}});
}

template <typename Build>
cl_int buildAndRecord(cl_program handle, Program program, cl_uint count, const cl_device_id* devices,
                      const char* options, const Build& build) {
    if (!program.isFromBinary || !program.hasSource) {
        program.options = options != nullptr ? options : "";
    }
    remember(handle, program); // A callback may make kernels before the build returns.
    const std::uint64_t startNs = ksr::clockNs();
    const cl_int status = build();
    recordBuild(startNs, handle, program, {devices, devices != nullptr ? count : 0});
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
    for (cl_uint index = 0;
         index < headerCount && headers != nullptr && names != nullptr && names[index] != nullptr; ++index) {
        program.headers.emplace(names[index], programOf(headers[index]).source);
    }
    return buildAndRecord(handle, program, count, devices, options, [&] {
        return driver.clCompileProgram(handle, count, devices, options, headerCount, headers, names, notify,
                                       data);
    });
}

/// Moves the defines from a unit's options into its text, so that they end with it. Returns the other
/// options.
std::string moveDefinesIntoSource(Program& unit) {
    std::string others;
    std::istringstream words(unit.options);
    for (std::string word; words >> word;) {
        if (!word.starts_with("-D")) {
            others += word + ' ';
        } else if (word.erase(0, 2); !word.empty() || words >> word) {
            const std::string name = word.substr(0, word.find('='));
            unit.source.insert(0, "#define " + name + ' ' +
                                      (name == word ? "1" : word.substr(name.size() + 1)) + '\n');
            unit.source += "\n#undef " + name;
        }
    }
    return others;
}

/// Makes one program that compiles as the units do together.
Program joined(std::vector<Program> units) {
    const bool haveSameOptions = std::ranges::all_of(
        units, [&](const Program& unit) { return unit.options == units.front().options; });
    Program whole{.hasSource = !units.empty()};
    for (Program& unit : units) {
        const std::string options = haveSameOptions ? unit.options : moveDefinesIntoSource(unit);
        whole.options += whole.options.find(options) == std::string::npos ? options : "";
        whole.contentHash = (whole.contentHash * 31) + unit.contentHash + unit.optionsHash();
        whole.hasSource = whole.hasSource && unit.hasSource;
        whole.source += unit.source + '\n';
        for (const auto& [name, text] : unit.headers) {
            whole.headers.emplace(name, (units.size() > 1 ? "#pragma once\n" : "") + text);
        }
    }
    return whole;
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint unitCount, const cl_program* units, Notify notify, void* data, cl_int* error) {
    const std::uint64_t startNs = ksr::clockNs();
    cl_program handle =
        driver.clLinkProgram(context, count, devices, options, unitCount, units, notify, data, error);
    if (handle != nullptr) {
        std::vector<Program> parts;
        std::transform(units, units + unitCount, std::back_inserter(parts), programOf);
        Program whole = joined(parts);
        // The options for arithmetic mean the same in a build.
        std::istringstream words(options != nullptr ? options : "");
        for (std::string word; words >> word;) {
            whole.options += word.starts_with("-cl-") ? ' ' + word : "";
        }
        recordBuild(startNs, remember(handle, whole), whole, {devices, devices != nullptr ? count : 0});
    }
    return handle;
}

std::shared_ptr<Kernel> addKernel(cl_kernel handle, std::vector<Argument> arguments = {}) {
    cl_program owner =
        handle != nullptr ? ask<cl_program>(driver.clGetKernelInfo, handle, cl_kernel_info{CL_KERNEL_PROGRAM})
                          : nullptr;
    if (owner == nullptr) {
        return nullptr;
    }
    Process& process = Process::current();
    const auto program = process.find(process.programs, owner);
    arguments.resize(orders().empty()
                         ? 0
                         : ask<cl_uint>(driver.clGetKernelInfo, handle, cl_kernel_info{CL_KERNEL_NUM_ARGS}));
    auto kernel = std::make_shared<Kernel>(
        Kernel{askText(driver.clGetKernelInfo, handle, cl_kernel_info{CL_KERNEL_FUNCTION_NAME}),
               program ? program : std::make_shared<Program>(), std::move(arguments)});
    const std::scoped_lock lock(process.mutex);
    return process.kernels[handle] = kernel;
}

cl_kernel createKernel(cl_program program, const char* name, cl_int* error) {
    cl_kernel handle = driver.clCreateKernel(program, name, error);
    addKernel(handle);
    return handle;
}

cl_int createKernels(cl_program program, cl_uint room, cl_kernel* handles, cl_uint* count) {
    cl_uint made = 0;
    const cl_int status = driver.clCreateKernelsInProgram(program, room, handles, &made);
    if (status == CL_SUCCESS) {
        giveIfWanted(count, made);
        std::for_each_n(handles, handles != nullptr ? made : 0, [](cl_kernel handle) { addKernel(handle); });
    }
    return status;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* error) {
    cl_kernel handle = driver.clCloneKernel(original, error);
    if (handle != nullptr) {
        addKernel(handle, kernelOf(original)->arguments);
    }
    return handle;
}

} // namespace

std::shared_ptr<Kernel> kernelOf(cl_kernel handle) {
    auto kernel = Process::current().find(Process::current().kernels, handle);
    return kernel ? kernel : addKernel(handle);
}

void hookPrograms(cl_icd_dispatch& hooks) {
    hooks.clCreateProgramWithSource = createWithSource;
    hooks.clCreateProgramWithBinary = createWithBinary;
    hooks.clCreateProgramWithIL = createWithIl;
    hooks.clGetProgramInfo = getProgramInfo;
    hooks.clBuildProgram = buildProgram;
    hooks.clCompileProgram = compileProgram;
    hooks.clLinkProgram = linkProgram;
    hooks.clCreateKernel = createKernel;
    hooks.clCreateKernelsInProgram = createKernels;
    hooks.clCloneKernel = cloneKernel;
}

} // namespace kernelscope::recorder
