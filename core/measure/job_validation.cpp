#include "measure/job_validation.hpp"

#include "measure/job_timeout.hpp"

namespace kernelscope {
namespace {

/// Whether a launch of `microseconds` is so much quicker than one of `thanUs` that caches and clocks cannot
/// explain it. It must be three times as quick, and the fixed 10 microseconds keep the noise of very short
/// launches from counting.
bool isFarQuicker(double microseconds, double thanUs) {
    return (3 * microseconds) + 10 < thanUs;
}

} // namespace

bool JobValidation::loadInputs(InputSet set) {
    const InputSet loaded = latest_.inputs;
    latest_.inputs = set;
    return data_.changeInputs(trial_, loaded, set);
}

void JobValidation::launch(StartState state) {
    loadInputs(state.inputs);
    latest_ = state;
    trial_.fillWithGarbage(state.garbage);
    const ObservedWait wait(observer_, "a launch");
    trial_.run();
}

std::optional<double> JobValidation::sample(CacheState cache) {
    const ObservedWait wait(observer_, "a launch");
    return trial_.time(cache, /*copyBackBytes=*/{});
}

Verdict JobValidation::run(StartState state) {
    const bool hasOtherInputs = loadInputs(state.inputs);
    // A run is fresh if it is the first, or its inputs have just changed. detectAnswerCaching() needs its
    // time.
    const bool isFresh = hasOtherInputs || !freshRunUs_;
    launch(state);
    factsOfRun_ = trial_.lastRun();
    if (isFresh && factsOfRun_.microseconds) {
        freshRunUs_ = factsOfRun_.microseconds;
    }
    // Both calls matter only for the first run. Later runs merely repeat its printf output, and the inputs
    // that it has written are restored before each of them.
    observer_.firstLaunchEnded();
    data_.detectWrittenInputs(trial_);
    return judgeRun(trial_, data_, state, device_, observer_);
}

Verdict JobValidation::judgeSamples(const Method& method, std::span<const double> samplesUs) {
    constexpr int mostTries = 20;
    latest_ = stateOfSamples;
    Verdict verdict = judgeRun(trial_, data_, latest_, device_, observer_);
    const double quickestUs = std::ranges::min(samplesUs);
    if (verdict.fault || !isFarQuicker(quickestUs, samplesUs.back())) {
        return verdict;
    }
    // The quick samples may have skipped work. Try to catch another like them, and judge that one.
    for (int attempt = 0; attempt < mostTries; ++attempt) {
        if (!isFarQuicker(quickestUs, sample(method.cache).value_or(HUGE_VAL))) {
            break;
        }
    }
    return judgeRun(trial_, data_, latest_, device_, observer_);
}

Verdict JobValidation::runAfterTiming() {
    for (const StartState state : data_.runsAfterTiming()) {
        Verdict verdict = run(state);
        if (!verdict.fault) {
            sendToVerify();
            continue;
        }
        // Say what has brought the fault out: the garbage, or else the other inputs. The verdict has a map
        // only if elements of an output are wrong, and not for a stray write.
        if (verdict.map && failsOnlyWithItsGarbage()) {
            *verdict.fault += fmt::format("; {}", dependenceOnGarbage);
        } else if (state.inputs != InputSet::Timed) {
            verdict.fault = data_.addInputsToFault(*verdict.fault, state.inputs, verdict.map.get());
        }
        return verdict;
    }
    return {};
}

// Each try gives the kernel inputs that it has never seen, and times one launch on them and then a few
// repeats. The kernel is cleared as soon as such a first launch is about as quick as the samples, or as its
// own repeats. It is blamed only if the first launch is far slower in every try.
std::optional<std::string> JobValidation::detectAnswerCaching(double medianUs) {
    // The sign of a cached answer is that the samples beat the first run on their inputs. But the kernel may
    // have cached that answer too, in an earlier job, so a job that is cheap to test is always tested.
    const bool isCheap = trial_.plan().bytes() <= MiB && medianUs < 1000;
    if (!isCheap && !isFarQuicker(medianUs, freshRunUs_.value_or(0))) {
        return std::nullopt;
    }
    // A CPU gets more slack, because its branch predictor learns a small input, which is no fault of the
    // kernel.
    const double slackUs = device_.usesHostCores() ? 250 : 10;
    constexpr int repeats = 5;
    constexpr int tries = 12; // A busy machine may slow any one launch.
    double firstUs = 0;
    double againUs = 0;
    // Whether the first launch on the unseen inputs took about as long as `microseconds`, or less.
    const auto isNoSlowerThan = [&](double microseconds) { return firstUs <= (2 * microseconds) + slackUs; };
    // Counted for the whole process, since a kernel may find what an earlier job's kernel left in memory.
    static std::uint64_t nextUnseenInputs = 0;
    for (int attempt = 0; attempt < tries; ++attempt) {
        const std::uint64_t number = nextUnseenInputs;
        ++nextUnseenInputs;
        if (!data_.giveUnseenInputs(trial_, number)) {
            return std::nullopt;
        }
        // The first try skips the eviction to save time, since most kernels pass it. Later tries start cold,
        // because a warm cache favours the repeats over the first launch.
        const CacheState cache = attempt == 0 ? CacheState::Warm : CacheState::Cold;
        firstUs = sample(cache).value_or(0);
        if (isNoSlowerThan(medianUs)) {
            return std::nullopt;
        }
        // These inputs may simply be harder, so time them again. That takes several repeats, since each core
        // may cache an answer of its own.
        againUs = HUGE_VAL;
        for (int repeat = 0; repeat < repeats; ++repeat) {
            againUs = std::min(againUs, sample(cache).value_or(HUGE_VAL));
        }
        if (isNoSlowerThan(againUs)) {
            return std::nullopt;
        }
    }
    return fmt::format(
        "the kernel keeps its answer from one launch to the next: it takes {} for new inputs, and {} "
        "for the same ones again",
        formatTime(firstUs), formatTime(againUs));
}

bool JobValidation::dependsOnInputs() {
    constexpr std::uint64_t elementsOfFirstLook = 4096;
    const std::vector<PlannedBuffer>& buffers = trial_.plan().buffers;
    // A difference nearly always shows at the start of the outputs, so try that before reading them whole.
    for (const std::uint64_t mostElements : {elementsOfFirstLook, UINT64_MAX}) {
        if (latest_.inputs != InputSet::Timed) {
            launch({InputSet::Timed, latest_.garbage});
        }
        // Save the outputs for the timed inputs. They come first among the plan's buffers.
        std::vector<HostArray> outputs;
        while (outputs.size() < buffers.size() && buffers[outputs.size()].isOutput()) {
            outputs.push_back(downloadWhole(trial_, outputs.size(), mostElements));
        }
        // Unrelated is a set of inputs that has no known answer, and only serves for this test.
        launch({InputSet::Unrelated, latest_.garbage});
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            if (!holds(trial_, index, outputs[index].view())) {
                return true;
            }
        }
    }
    return false;
}

// The new runs are compared with the answer of the run that failed. That answer holds for other garbage too,
// unless the reference leaves some elements unwritten.
bool JobValidation::failsOnlyWithItsGarbage() {
    const StartState failed = latest_;
    for (const Garbage garbage : {Garbage::Zero, Garbage::Highest}) {
        if (garbage == failed.garbage) {
            continue;
        }
        launch({failed.inputs, garbage});
        if (matchesAnswer(trial_, data_, failed, device_)) {
            return true;
        }
    }
    return false;
}

// The verify function is the job's Python code, which runs in the parent. The observer sends the pieces
// there.
void JobValidation::sendToVerify() {
    for (const std::size_t buffer : data_.buffersToVerify()) {
        const std::uint64_t size = trial_.plan().buffers[buffer].size;
        for (std::uint64_t first = 0; first < size; first += pieceSize) {
            const DriverTimeoutScope eachPiece(observer_);
            observer_.pieceToVerify(
                buffer, download(trial_, buffer, first, std::min(pieceSize, size - first)), first, latest_);
        }
    }
}

} // namespace kernelscope
