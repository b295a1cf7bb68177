#include "terminal_run.hpp"

#include "terminal.hpp"
#include "text_table.hpp"

#include <QEventLoop>

namespace kernelscope {

Tally runInTerminal(JobQueue& queue, RunOutputs& files, std::shared_ptr<Campaign> campaign,
                    const std::string& command, const std::function<void(const Result&)>& show,
                    const std::function<std::string()>& progressText) {
    QEventLoop loop;
    const ProgressBar progress;
    Tally tally;
    for (const Result& row : files.earlierRows()) {
        tally.add(row.status);
    }
    QObject::connect(&queue, &JobQueue::jobStarted, &loop, [&](const Result& row) {
        const std::string text = progressText ? progressText() : "";
        progress.show(queue.finishedCount(), queue.jobCount(), text.empty() ? printable(row.label()) : text);
    });
    QObject::connect(&queue, &JobQueue::jobFinished, &loop, [&](const Result& row) {
        progress.clear();
        tally.add(row.status);
        show(row);
    });
    QObject::connect(&queue, &JobQueue::printed, &loop, [&](const std::string& text) {
        progress.clear();
        fmt::print(stderr, "{}", printable(text));
    });
    QObject::connect(&queue, &JobQueue::warned, &loop, [&](const std::string& warning) {
        progress.clear();
        fmt::print(stderr, "warning: {}\n", printable(warning));
    });
    QObject::connect(
        &queue, &JobQueue::lostMachine, &loop,
        [&](const std::string& host, std::size_t jobsLeft) { tally.noteLoss(printable(host), jobsLeft); });
    QObject::connect(&queue, &JobQueue::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);

    const InterruptWatch interrupts([&] { queue.cancel(); });
    queue.start(std::move(campaign), command);
    loop.exec();
    progress.clear();
    if (const auto failure = files.finish()) {
        throw InputError(*failure);
    }
    return tally;
}

void printMessageOf(const Result& row) {
    if (!row.message.empty()) {
        fmt::print(stderr, "{}: {}: {}\n", printable(row.label()), nameOf(row.status),
                   printable(row.message));
    }
}

} // namespace kernelscope
