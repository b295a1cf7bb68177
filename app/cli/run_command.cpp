#include "run_command.hpp"

#include "analysis/tally.hpp"
#include "cases/expansion.hpp"
#include "model/device_selection.hpp"
#include "result_printer.hpp"
#include "setup/sweep_builder.hpp"
#include "terminal.hpp"
#include "workers/device_lister.hpp"

#include <QCoreApplication>

namespace kernelscope {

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
        progress.show(queue.finishedCount(), queue.jobCount(), row.label());
    });
    QObject::connect(&queue, &JobQueue::jobFinished, [&](const Result& row) {
        progress.clear();
        tally.add(row.status);
        if (outputs.csv != "-") {
            printer.print(row);
        } else if (!row.message.empty()) {
            fmt::print(stderr, "{}: {}: {}\n", row.label(), nameOf(row.status), printable(row.message));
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
    return tally.isSuccess() ? Success : JobFailed;
}

} // namespace kernelscope
