#include "recording/control/program_comparison.hpp"

#include "recording/control/busy_launches.hpp"
#include "recording/recording_reader.hpp"

#include <QCryptographicHash>
#include <QElapsedTimer>
#include <QFile>

#include <functional>
#include <set>

namespace kernelscope {
namespace {

/// An override must save a kernel more than this much of its time.
constexpr double kernelThresholdPercent = 3;

// A round is one run of the program without the overrides and one with them, and gives one pair of times.
// After three rounds, which is the rule's default minimum, the first limit to be reached ends a comparison.
constexpr StoppingRule kernelRounds{.mostPairs = 5, .seconds = 20};
constexpr StoppingRule wallRounds{.mostPairs = 12, .seconds = 40};

/// What one round has given, without the overrides and with them.
template <typename Measurement>
struct BothSides {
    Measurement without;
    Measurement with;
};

/// Calls `measure` without the overrides and with them. The order swaps from one round to the next, which
/// cancels a steady drift.
template <typename Measurement>
BothSides<Measurement>
measureRound(std::size_t round, const std::vector<OverrideOrder>& overrides,
             const std::function<Measurement(const std::vector<OverrideOrder>&)>& measure) {
    BothSides<Measurement> sides;
    if (round % 2 == 0) {
        sides.without = measure({});
        sides.with = measure(overrides);
    } else {
        sides.with = measure(overrides);
        sides.without = measure({});
    }
    return sides;
}

/// The times of one kernel, or of the whole program, over all rounds so far.
struct RoundTimes {
    PairedComparison comparison;
    std::vector<double> withoutUs;
    std::vector<double> withUs;

    void add(double oneWithoutUs, double oneWithUs) {
        comparison.add({.baselineUs = oneWithoutUs, .candidateUs = oneWithUs});
        withoutUs.push_back(oneWithoutUs);
        withUs.push_back(oneWithUs);
    }
};

double secondsOn(const QElapsedTimer& timer) {
    return static_cast<double>(timer.elapsed()) / 1e3;
}

void requireUninterrupted(const ProgramEnd& end) {
    if (end.wasInterrupted) {
        throw Error("it was cancelled");
    }
}

} // namespace

ProgramComparison::ProgramComparison(ProgramStart program, const std::string& folder)
    : program_(std::move(program)) {
    program_.outputFile = folder + "/output";
}

std::unique_ptr<RecordedRun> ProgramComparison::record(RecordedRun::Setup setup) const {
    setup.program = program_;
    auto run = std::make_unique<RecordedRun>(setup);
    requireUninterrupted(run->end());
    return run;
}

std::vector<ProgramComparison::KernelGain>
ProgramComparison::kernelGains(const std::vector<OverrideOrder>& overrides) const {
    if (overrides.empty()) {
        return {};
    }
    std::vector<KernelGain> gains(overrides.size());
    const auto timesOfKernels = [&](const std::vector<OverrideOrder>& applied) {
        const std::unique_ptr<RecordedRun> run = record({.needsSources = true, .overrides = applied});
        const Recording recording = readRecording(run->recordingPath());
        std::vector<double> microseconds;
        for (std::size_t index = 0; index < overrides.size(); ++index) {
            LaunchFilter launches = overrides[index].launches;
            if (overrides[index].grid) {
                launches.grid.reset(); // The recording has the changed launches under their new grid.
            }
            microseconds.push_back(timeOfLaunches(recording, launches));
            if (!applied.empty() && !gains[index].outcome.gaveOtherResults) {
                gains[index].outcome = recording.orders[index];
            }
        }
        return microseconds;
    };
    // Some drivers compile a kernel anew for each group, so the times of the first run with the overrides are
    // not used.
    timesOfKernels(overrides);
    if (std::ranges::none_of(gains, &KernelGain::wasCarriedOut)) {
        return gains;
    }

    std::vector<RoundTimes> kernels(overrides.size());
    // Each round adds a pair for every kernel, so the first kernel's comparison can say when to stop for all.
    const PairedComparison& first = kernels.front().comparison;
    QElapsedTimer timer;
    timer.start();
    while (!first.canStop(kernelRounds, secondsOn(timer))) {
        const auto round = measureRound<std::vector<double>>(first.pairCount(), overrides, timesOfKernels);
        for (std::size_t index = 0; index < kernels.size(); ++index) {
            kernels[index].add(round.without[index], round.with[index]);
        }
    }

    for (std::size_t index = 0; index < kernels.size(); ++index) {
        KernelGain& gain = gains[index];
        gain.withoutUs = summarise(kernels[index].withoutUs).median;
        gain.withUs = summarise(kernels[index].withUs).median;
        // A time of 0 means that the launches have no times in the recording, which is no gain.
        if (gain.withUs > 0 && gain.withoutUs > 0) {
            gain.verdict = kernels[index].comparison.verdict(kernelThresholdPercent);
        }
    }
    return gains;
}

ProgramComparison::TimedRun ProgramComparison::timeOneRun(const std::vector<OverrideOrder>& overrides) const {
    ProgramEnd end;
    TimeSpan wall;
    double checksUs = 0;
    bool gaveOtherResults = false;
    if (overrides.empty()) {
        wall.start = static_cast<std::int64_t>(ksr::clockNs());
        end = runPlainly(program_);
        wall.end = static_cast<std::int64_t>(ksr::clockNs());
    } else {
        const std::unique_ptr<RecordedRun> run =
            record({.mode = ksr::Mode::OnlyOrders, .overrides = overrides});
        const Recording recording = readRecording(run->recordingPath());
        end = run->end();
        wall.end = recording.wallNs;
        for (const Recording::OrderOutcome& outcome : recording.orders) {
            checksUs += outcome.checksUs;
            gaveOtherResults = gaveOtherResults || outcome.gaveOtherResults;
        }
        // Several processes may check at the same time, so the sum can exceed the time that it has cost.
        checksUs /= static_cast<double>(std::max<std::size_t>(recording.processes.size(), 1));
    }
    requireUninterrupted(end);

    QFile output(QString::fromStdString(program_.outputFile));
    QCryptographicHash hash(QCryptographicHash::Sha1);
    if (output.open(QIODevice::ReadOnly)) {
        hash.addData(&output);
    }
    return {wall.microseconds() - checksUs,
            checksUs,
            gaveOtherResults,
            {end.exitCode, end.signal},
            hash.result().toStdString()};
}

ProgramComparison::WallGain ProgramComparison::wallGain(const std::vector<OverrideOrder>& overrides) const {
    const auto timeProgram = [this](const std::vector<OverrideOrder>& applied) {
        return timeOneRun(applied);
    };
    RoundTimes times;
    std::vector<double> checksUs;
    bool gaveOtherResults = false;
    BothSides<std::set<std::pair<int, int>>> statuses;
    BothSides<std::set<std::string>> outputs;
    QElapsedTimer timer;
    timer.start();
    while (!times.comparison.canStop(wallRounds, secondsOn(timer))) {
        const auto round = measureRound<TimedRun>(times.comparison.pairCount(), overrides, timeProgram);
        times.add(round.without.microseconds, round.with.microseconds);
        gaveOtherResults = gaveOtherResults || round.with.gaveOtherResults;
        checksUs.push_back(round.with.checksUs);
        statuses.without.insert(round.without.status);
        statuses.with.insert(round.with.status);
        outputs.without.insert(round.without.outputHash);
        outputs.with.insert(round.with.outputHash);
    }
    // If the rounds give no interval, a ratio of 1 reports a change of 0%.
    const Interval timeRatio = times.comparison.timeRatio().interval.value_or(Interval{1, 1});
    return {.rounds = times.comparison.pairCount(),
            .withoutUs = summarise(times.withoutUs).median,
            .withUs = summarise(times.withUs).median,
            .checksUs = summarise(checksUs).median,
            .percent = changePercentOf(timeRatio),
            .changesStatus = !std::ranges::includes(statuses.without, statuses.with),
            .gaveOtherResults = gaveOtherResults,
            .changesOutput = outputs.without.size() == 1 && outputs.with != outputs.without,
            .verdict = times.comparison.verdict(/*thresholdPercent=*/0)};
}

} // namespace kernelscope
