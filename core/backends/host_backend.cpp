#include "backends/host_backend.hpp"

#include "base/system.hpp"
#include "cases/catalogue.hpp"
#include "cases/host_parallel.hpp"
#include "measure/stopwatch.hpp"
#include "parallel/parallel.hpp"
#include "plan/garbage.hpp"

#include <numeric>

namespace kernelscope {
namespace {

/// The memory that a problem needs. It counts the input and the first output, since any other output is
/// small.
std::uint64_t bytesOnHost(const Problem& problem) {
    return problem.inputBytes() + caseOf(problem).outputs(problem).front().bytes();
}

/// A case's C++ baseline, with its guarded outputs in host memory. It launches no kernels, so its plan only
/// describes those outputs, for validation.
class HostTrial : public Trial {
public:
    HostTrial(const Problem& problem, std::span<std::uint32_t> evictionBuffer)
        : solver_(caseOf(problem).hostSolver(problem)), evictionBuffer_(evictionBuffer) {
        plan_.buffers = caseOf(problem).outputs(problem);
        plan_.depth = solver_.depth; // how often a float sum is rounded, which sets the error allowed
    }

    [[nodiscard]] const LaunchPlan& plan() const override { return plan_; }

    // It returns the time of the upload, which is empty since the host uploads nothing.
    std::optional<double> load(std::span<const ArrayView> inputs) override {
        input_ = inputs.front();
        for (const PlannedBuffer& planned : plan_.buffers) {
            guarded_.emplace_back(ElementType::U8, guardedBytes(planned));
            outputs_.push_back(guarded_.back().bytes().subspan(guardBytes, planned.bytes()));
        }
        return std::nullopt;
    }

    void fillWithGarbage(Garbage garbage) override {
        for (std::size_t index = 0; index < guarded_.size(); ++index) {
            std::ranges::fill(guarded_[index].bytes(), garbageByte(garbage, plan_.buffers[index].type));
        }
        restoreInput();
    }

    void run() override {
        if (isInPlace()) {
            solver_.solve(ArrayView{input_.type, outputs_.front()}, outputs_);
        } else {
            solver_.solve(input_, outputs_);
        }
    }

    // `first` and `count` are in bytes, and `first` counts from the start of the leading guard.
    [[nodiscard]] std::span<const std::byte> read(std::size_t buffer, std::uint64_t first,
                                                  std::uint64_t count) override {
        return guarded_.at(buffer).bytes().subspan(first, count);
    }

    // The answer is in host memory already, so there is nothing to copy back.
    std::optional<double> time(CacheState cache, std::span<const std::uint64_t> /*copyBackBytes*/) override {
        restoreInput();
        if (cache == CacheState::Cold) {
            // Writing the whole eviction buffer, on all cores, pushes the job's data out of the caches.
            constexpr std::uint64_t wordsPerBlock = 16384;
            forEachBlock(evictionBuffer_.size(), wordsPerBlock,
                         [this](std::uint64_t, std::uint64_t first, std::uint64_t count) {
                             const auto part = evictionBuffer_.subspan(first, count);
                             std::iota(part.begin(), part.end(), 0U);
                         });
        }
        const Stopwatch stopwatch;
        run();
        return stopwatch.microseconds();
    }

private:
    /// Whether the case overwrites its input. The first output then starts each run as a copy of the input.
    [[nodiscard]] bool isInPlace() const {
        return plan_.buffers.front().role == PlannedBuffer::Role::InPlace;
    }

    void restoreInput() {
        if (isInPlace()) {
            std::ranges::copy(input_.bytes, outputs_.front().begin());
        }
    }

    HostSolver solver_;
    LaunchPlan plan_;
    std::span<std::uint32_t> evictionBuffer_;
    ArrayView input_;
    std::vector<HostArray> guarded_;            ///< Each output with its two guards.
    std::vector<std::span<std::byte>> outputs_; ///< The part of each of `guarded_` between the guards.
};

} // namespace

DeviceInfo hostDevice(std::uint64_t index) {
    const std::uint64_t memory = physicalMemoryBytes();
    const std::uint64_t threads = threadCount();
    return {.index = index,
            .name = hostDeviceName,
            .platform = "C++",
            .driver = threadLibraryName(),
            .isHost = true,
            .hasDouble = true,
            .computeUnits = threads,
            .memoryBytes = memory,
            .maxBufferBytes = memory,
            // A large CPU reports the total of several caches, which no single core can fill, so cap it.
            .cacheBytes = std::min(lastCacheBytes(), 16 * MiB * threads)};
}

HostBackend::HostBackend(DeviceInfo device) : info_(std::move(device)) {}

bool HostBackend::admits(const Job& job) const {
    // customSource() is null only for a built-in case whose kernel is unedited. builtIn(), which needs a
    // built-in case, is therefore safe after that test.
    return job.customSource() == nullptr && bytesOnHost(job.builtIn().problem) <= info_.memoryBytes;
}

std::unique_ptr<Trial> HostBackend::prepare(const Job& job, Result& row, RunObserver& observer) {
    row.variant = hostVariant;
    observer.planned(row);
    if (job.customSource() != nullptr) {
        throw Unsupported("the host baseline does not run OpenCL source");
    }
    if (const std::uint64_t bytes = bytesOnHost(job.builtIn().problem); bytes > info_.memoryBytes) {
        throw Unsupported("the buffers take {} together, and the host has {}", formatBytes(bytes),
                          formatBytes(info_.memoryBytes));
    }
    evictionBuffer_.resize(evictionBytes(info_) / sizeof(std::uint32_t));
    return std::make_unique<HostTrial>(job.builtIn().problem, evictionBuffer_);
}

} // namespace kernelscope
