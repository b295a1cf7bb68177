#include "cases/catalogue.hpp"
#include "cub_calls.hpp"
#include "peers.hpp"
#include "plan/garbage.hpp"

namespace kernelscope::bench {
namespace {

class CubTrial : public Trial {
public:
    CubTrial(const Problem& problem, std::span<std::byte> eviction)
        : plan_{.buffers = findCase(problem.caseName).outputs(problem)}, eviction_(eviction),
          input_(cuda::allocate(problem.inputBytes())) {
        // Each of at least 2^16 threads adds its share in a plain loop.
        plan_.depth.fixed = (static_cast<double>(problem.size) / 0x1p16) + 64;
        for (const PlannedBuffer& buffer : plan_.buffers) {
            guarded_.push_back(cuda::allocate(guardedBytes(buffer)));
        }
        const auto number = [&](const char* name) {
            return problem.parameters.contains(name) ? std::stod(problem.parameters.at(name)) : 0;
        };
        enqueue_ = cuda::prepare(
            {.algorithm = problem.caseName,
             .type = nameOf(problem.type),
             .input = input_.get(),
             .output = guarded_.front().get() + guardBytes,
             .count = guarded_.back().get() + guardBytes,
             .size = static_cast<int>(problem.size),
             .limit = number("limit"),
             .bins = static_cast<int>(number("bins")),
             .rangeEnd = static_cast<int>(findCase(problem.caseName).inputRange(problem).high)});
        if (!enqueue_) {
            throw Unsupported("not benchmarked");
        }
    }

    [[nodiscard]] const LaunchPlan& plan() const override { return plan_; }

    std::optional<double> load(std::span<const ArrayView> inputs) override {
        const ArrayView input = inputs.front();
        cuda::copy(input_.get(), input.bytes.data(), input.bytes.size());
        return std::nullopt;
    }

    void fillWithGarbage(Garbage garbage) override {
        for (std::size_t index = 0; index < guarded_.size(); ++index) {
            cuda::fill(guarded_[index].get(), garbageByte(garbage, plan_.buffers[index].type),
                       guardedBytes(plan_.buffers[index]));
        }
    }

    void run() override { cuda::time(enqueue_, eviction_.data(), 0); }

    [[nodiscard]] std::span<const std::byte> read(std::size_t buffer, std::uint64_t first,
                                                  std::uint64_t count) override {
        cuda::copy(staging_.data(), guarded_.at(buffer).get() + first, count);
        return std::span(staging_).first(count);
    }

    std::optional<double> time(CacheState cache, std::span<const std::uint64_t> /*copyBackBytes*/) override {
        return cuda::time(enqueue_, eviction_.data(), cache == CacheState::Cold ? eviction_.size() : 0);
    }

private:
    LaunchPlan plan_;
    std::span<std::byte> eviction_;
    cuda::Memory input_;
    std::vector<cuda::Memory> guarded_;
    std::function<void()> enqueue_;
    std::vector<std::byte> staging_ = std::vector<std::byte>(8 * MiB);
};

class CubBackend : public Backend {
public:
    explicit CubBackend(DeviceInfo device) : info_(std::move(device)) {
        cuda::useDevice(info_.name);
        info_.driver = cuda::cubVersion();
        eviction_ = cuda::allocate(evictionBytes(info_));
    }

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] bool usesHostClock() const override { return false; }

    std::unique_ptr<Trial> prepare(const Job& job, Result& /*row*/, RunObserver& /*observer*/) override {
        return std::make_unique<CubTrial>(job.builtIn().problem,
                                          std::span(eviction_.get(), evictionBytes(info_)));
    }

private:
    DeviceInfo info_;
    cuda::Memory eviction_;
};

} // namespace

std::unique_ptr<Backend> cubBackend(const DeviceInfo& device) {
    return std::make_unique<CubBackend>(device);
}

std::vector<double> timeEmptyCudaLaunches(const DeviceInfo& device, std::size_t count) {
    cuda::useDevice(device.name);
    const cuda::Memory eviction = cuda::allocate(evictionBytes(device));
    std::vector<double> samples(count);
    std::ranges::generate(
        samples, [&] { return cuda::time(cuda::enqueueEmptyKernel, eviction.get(), evictionBytes(device)); });
    return samples;
}

} // namespace kernelscope::bench
