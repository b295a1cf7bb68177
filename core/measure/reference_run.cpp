#include "measure/reference_run.hpp"

#include "measure/evidence.hpp"
#include "measure/validator.hpp"

namespace kernelscope {
namespace {

/// Forwards only the waits, labelled as the reference kernel's. Other events would be mistaken for the job's.
class ReferenceObserver : public RunObserver {
public:
    explicit ReferenceObserver(RunObserver& observer) : observer_(observer) {}
    void waitBegan(const char* /*activity*/, double graceSeconds) override {
        observer_.waitBegan("the reference kernel", graceSeconds);
    }
    void waitEnded() override { observer_.waitEnded(); }

private:
    RunObserver& observer_;
};

std::shared_ptr<const HostArray> readWhole(Trial& trial, std::size_t index) {
    const PlannedBuffer& buffer = trial.plan().buffers[index];
    auto values = std::make_shared<HostArray>(buffer.type, buffer.size);
    for (std::uint64_t first = 0; first < buffer.size; first += pieceSize) {
        std::ranges::copy(download(trial, index, first, std::min(pieceSize, buffer.size - first)).bytes,
                          values->bytes().subspan(first * byteSize(buffer.type)).begin());
    }
    return values;
}

void runOnce(Trial& trial, std::byte poison, RunObserver& observer) {
    trial.poison(poison);
    const ObservedWait wait(observer, "");
    trial.run();
}

/// A third run, with the first poison again, tells a result that follows the poison from one that is random.
std::string causeOfDifferences(Trial& trial, std::size_t index, ArrayView first, std::uint64_t differences,
                               RunObserver& observer) {
    const PlannedBuffer& buffer = trial.plan().buffers[index];
    runOnce(trial, poisonBefore, observer);
    const std::string fact =
        fmt::format("two runs of the reference differ in {} of the {} elements of the {}", differences,
                    buffer.size, buffer.name);
    return countDifferences(first, readWhole(trial, index)->view(), buffer.tolerance) == 0
               ? fmt::format("{}: {}", fact, dependenceOnPoison)
               : fact + ", so it gives no right answer; if the order may vary, check with a verify function";
}

} // namespace

ReferenceRun runReference(const UserWorkload& workload, std::span<const ArrayView> uploads,
                          std::span<const std::optional<ArrayView>> filled, Backend& backend,
                          RunObserver& observer) {
    Job job{workload};
    job.user().launches = {workload.reference->launch};
    job.user().point.parameters = workload.reference->parameters;
    ReferenceObserver relay(observer);
    Result unused;
    const std::unique_ptr<Trial> trial = backend.prepare(job, unused, relay);
    trial->load(uploads);

    ReferenceRun run;
    runOnce(*trial, poisonBefore, relay);
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const BufferRole role = workload.buffers[index].role;
        const ArrayView before = filled[index].value_or(ArrayView());
        const bool isWrittenInput = role == BufferRole::Input && !holds(*trial, index, before);
        if (isWrittenInput) {
            trial->keep(index, before);
        }
        run.byPoison.emplace_back();
        if (isWrittenInput || role == BufferRole::Output) {
            run.byPoison.back().push_back(readWhole(*trial, index));
        }
    }
    runOnce(*trial, poisonAfter, relay);
    for (std::size_t index = 0; index < run.byPoison.size() && !run.flaw; ++index) {
        auto& arrays = run.byPoison[index];
        if (arrays.empty() || holds(*trial, index, arrays.front()->view())) {
            continue;
        }
        arrays.push_back(readWhole(*trial, index));
        const ArrayView first = arrays.front()->view();
        if (const auto count =
                countDifferences(first, arrays.back()->view(), trial->plan().buffers[index].tolerance)) {
            run.flaw = causeOfDifferences(*trial, index, first, count, relay);
        }
    }
    return run;
}

} // namespace kernelscope
