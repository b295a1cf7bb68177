#include "recording/control/program_comparison.hpp"

#include "recording/control/busy_launches.hpp"
#include "recording/recording_reader.hpp"

#include <QCryptographicHash>
#include <QDeadlineTimer>

#include <set>

namespace kernelscope {
namespace {

using namespace std::chrono_literals;

constexpr double smallestGain = 1.03;

/// Calls `run` for both sides of each round, and swaps their order from one round to the next.
void samplePairs(std::size_t fewest, std::size_t most, std::chrono::seconds patience,
                 const std::function<void(bool isWith)>& run) {
    const QDeadlineTimer deadline(patience);
    for (std::size_t round = 0; round < fewest || (round < most && !deadline.hasExpired()); ++round) {
        run(round % 2 == 1);
        run(round % 2 == 0);
    }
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
    std::ignore = record({.overrides = overrides}); // Some drivers compile a kernel anew for each group.
    std::vector<std::array<std::vector<double>, 2>> times(overrides.size());
    samplePairs(3, 5, 20s, [&](bool isWith) {
        const Recording recording = readRecording(
            record({.overrides = isWith ? overrides : std::vector<Override>()})->recordingPath());
        for (std::size_t index = 0; index < overrides.size(); ++index) {
            times[index].at(isWith ? 1 : 0).push_back(timeOfLaunches(recording, overrides[index].launches));
        }
    });
    std::vector<KernelGain> gains;
    for (const auto& [without, with] : times) {
        KernelGain& gain = gains.emplace_back(KernelGain{summarise(without).median, summarise(with).median});
        gain.isClear = gain.withUs > 0 && gain.withoutUs > smallestGain * gain.withUs &&
                       std::ranges::equal(without, with, std::greater());
    }
    return gains;
}

std::pair<double, std::string>
ProgramComparison::timeAndOutcome(const std::vector<Override>& overrides) const {
    const std::uint64_t startNs = ksr::clockNs();
    const ProgramEnd end = overrides.empty() ? runPlainly(program_)
                                             : record({.recordsCalls = false, .overrides = overrides})->end();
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
    std::array<std::vector<double>, 2> times;
    std::array<std::set<std::string>, 2> outcomes;
    samplePairs(3, 12, 40s, [&](bool isWith) {
        const auto [time, outcome] = timeAndOutcome(isWith ? overrides : std::vector<Override>());
        times.at(isWith ? 1 : 0).push_back(time);
        outcomes.at(isWith ? 1 : 0).insert(outcome);
    });
    std::vector<double> percents;
    std::ranges::transform(times[0], times[1], std::back_inserter(percents),
                           [](double without, double with) { return 100 * ((with / without) - 1); });
    const Summary change = summarise(percents);
    return {percents.size(), summarise(times[0]).median, summarise(times[1]).median,
            change.interval.value_or(Interval{change.min, change.max}),
            outcomes[0].size() == 1 && outcomes[1] != outcomes[0]};
}

} // namespace kernelscope
