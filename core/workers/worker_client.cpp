#include "workers/worker_client.hpp"

namespace kernelscope {

WorkerClient::WorkerClient(const Route& route, const OnLoss& onLoss) : worker_(WorkerProcess::start(route)) {
    QObject::connect(worker_.get(), &WorkerProcess::replied, [this](const Reply& reply) { handle(reply); });
    QObject::connect(worker_.get(), &WorkerProcess::lost,
                     [this, onLoss](Status status, const std::string& cause) {
                         onLoss({status, cause, worker_->isCutOff()});
                     });
}

void WorkerClient::enqueue(Pending pending) {
    pending_.push_back(std::move(pending));
    if (pending_.size() == 1) {
        worker_->send(pending_.front().query);
    }
}

void WorkerClient::handle(const Reply& reply) {
    // Before its answer, a worker may report its progress or pass on what a driver printed.
    if (pending_.empty() || reply.index() != pending_.front().replyIndex) {
        return;
    }
    const auto onReply = std::move(pending_.front().onReply);
    pending_.pop_front();
    if (!pending_.empty()) {
        worker_->send(pending_.front().query);
    }
    onReply(reply); // This comes last, since it may destroy the client.
}

} // namespace kernelscope
