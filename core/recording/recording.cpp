#include "recording/recording.hpp"

#include "base/text.hpp"
#include "model/route.hpp"

namespace kernelscope {
namespace {

/// The name of one of OpenCL's common errors. Its codes are negative, and a recording holds them negated.
std::string nameOfError(std::uint64_t negatedCode) {
    static const std::map<std::uint64_t, const char*> names{{1, "DEVICE_NOT_FOUND"},
                                                            {2, "DEVICE_NOT_AVAILABLE"},
                                                            {4, "MEM_OBJECT_ALLOCATION_FAILURE"},
                                                            {5, "OUT_OF_RESOURCES"},
                                                            {6, "OUT_OF_HOST_MEMORY"},
                                                            {10, "IMAGE_FORMAT_NOT_SUPPORTED"},
                                                            {11, "BUILD_PROGRAM_FAILURE"},
                                                            {13, "MISALIGNED_SUB_BUFFER_OFFSET"},
                                                            {14, "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"},
                                                            {15, "COMPILE_PROGRAM_FAILURE"},
                                                            {17, "LINK_PROGRAM_FAILURE"},
                                                            {30, "INVALID_VALUE"},
                                                            {33, "INVALID_DEVICE"},
                                                            {34, "INVALID_CONTEXT"},
                                                            {35, "INVALID_QUEUE_PROPERTIES"},
                                                            {36, "INVALID_COMMAND_QUEUE"},
                                                            {37, "INVALID_HOST_PTR"},
                                                            {38, "INVALID_MEM_OBJECT"},
                                                            {40, "INVALID_IMAGE_SIZE"},
                                                            {42, "INVALID_BINARY"},
                                                            {43, "INVALID_BUILD_OPTIONS"},
                                                            {44, "INVALID_PROGRAM"},
                                                            {45, "INVALID_PROGRAM_EXECUTABLE"},
                                                            {46, "INVALID_KERNEL_NAME"},
                                                            {48, "INVALID_KERNEL"},
                                                            {49, "INVALID_ARG_INDEX"},
                                                            {50, "INVALID_ARG_VALUE"},
                                                            {51, "INVALID_ARG_SIZE"},
                                                            {52, "INVALID_KERNEL_ARGS"},
                                                            {53, "INVALID_WORK_DIMENSION"},
                                                            {54, "INVALID_WORK_GROUP_SIZE"},
                                                            {55, "INVALID_WORK_ITEM_SIZE"},
                                                            {57, "INVALID_EVENT_WAIT_LIST"},
                                                            {58, "INVALID_EVENT"},
                                                            {59, "INVALID_OPERATION"},
                                                            {61, "INVALID_BUFFER_SIZE"},
                                                            {63, "INVALID_GLOBAL_WORK_SIZE"}};
    if (negatedCode == 0) {
        return "no start time, so it was aborted";
    }
    if (!names.contains(negatedCode)) {
        return fmt::format("error -{}", negatedCode);
    }
    return fmt::format("CL_{}", names.at(negatedCode));
}

} // namespace

std::string wordFor(ksr::Kind kind) {
    // These are in the order of ksr::Kind, from Launch to Failure.
    constexpr std::array words{"launch", "upload",     "download", "copy", "fill",   "map",
                               "unmap",  "allocation", "build",    "wait", "failure"};
    return words.at(static_cast<std::size_t>(kind) - static_cast<std::size_t>(ksr::Kind::Launch));
}

std::string Recording::Shape::describe() const {
    if (!group) {
        return fmt::format("grid {}, the driver's group", formatExtent(grid));
    }
    return fmt::format("grid {}, group {}", formatExtent(grid), formatExtent(group));
}

std::string Recording::titleOf(const Activity& activity) const {
    if (activity.kind == ksr::Kind::Failure) {
        return functions[activity.subject];
    }
    if (activity.kind == ksr::Kind::Launch) {
        return kernelOf(activity).name;
    }
    return wordFor(activity.kind);
}

std::string Recording::detailOf(const Activity& activity) const {
    if (activity.kind == ksr::Kind::Launch) {
        return shapes[activity.subject].describe();
    }
    if (activity.kind == ksr::Kind::Failure) {
        return nameOfError(activity.amount);
    }
    // A build's `amount` is a hash, and not a number of bytes.
    if (activity.kind == ksr::Kind::Build || activity.amount == 0) {
        return "";
    }
    return formatBytes(activity.amount);
}

std::map<std::string, std::uint64_t> Recording::failureCounts() const {
    std::map<std::string, std::uint64_t> counts;
    for (const Activity& activity : activities) {
        if (activity.kind == ksr::Kind::Failure) {
            ++counts[titleOf(activity) + " gave " + detailOf(activity)];
        }
    }
    return counts;
}

std::string Recording::commandLine() const {
    return shellWords(command);
}

} // namespace kernelscope
