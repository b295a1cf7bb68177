#pragma once

// A ComputeDevice in host memory, which needs no driver. Its kernels are C++ functions, and its commands run
// at once. It implements only what a plan without images needs.

#include "backends/compute_device.hpp"

#include <chrono>
#include <cstring>
#include <list>
#include <map>
#include <thread>

namespace kernelscope::test {

class FakeMemory : public DeviceMemory {
public:
    using Storage = std::shared_ptr<std::vector<std::byte>>;

    FakeMemory(ElementType elementType, std::uint64_t count, Storage whole, std::uint64_t byteOffset)
        : DeviceMemory(elementType, count), storage(std::move(whole)), start(storage->data() + byteOffset) {}

    Storage storage;
    std::byte* start;
};

inline std::byte* startOf(const DeviceMemory& memory) {
    return dynamic_cast<const FakeMemory&>(memory).start;
}

class FakePinnedMemory : public PinnedMemory {
public:
    explicit FakePinnedMemory(std::uint64_t size) : storage_(size), bytes_(storage_) {}

    [[nodiscard]] std::span<std::byte> bytes() const override { return bytes_; }

private:
    std::vector<std::byte> storage_;
    std::span<std::byte> bytes_;
};

/// What a kernel is launched with, by the position of the argument.
struct FakeArguments {
    std::map<std::size_t, std::int32_t*> buffers;
    std::map<std::size_t, std::uint64_t> numbers;
};

class FakeDevice : public ComputeDevice, private DeviceCompiler, private UtilityKernels {
public:
    using Body = std::function<void(const FakeArguments&)>;

    std::map<std::string, Body> kernels; ///< Any source builds to these.
    std::chrono::microseconds launchTime{100};
    bool hasWorkingClock = true;
    std::string log; ///< The commands so far, each followed by a space.

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    void open() override {}
    void translateErrors(const std::function<void()>& work) const override { work(); }
    DeviceCompiler& compiler() override { return *this; }
    UtilityKernels& utilityKernels() override { return *this; }

    DeviceBuffer allocate(ElementType type, std::uint64_t size) override {
        auto storage =
            std::make_shared<std::vector<std::byte>>(std::max<std::uint64_t>(size, 1) * byteSize(type));
        return std::make_shared<FakeMemory>(type, size, std::move(storage), 0);
    }
    DeviceBuffer region(const DeviceBuffer& whole, std::uint64_t byteOffset, ElementType type,
                        std::uint64_t size) override {
        return std::make_shared<FakeMemory>(type, size, dynamic_cast<const FakeMemory&>(*whole).storage,
                                            byteOffset);
    }
    std::unique_ptr<DeviceImage> makeImage(const DeviceBuffer& /*pixels*/, std::uint64_t /*byteOffset*/,
                                           ElementType /*type*/, const ImageFormat& /*format*/,
                                           std::span<const std::uint64_t> /*shape*/) override {
        throw lacks("images");
    }
    std::unique_ptr<PinnedMemory> allocatePinned(std::uint64_t bytes) override {
        return std::make_unique<FakePinnedMemory>(bytes);
    }

    DeviceEvent fill(const DeviceMemory& target, std::byte value, std::uint64_t byteOffset,
                     std::uint64_t bytes) override {
        std::fill_n(startOf(target) + byteOffset, bytes, value);
        return record("fill", now());
    }
    DeviceEvent copy(const DeviceMemory& source, std::uint64_t byteOffset, const DeviceMemory& target,
                     std::uint64_t bytes) override {
        std::copy_n(startOf(source) + byteOffset, bytes, startOf(target));
        return record("copy", now());
    }
    DeviceEvent write(const DeviceMemory& target, std::uint64_t byteOffset,
                      std::span<const std::byte> bytes) override {
        std::ranges::copy(bytes, startOf(target) + byteOffset);
        return record("write", now());
    }
    DeviceEvent read(const DeviceMemory& source, std::uint64_t byteOffset,
                     std::span<std::byte> bytes) override {
        std::copy_n(startOf(source) + byteOffset, bytes.size(), bytes.begin());
        return record("read", now());
    }

    void flush() override {}
    void finish() override {}
    void wait(const DeviceEvent& /*event*/) override {}
    void waitForSuccess(std::span<const DeviceEvent> /*events*/) override { log += "wait "; }

    bool canHoldQueue() override { return true; }
    DeviceEvent holdQueue() override { return record("hold", now()); }
    void releaseQueue(const DeviceEvent& /*hold*/) override { log += "release "; }

    std::optional<Timestamps> timestampsOf(const DeviceEvent& event) override {
        if (!hasWorkingClock) {
            return Timestamps{};
        }
        return *static_cast<const Timestamps*>(event.handle());
    }
    std::uint64_t startDelayOf(const DeviceEvent& /*event*/) override { return 0; }

private:
    class FakeKernel : public DeviceKernel {
    public:
        FakeKernel(FakeDevice& device, std::string name) : device_(device), name_(std::move(name)) {}

        void setBuffer(std::size_t index, const DeviceMemory& buffer) override {
            arguments_.buffers[index] = reinterpret_cast<std::int32_t*>(startOf(buffer));
        }
        void setImage(std::size_t /*index*/, const DeviceImage& /*image*/) override { throw lacks("images"); }
        void setSampler(std::size_t /*index*/, const Sampler& /*sampler*/) override {
            throw lacks("samplers");
        }
        void setNull(std::size_t index) override { arguments_.buffers[index] = nullptr; }
        void setValue(std::size_t index, std::span<const std::byte> bytes) override {
            std::memcpy(&arguments_.numbers[index], bytes.data(),
                        std::min(bytes.size(), sizeof(std::uint64_t)));
        }
        void setLocalMemory(std::size_t /*index*/, std::uint64_t /*bytes*/) override {
            throw lacks("local memory");
        }

        /// The launch takes at least `launchTime`, and its timestamps show exactly that.
        [[nodiscard]] DeviceEvent launch(const Extent& /*grid*/, const Extent& /*group*/,
                                         const Extent& /*offset*/, std::uint64_t /*dimensions*/) override {
            const std::uint64_t start = now();
            device_.kernels.at(name_)(arguments_);
            std::this_thread::sleep_for(device_.launchTime);
            return device_.record(name_, start, start + nanosecondsOf(device_.launchTime));
        }

        [[nodiscard]] std::uint64_t maxGroupSize() const override { return device_.info().maxGroupSize; }
        void requireGroupFits(std::uint64_t /*size*/) const override {}
        [[nodiscard]] std::uint64_t localMemoryBytes() const override { return 0; }
        [[nodiscard]] KernelFacts facts() const override { return {name_}; }
        [[nodiscard]] std::string buildLog() const override { return {}; }
        [[nodiscard]] std::string ptx() const override { return {}; }

    private:
        FakeDevice& device_;
        std::string name_;
        FakeArguments arguments_;
    };

    class FakeProgram : public DeviceProgram {
    public:
        explicit FakeProgram(FakeDevice& device) : device_(device) {}

        [[nodiscard]] std::vector<std::string> kernelNames() const override {
            std::vector<std::string> names;
            for (const auto& [name, body] : device_.kernels) {
                names.push_back(name);
            }
            return names;
        }
        [[nodiscard]] std::unique_ptr<DeviceKernel> kernel(const std::string& name) const override {
            return std::make_unique<FakeKernel>(device_, name);
        }

    private:
        FakeDevice& device_;
    };

    static Unsupported lacks(const char* what) { return Unsupported("the fake device has no {}", what); }

    static std::uint64_t nanosecondsOf(std::chrono::nanoseconds time) {
        return static_cast<std::uint64_t>(time.count());
    }
    static std::uint64_t now() { return nanosecondsOf(std::chrono::steady_clock::now().time_since_epoch()); }

    DeviceEvent record(const std::string& command, std::uint64_t start, std::uint64_t end = now()) {
        log += command + ' ';
        return {&stamps_.emplace_back(Timestamps{start, std::max(start, end)}), [](void* /*handle*/) {}};
    }

    std::unique_ptr<DeviceProgram> build(const std::string& /*source*/, const std::string& /*options*/,
                                         const IncludeFiles& /*includes*/) override {
        return std::make_unique<FakeProgram>(*this);
    }
    std::vector<KernelSignature> signatures(const std::string& source, const std::string& options,
                                            const IncludeFiles& includes,
                                            const std::vector<std::string>& /*names*/) override {
        return listKernels(source, options, includes);
    }
    std::vector<KernelSignature> listKernels(const std::string& /*source*/, const std::string& /*options*/,
                                             const IncludeFiles& /*includes*/) override {
        throw lacks("compiler");
    }
    std::string buildAhead(const std::string& /*source*/, const std::string& /*options*/,
                           const IncludeFiles& /*includes*/,
                           const std::vector<std::string>& /*names*/) override {
        throw lacks("compiler");
    }
    [[nodiscard]] std::string lineInfoOption() const override { return {}; }

    /// The timer expects an eviction to take most of the time that the host waits for it.
    DeviceEvent enqueueEviction(const DeviceMemory& /*words*/) override {
        const std::uint64_t start = now();
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        return record("evict", start);
    }
    void enqueueBusyLoop(const DeviceMemory& /*words*/) override { log += "busy "; }
    void fillWithMultiples(const DeviceMemory& /*words*/, std::uint32_t /*factor*/) override {
        throw lacks("probes");
    }
    bool areEqual(const DeviceMemory& /*one*/, const DeviceMemory& /*other*/) override {
        throw lacks("probes");
    }
    bool surelyMatch(const DeviceSlice& /*expected*/, const DeviceSlice& /*actual*/, std::uint64_t /*count*/,
                     Tolerance /*tolerance*/, const DeviceSlice& /*scales*/) override {
        return false;
    }
    std::uint64_t addressOf(const DeviceMemory& buffer) override {
        return reinterpret_cast<std::uintptr_t>(startOf(buffer));
    }
    std::unique_ptr<DeviceKernel> emptyKernel() override { throw lacks("probes"); }

    DeviceInfo info_{.name = "Fake GPU",
                     .isGpu = true,
                     .memoryBytes = 64 * MiB,
                     .maxBufferBytes = 16 * MiB,
                     .localMemoryBytes = 48 * KiB,
                     .maxGroupSize = 1024,
                     .maxGroupExtent = {1024, 1024, 64}};
    std::list<Timestamps> stamps_; ///< What the events point to.
};

} // namespace kernelscope::test
