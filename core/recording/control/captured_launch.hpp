#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// What the recorder has copied out of a program for one launch.
struct CapturedLaunch {
    struct Memory {
        // These three are OpenCL's constants, such as CL_MEM_OBJECT_IMAGE2D, CL_RGBA and CL_FLOAT.
        std::uint64_t objectType = 0;
        std::uint64_t channelOrder = 0;
        std::uint64_t channelType = 0;
        Extent pixels;
        // The files with its bytes before and after the launch.
        std::string beforePath;
        std::string afterPath;
    };
    struct Argument {
        ksr::ArgumentKind kind = ksr::ArgumentKind::Unset;
        /// For a memory object, its index in `memory` and its offset in bytes. For local memory, its size.
        /// For a sampler, its addressing mode, its filter and whether its coordinates are normalised.
        std::array<std::uint64_t, 3> numbers{};
        std::string bytes;
    };

    /// A source that was compiled by itself. A linked program has several.
    struct Unit {
        std::string source;
        std::string options;
        std::map<std::string, std::string> headers; ///< Those that clCompileProgram got, by name.
    };

    std::string kernel;
    std::string device;
    std::string folder;  ///< The program's working folder.
    std::string program; ///< The hashes of its source and options, as in an overrides file.
    std::vector<Unit> units;
    std::vector<std::uint64_t> grid;
    std::vector<std::uint64_t> group; ///< Empty if the program left it to the driver.
    std::vector<std::uint64_t> offset;
    std::vector<Memory> memory;
    std::vector<Argument> arguments;
};

/// Reads the launch that the recorder has copied into a RecordedRun's folder. `order` numbers the run's
/// instructions to the recorder from 0: first its overrides, then its captures. Throws Unsupported if the
/// launch cannot become a job.
CapturedLaunch readCapturedLaunch(const std::string& folder, std::size_t order, const std::string& kernel);

} // namespace kernelscope
