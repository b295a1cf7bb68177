#pragma once

#include "workers/worker_process.hpp"

#include <deque>
#include <functional>

namespace kernelscope {

/// Why a worker will not reply.
struct WorkerLoss {
    Status status = Status::Crashed;
    std::string cause;
    bool isCutOff = false; ///< The worker's whole machine has become unreachable.
};

/// Starts a worker, and asks it queries that each have one reply. Destroying the client ends the worker. It
/// is safe to destroy the client from one of its own callbacks.
///
///     client_.emplace(device.route, [](const WorkerLoss& loss) { ... });
///     client_->ask(query::OpenDevice::of(device));
///     client_->ask(query::Survey{}, [](const reply::Rates& measured) { ... });
class WorkerClient {
public:
    using OnLoss = std::function<void(const WorkerLoss& loss)>;

    /// Calls `onLoss` once if the worker fails, even between queries. No other callback follows that.
    WorkerClient(const Route& route, const OnLoss& onLoss);
    WorkerClient(const WorkerClient&) = delete;
    WorkerClient& operator=(const WorkerClient&) = delete;

    /// Sends the query once the earlier ones have their replies, and later calls `onReply` from the event
    /// loop.
    template <typename Asked>
    void ask(Asked query, std::function<void(const typename Asked::Answer&)> onReply = {}) {
        using ExpectedReply = typename Asked::Answer;
        const auto passOn = [callback = std::move(onReply)](const Reply& reply) {
            if (callback) {
                callback(std::get<ExpectedReply>(reply));
            }
        };
        enqueue({std::move(query), Reply(ExpectedReply()).index(), passOn});
    }

    /// Reports the worker as lost if it is still in use `limit` after it first answered. The limit covers all
    /// queries together, but not the wait for a login or a cluster's queue. Call this right after
    /// construction.
    void limitTime(std::chrono::seconds limit) { worker_->limitTime(limit); }

    /// The name of the worker's machine. It is known by the time of the first reply.
    [[nodiscard]] const std::string& host() const { return worker_->host(); }

private:
    struct Pending {
        Query query;
        std::size_t replyIndex = 0; ///< The alternative of Reply that answers the query.
        std::function<void(const Reply&)> onReply;
    };

    void enqueue(Pending pending);
    void handle(const Reply& reply);

    WorkerProcess::Handle worker_;
    std::deque<Pending> pending_; ///< Only the first has been sent.
};

} // namespace kernelscope
