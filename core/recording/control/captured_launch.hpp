#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// What the recorder has copied out of a program for one launch.
struct CapturedLaunch {
    struct Memory {
        std::uint64_t objectType = 0; ///< These three are OpenCL's constants.
        std::uint64_t channelOrder = 0;
        std::uint64_t channelType = 0;
        Extent pixels;
        std::string beforePath; ///< Of the file with its bytes.
        std::string afterPath;
    };
    struct Argument {
        ksr::ArgumentKind kind = ksr::ArgumentKind::Unset;
        std::array<std::uint64_t, 3> numbers{};
        std::string bytes;
    };

    std::string kernel;
    std::string device;
    std::string folder; ///< The program's working folder.
    std::string source;
    std::string options;
    std::map<std::string, std::string> headers;
    std::vector<std::uint64_t> grid;
    std::vector<std::uint64_t> group; ///< Empty if the program left it to the driver.
    std::vector<std::uint64_t> offset;
    std::vector<Memory> memory;
    std::vector<Argument> arguments;
};

/// Reads what an order has left in a RecordedRun's folder. Throws Unsupported if the launch cannot become a
/// job.
CapturedLaunch readCapturedLaunch(const std::string& folder, std::size_t order, const std::string& kernel);

} // namespace kernelscope
