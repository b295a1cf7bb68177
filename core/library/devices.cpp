// Implements the devices and buffers of the installed header on top of core/opencl.

#include "library/bridge.hpp"
#include "opencl/parallel_for.hpp"

namespace kscope {
namespace {

DeviceInfo publicInfo(const kernelscope::DeviceInfo& info) {
    return {info.name,      info.platform,     info.driver,     info.isGpu,
            info.hasDouble, info.computeUnits, info.memoryBytes};
}

} // namespace

std::vector<Device> Device::all() {
    std::vector<Device> devices;
    for (const kernelscope::Device& inner :
         detail::withPublicErrors([] { return kernelscope::Device::all(); })) {
        devices.push_back(detail::DeviceState::wrap(inner));
    }
    return devices;
}

Device Device::select(const std::string& selector) {
    return detail::DeviceState::wrap(
        detail::withPublicErrors([&] { return kernelscope::Device::select(selector); }));
}

Device Device::best(const std::function<bool(const DeviceInfo&)>& predicate) {
    const auto isWanted = [&](const kernelscope::DeviceInfo& info) { return predicate(publicInfo(info)); };
    return detail::DeviceState::wrap(
        detail::withPublicErrors([&] { return kernelscope::Device::best(isWanted); }));
}

const DeviceInfo& Device::info() const {
    return state_->info;
}

namespace detail {

/// What a public Buffer points to. It makes public the transfers that are protected in UntypedBuffer.
struct Memory : kernelscope::UntypedBuffer {
    using UntypedBuffer::readBytes;
    using UntypedBuffer::UntypedBuffer;
    using UntypedBuffer::writeBytes;
};

Device DeviceState::wrap(const kernelscope::Device& device) {
    // The library promises the driver's own name and count of compute units, which info() may correct.
    return Device(std::make_shared<DeviceState>(DeviceState{device, publicInfo(device.driversInfo())}));
}

MemoryHandle allocate(const Device& device, const std::string& type, std::uint64_t size,
                      std::span<const std::byte> values) {
    return withPublicErrors([&] {
        auto memory = std::make_shared<Memory>(DeviceState::unwrap(device),
                                               kernelscope::parseEnum<kernelscope::ElementType>(type), size);
        memory->writeBytes(values);
        return memory;
    });
}

void read(const Memory& memory, std::span<std::byte> values) {
    withPublicErrors([&] { memory.readBytes(values); });
}

void parallelFor(const Device& device, std::uint64_t count, const std::string& body,
                 const std::vector<MemoryHandle>& buffers) {
    std::vector<kernelscope::UntypedBuffer> inner;
    for (const MemoryHandle& buffer : buffers) {
        inner.push_back(*buffer);
    }
    withPublicErrors([&] { kernelscope::runParallelFor(DeviceState::unwrap(device), count, body, inner); });
}

std::future<void> forEachAsync(const Device& device, const MemoryHandle& memory,
                               const std::string& expression) {
    return kernelscope::forEachAsync(DeviceState::unwrap(device), *memory, expression,
                                     [](const auto& work) { withPublicErrors(work); });
}

} // namespace detail
} // namespace kscope
