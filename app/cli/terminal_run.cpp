#include "terminal_run.hpp"

#include "report/text_table.hpp"
#include "terminal.hpp"

#include <QEventLoop>

namespace kernelscope {

TerminalQueue::TerminalQueue() {
    // clear() only erases the terminal's current line, so a temporary ProgressBar can erase another's bar.
    connect(this, &JobQueue::printed, [](const std::string& text) {
        ProgressBar().clear();
        fmt::print(stderr, "{}", printable(text));
    });
    connect(this, &JobQueue::warned, [](const std::string& warning) {
        ProgressBar().clear();
        fmt::print(stderr, "warning: {}\n", printable(warning));
    });
}

void runInTerminal(ActiveRun& run, const std::function<void(const Result&)>& show,
                   const std::function<std::string()>& progressText) {
    // An ActiveRun ties a campaign to its queue and its output files, and counts the rows by their status.
    JobQueue& queue = run.queue();
    QEventLoop loop;
    const ProgressBar progress;
    QObject::connect(&queue, &JobQueue::jobStarted, &loop, [&](const Result& row) {
        std::string text;
        if (progressText) {
            text = progressText();
        }
        if (text.empty()) {
            text = printable(row.label());
        }
        progress.show(queue.finishedCount(), queue.jobCount(), text);
    });
    QObject::connect(&queue, &JobQueue::jobFinished, &loop, [&](const Result& row) {
        progress.clear();
        show(row);
    });
    // The connection is queued so that it also works if the queue finishes before loop.exec() starts.
    QObject::connect(&queue, &JobQueue::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);

    const InterruptWatch interrupts([&] { queue.cancel(); });
    run.start(run.defaultName());
    loop.exec();
    progress.clear();
    if (const auto failure = run.finish()) {
        throw InputError(*failure);
    }
}

Result runQuietly(const std::shared_ptr<Campaign>& campaign) {
    TerminalQueue queue;
    ActiveRun active(queue, campaign);
    Result last;
    runInTerminal(active, [&](const Result& row) { last = row; });
    if (active.tally().countOf(Status::Cancelled) > 0) {
        throw Error("it was cancelled");
    }
    return last;
}

void printMessageOf(const Result& row) {
    if (!row.message.empty()) {
        fmt::print(stderr, "{}: {}: {}\n", printable(row.label()), nameOf(row.status),
                   printable(row.message));
    }
}

} // namespace kernelscope
