// The timer holds a queue while it submits a sample's commands, so that they then run back to back and the
// device never waits for the host between them.

#include "opencl/queue_hold.hpp"

#include <future>
#include <map>
#include <mutex>
#include <thread>

namespace kernelscope {
namespace {

/// Holds and releases a separate queue, and returns whether its command then ends in time. This happens on a
/// separate thread. The queue and the thread are abandoned if the driver hangs.
bool resumesAfterHold(const Device& device) {
    using namespace std::chrono_literals;
    cl::CommandQueue queue(device.context(), device.handle());
    cl::Buffer word(device.context(), CL_MEM_READ_WRITE, sizeof(cl_uint));
    // A queue's first command may be slow, so it stays outside the time limit.
    queue.enqueueFillBuffer(word, cl_uint{}, 0, sizeof(cl_uint));
    queue.finish();

    std::packaged_task attempt([context = device.context(), queue, word] {
        cl::UserEvent hold = enqueueHold(context, queue);
        try {
            queue.enqueueFillBuffer(word, cl_uint{}, 0, sizeof(cl_uint));
        } catch (const cl::Error&) {
            hold.setStatus(CL_COMPLETE); // Freeing a queue that is still held may hang.
            throw;
        }
        hold.setStatus(CL_COMPLETE);
        queue.finish();
    });
    std::future outcome = attempt.get_future();
    std::thread attemptThread(std::move(attempt));
    // A GPU may be busy with another program for a while.
    const std::chrono::milliseconds timeLimit = device.info().usesHostCores() ? 250ms : 2000ms;
    if (outcome.wait_for(timeLimit) == std::future_status::timeout) {
        attemptThread.detach();
        return false;
    }
    attemptThread.join();
    outcome.get(); // This rethrows an error of the attempt.
    return true;
}

} // namespace

cl::UserEvent enqueueHold(const cl::Context& context, const cl::CommandQueue& queue) {
    cl::UserEvent hold(context);
    const std::vector<cl::Event> waitList{hold};
    queue.enqueueBarrierWithWaitList(&waitList);
    return hold;
}

bool queueHoldWorksOn(const Device& device) {
    // Oclgrind does resume, but trying would crash it, because that runs commands on a second thread.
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
