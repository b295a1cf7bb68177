#pragma once

#include "workers/connection.hpp"
#include "workers/messages.hpp"

#include <QElapsedTimer>

namespace kernelscope {

/// Turns on the log, as --verbose does, and sends it to standard error. Its logging categories are otherwise
/// off, unless QT_LOGGING_RULES names them:
///
///     kernelscope.worker   each worker's start and end, and its queries and replies
///     kernelscope.build    what is built, with which options, and how long that takes
///     kernelscope.launch   each job's kernels, grid and group
void enableLog();

/// Writes the log's lines about one worker. The parent writes them, from the messages that it sends and
/// receives. So they cover other machines too, and the worker does nothing for them while it takes times.
/// Nothing is formatted for a category that is off.
class WorkerLog {
public:
    WorkerLog();

    void started(const Connection& connection) const;
    void sent(const Query& query);
    void received(const Reply& reply);
    void lost(const std::string& cause) const;
    void dismissed() const;

private:
    void logQuery(const Query& query) const;
    void logReply(const Reply& reply) const;
    /// Logs the start of a build if the query does nothing but build. It also restarts `sinceQuery_`.
    void logBuildOfQuery(const Query& query);
    /// Logs the start of a job's build when its plan arrives, and any build's duration when the last reply
    /// does.
    void logBuildOfReply(const Reply& reply);
    void logLaunches(const Result& row) const;

    /// "worker 3: TEXT", on one line and without control characters.
    [[nodiscard]] QString prefixedLine(const std::string& text) const;

    std::uint64_t number_; ///< Workers are numbered from 1, in the order in which they start.
    /// The latest query was a piece of an array. The replies to those are not logged.
    bool isSendingArray_ = false;
    QElapsedTimer sinceQuery_;
    std::shared_ptr<const Build> announcedBuild_; ///< The running job's latest build that the log has named.
    /// Descriptions of the running job's launches after the first, which its row does not describe.
    std::vector<std::string> laterLaunches_;
};

} // namespace kernelscope
