#include "opencl/queue_hold.hpp"

#include <future>
#include <map>
#include <mutex>
#include <thread>

namespace kernelscope {
namespace {

/// The try has a queue and a thread of its own, which are left behind if it hangs.
bool resumesAfterHold(const Device& device) {
    using namespace std::chrono_literals;
    cl::CommandQueue queue(device.context(), device.handle());
    cl::Buffer word(device.context(), CL_MEM_READ_WRITE, sizeof(cl_uint));
    // A queue's first command may be slow, so it stays outside the time limit.
    queue.enqueueFillBuffer(word, cl_uint{}, 0, sizeof(cl_uint));
    queue.finish();

    std::packaged_task attempt([context = device.context(), queue, word] {
        QueueHold hold(context, queue);
        queue.enqueueFillBuffer(word, cl_uint{}, 0, sizeof(cl_uint));
        hold.open();
        queue.finish();
    });
    std::future passed = attempt.get_future();
    std::thread trying(std::move(attempt));
    // A GPU may be busy with another program for a while.
    if (passed.wait_for(device.info().usesHostCores() ? 250ms : 2s) == std::future_status::timeout) {
        trying.detach();
        return false;
    }
    trying.join();
    passed.get();
    return true;
}

} // namespace

QueueHold::QueueHold(const cl::Context& context, const cl::CommandQueue& queue) : opened_(context) {
    const std::vector<cl::Event> opening{opened_};
    queue.enqueueBarrierWithWaitList(&opening);
}

void QueueHold::open() {
    opened_.setStatus(CL_COMPLETE);
    isOpen_ = true;
}

// The C call does not throw.
QueueHold::~QueueHold() {
    if (!isOpen_) {
        clSetUserEventStatus(opened_.get(), CL_COMPLETE);
    }
}

bool queueHoldWorksOn(const Device& device) {
    // Oclgrind's gates do open, but it would crash on the try, which runs commands on a second thread.
    if (device.info().isSimulator()) {
        return true;
    }
    static std::mutex mutex;
    static std::map<cl_device_id, bool> known;
    const std::scoped_lock lock(mutex);
    if (!known.contains(device.handle().get())) {
        known.emplace(device.handle().get(), resumesAfterHold(device));
    }
    return known.at(device.handle().get());
}

} // namespace kernelscope
