#include "run_command.hpp"

#include "cases/expansion.hpp"
#include "model/device_selection.hpp"
#include "result_printer.hpp"
#include "setup/sweep_builder.hpp"
#include "terminal.hpp"
#include "workers/device_lister.hpp"

#include <QCoreApplication>

#include <map>

namespace kernelscope {
namespace {

class Tally {
public:
    void add(const Result& row) { ++counts_[row.status]; }

    [[nodiscard]] std::string summary() const {
        std::vector<std::string> parts;
        for (const auto& [status, count] : counts_) {
            parts.push_back(fmt::format("{} {}", count, nameOf(status)));
        }
        return fmt::to_string(fmt::join(parts, ", "));
    }

    [[nodiscard]] ExitStatus exitStatus() const {
        const auto has = [&](auto predicate) {
            return std::ranges::any_of(counts_, predicate, [](const auto& entry) { return entry.first; });
        };
        return has(isMeasured) && !has(isFailure) && !counts_.contains(Status::Cancelled) ? Success
                                                                                          : JobFailed;
    }

private:
    std::map<Status, std::size_t> counts_;
};

std::string labelOf(const Result& row) {
    return fmt::format("{} {} {} {}", row.caseName, row.variant, nameOf(row.type), formatCount(row.size));
}

} // namespace

ExitStatus runCommand(const RunOptions& options, const OutputOptions& outputs) {
    const Sweep sweep = buildSweep(options);
    // Mistakes that need no device to be seen come first.
    std::ignore = expandSweep(sweep, {});
    std::vector<Batch> batches = expandSweep(sweep, selectDevices(listDevices(), options.devices));

    JobQueue queue;
    const RunOutputs files(outputs, batches, queue);
    const ProgressBar progress;
    ResultPrinter printer(batches);
    Tally tally;
    QObject::connect(&queue, &JobQueue::jobStarted, [&](const Result& row) {
        progress.show(queue.finishedCount(), queue.jobCount(), labelOf(row));
    });
    QObject::connect(&queue, &JobQueue::jobFinished, [&](const Result& row) {
        progress.clear();
        tally.add(row);
        if (outputs.csv != "-") {
            printer.print(row);
        } else if (!row.message.empty()) {
            fmt::print(stderr, "{}: {}: {}\n", labelOf(row), nameOf(row.status), printable(row.message));
        }
    });
    QObject::connect(&queue, &JobQueue::warned, [&](const std::string& warning) {
        progress.clear();
        fmt::print(stderr, "warning: {}\n", printable(warning));
    });
    QObject::connect(&queue, &JobQueue::finished, QCoreApplication::instance(), &QCoreApplication::quit,
                     Qt::QueuedConnection);

    const InterruptWatch interrupts([&] { queue.cancel(); });
    queue.start(std::move(batches));
    QCoreApplication::exec();

    if (const auto& failure = files.failure()) {
        throw InputError("{}", *failure);
    }
    fmt::print(stderr, "{}\n", tally.summary());
    return tally.exitStatus();
}

} // namespace kernelscope
