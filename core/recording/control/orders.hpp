#pragma once

#include "plan/launch_plan.hpp"
#include "recording/control/overrides.hpp"

// An order tells the recorder to capture a launch, or to override some launches.

namespace kernelscope {

/// Asks the recorder to copy out the `number`th launch that matches, counted from 1.
struct CaptureOrder {
    LaunchFilter launches;
    std::uint64_t number = 1;
};

/// An override with all that the recorder needs for it. It comes from an entry of an overrides file, or from
/// a captured job.
struct OverrideOrder {
    /// What is built in place of the program's source.
    struct Code {
        std::string kernel;
        LinkedUnit main;
        IncludeFiles includes;
        bool addsProgramsOptions = false;
    };
    /// An argument of the new kernel: the program's argument with this index, or else a value of its own.
    struct Argument {
        std::optional<std::size_t> programsIndex;
        std::uint64_t size = 0;
        std::string bytes; ///< Empty for local memory and for a null pointer.
    };

    // The launches that it is for.
    LaunchFilter launches;
    std::map<std::size_t, std::string> argumentValues; ///< The bytes that these arguments must have.

    // What it changes. An empty member changes nothing.
    std::optional<Extent> grid;
    std::uint64_t dimensions = 0; ///< Of `grid`.
    std::optional<Extent> group;
    std::optional<Code> code;
    std::vector<Argument> arguments;

    bool isUnchecked = false;
    /// How the memory of each of the program's arguments is compared with what the original leaves there.
    std::map<std::size_t, std::vector<BufferColumn>> columnsByArgument;
};

/// Reads the entry's source, which is built with the program's own options. `includeFolders` are searched
/// after the source's folder. Throws InputError.
OverrideOrder orderOf(const Override& entry, const std::vector<std::string>& includeFolders = {});

/// Writes the recorder's file of orders into `folder`, and beside it the headers that the overrides need. The
/// orders are numbered from 0, the overrides first.
void writeOrders(const std::string& folder, std::span<const OverrideOrder> overrides,
                 std::span<const CaptureOrder> captures);

} // namespace kernelscope
