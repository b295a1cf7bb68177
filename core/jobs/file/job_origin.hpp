#pragma once

#include "model/dispatch.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

/// The launch of a program that a job was captured from, as it was before any edit. It is the job file's
/// table [captured]. Running the job does not need it. `apply` does, to put the job back into that program.
struct JobOrigin {
    /// One argument of the program's launch. A sampler or a null pointer has only a name.
    struct Argument {
        std::string name;              ///< Of the kernel's parameter.
        std::string buffer;            ///< The job's name for the memory object.
        std::uint64_t offsetBytes = 0; ///< Of a sub-buffer.
        std::string bytes;             ///< Of a value, in hexadecimal.
        std::uint64_t localBytes = 0;

        bool operator==(const Argument&) const = default;
    };

    std::string kernel;
    std::string program; ///< The hashes of the OpenCL program's source and options, as in an overrides file.
    /// The hash of each file that the source may include, by its path, or by the name under which
    /// clCompileProgram got it.
    std::map<std::string, std::uint32_t> headerHashes;
    std::string device;
    Extent grid;
    std::optional<Extent> group; ///< Empty if the program left it to the driver.
    std::array<std::uint64_t, 3> offset{};
    std::vector<Argument> arguments;
    /// Quoted for a shell. Anybody may have written the job file, so this is run only if the user agrees.
    std::string command;
    std::string folder; ///< In which the command was started.

    bool operator==(const JobOrigin&) const = default;
};

} // namespace kernelscope
