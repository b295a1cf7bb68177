#include "recording/distinct_kernels.hpp"

#include <fmt/format.h>

namespace kernelscope {

std::vector<std::string> deviceNamesOf(const Recording& recording) {
    std::map<std::string, std::set<std::uint64_t>> positionsByName;
    for (const Recording::Queue& queue : recording.queues) {
        positionsByName[queue.device].insert(queue.devicePosition);
    }
    std::vector<std::string> names;
    for (const Recording::Queue& queue : recording.queues) {
        names.push_back(queue.device);
        const std::set<std::uint64_t>& positions = positionsByName[queue.device];
        if (positions.size() > 1) {
            names.back() += fmt::format(
                " #{}", 1 + std::distance(positions.begin(), positions.find(queue.devicePosition)));
        }
    }
    return names;
}

bool hasSeveralDevices(const std::vector<std::string>& deviceNames) {
    return std::ranges::adjacent_find(deviceNames, std::not_equal_to()) != deviceNames.end();
}

DistinctKernels::DistinctKernels(const Recording& recording) : indexByKernel(recording.kernels.size()) {
    const std::vector<std::string> devices = deviceNamesOf(recording);
    std::map<std::tuple<std::string, std::string, std::string>, std::size_t>
        indices;                                                              // by name, device and program
    std::map<std::string, std::map<std::string, std::size_t>> programNumbers; // by name and program, from 1
    for (std::size_t index = 0; index < recording.kernels.size(); ++index) {
        const Recording::Kernel& kernel = recording.kernels[index];
        if (!kernel.queue) {
            continue; // The driver has refused all its launches.
        }
        // One of the two hashes is 0.
        const DistinctKernel distinct{kernel.name, devices[*kernel.queue],
                                      programMark(kernel.sourceHash | kernel.binaryHash, kernel.optionsHash)};
        const auto [entry, isNew] =
            indices.try_emplace({distinct.name, distinct.device, distinct.program}, all.size());
        if (isNew) {
            all.push_back(distinct);
            programNumbers[distinct.name].try_emplace(distinct.program,
                                                      programNumbers[distinct.name].size() + 1);
        }
        indexByKernel[index] = entry->second;
    }
    const bool namesDevices = hasSeveralDevices(devices);
    for (DistinctKernel& kernel : all) {
        kernel.title = kernel.name;
        if (const auto& numbers = programNumbers[kernel.name]; numbers.size() > 1) {
            kernel.title += fmt::format(" #{}", numbers.at(kernel.program));
        }
        if (namesDevices) {
            kernel.title += " on " + kernel.device;
        }
    }
}

std::string programMark(std::uint32_t sourceHash, std::uint32_t optionsHash) {
    return fmt::format("{:08x}-{:08x}", sourceHash, optionsHash);
}

} // namespace kernelscope
