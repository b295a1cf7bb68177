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
BothSides<Measurement> measureRound(std::size_t round, const std::vector<Override>& overrides,
                                    const std::function<Measurement(const std::vector<Override>&)>& measure) {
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
ProgramComparison::kernelGains(const std::vector<Override>& overrides) const {
    if (overrides.empty()) {
        return {};
    }
    // Some drivers compile a kernel anew for each group, so the first run with the overrides is not timed.
    std::ignore = record({.overrides = overrides});

    // Runs the program with `applied`, which is all the overrides or none. Either way, it returns for each
    // override the total time of the launches that it picks.
    const auto timesOfKernels = [&](const std::vector<Override>& applied) {
        const std::unique_ptr<RecordedRun> run = record({.overrides = applied});
        const Recording recording = readRecording(run->recordingPath());
        std::vector<double> microseconds;
        for (const Override& each : overrides) {
            microseconds.push_back(timeOfLaunches(recording, each.launches));
        }
        return microseconds;
    };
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

    std::vector<KernelGain> gains;
    for (const RoundTimes& kernel : kernels) {
        KernelGain gain{.withoutUs = summarise(kernel.withoutUs).median,
                        .withUs = summarise(kernel.withUs).median};
        // A time of 0 means that the launches are missing from the recording, which is no gain.
        gain.isClear =
            gain.withUs > 0 && kernel.comparison.verdict(kernelThresholdPercent) == SpeedVerdict::Faster;
        gains.push_back(gain);
    }
    return gains;
}

ProgramComparison::TimedRun ProgramComparison::timeOneRun(const std::vector<Override>& overrides) const {
    const std::uint64_t startNs = ksr::clockNs();
    ProgramEnd end;
    if (overrides.empty()) {
        end = runPlainly(program_);
    } else {
        end = record({.recordsCalls = false, .overrides = overrides})->end();
    }
    const double microseconds = static_cast<double>(ksr::clockNs() - startNs) / 1e3;
    requireUninterrupted(end);

    QFile output(QString::fromStdString(program_.outputFile));
    QCryptographicHash hash(QCryptographicHash::Sha1);
    if (output.open(QIODevice::ReadOnly)) {
        hash.addData(&output);
    }
    return {microseconds, fmt::format("{} {} {}", end.exitCode, end.signal, hash.result().toStdString())};
}

ProgramComparison::WallGain ProgramComparison::wallGain(const std::vector<Override>& overrides) const {
    const auto timeProgram = [this](const std::vector<Override>& applied) { return timeOneRun(applied); };
    RoundTimes times;
    std::set<std::string> outcomesWithout;
    std::set<std::string> outcomesWith;
    QElapsedTimer timer;
    timer.start();
    while (!times.comparison.canStop(wallRounds, secondsOn(timer))) {
        const auto round = measureRound<TimedRun>(times.comparison.pairCount(), overrides, timeProgram);
        times.add(round.without.microseconds, round.with.microseconds);
        outcomesWithout.insert(round.without.outcome);
        outcomesWith.insert(round.with.outcome);
    }
    // If the rounds give no interval, a ratio of 1 reports a change of 0%.
    const Interval timeRatio = times.comparison.timeRatio().interval.value_or(Interval{1, 1});
    return {.rounds = times.comparison.pairCount(),
            .withoutUs = summarise(times.withoutUs).median,
            .withUs = summarise(times.withUs).median,
            .percent = changePercentOf(timeRatio),
            .changesOutput = outcomesWithout.size() == 1 && outcomesWith != outcomesWithout,
            .verdict = times.comparison.verdict(/*thresholdPercent=*/0)};
}

} // namespace kernelscope
