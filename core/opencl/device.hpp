#pragma once

#include "model/custom_source.hpp"
#include "model/device_selection.hpp"
#include "opencl/error.hpp"

#include <memory>
#include <string>
#include <vector>

namespace kernelscope {

/// An OpenCL device with its context, its in-order profiling queue and its built programs.
/// Copies are cheap and share all of these, and any thread may use them.
///
///     Device gpu = Device::select("BESTGPU");
///     Device wide = Device::best([](const DeviceInfo& info) { return info.hasDouble; });
class Device {
public:
    /// Every device of every platform. Empty without a driver.
    static std::vector<Device> all();
    /// The same, and adds to `warnings` a line for each platform or device that failed to answer.
    static std::vector<Device> all(std::vector<std::string>& warnings);

    /// The first device that selectDevices() picks. Throws NoDeviceError.
    static Device select(std::string_view selector = "");

    /// Of the devices whose driversInfo() satisfies `predicate`, picks the one with most compute units.
    /// Throws NoDeviceError.
    static Device best(const DevicePredicate& predicate);

    [[nodiscard]] const DeviceInfo& info() const;
    /// Like info(), but with the name and the count of compute units exactly as the driver reports them.
    /// info() corrects those for some vendors, and the installed library promises the driver's values.
    [[nodiscard]] DeviceInfo driversInfo() const;
    [[nodiscard]] const cl::Device& handle() const;
    [[nodiscard]] const cl::Context& context() const;
    [[nodiscard]] const cl::CommandQueue& queue() const;

    /// Compiles OpenCL C, or returns the program built from the same text before. Throws BuildError.
    [[nodiscard]] cl::Program build(const std::string& source, const std::string& options = "",
                                    const IncludeFiles& includes = {}) const;

    bool operator==(const Device&) const = default;

private:
    struct State;

    explicit Device(std::shared_ptr<State> state) : state_(std::move(state)) {}
    /// Creates the context and the queue, unless they exist already.
    [[nodiscard]] const State& opened() const;

    std::shared_ptr<State> state_;
};

std::vector<DeviceInfo> infosOf(const std::vector<Device>& devices);

} // namespace kernelscope
