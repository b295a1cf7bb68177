#include "backends/device_trial.hpp"
#include "cases/catalogue.hpp"
#include "opencl/commands.hpp"
#include "opencl/events.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "peers.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/lambda.hpp>

namespace kernelscope::bench {
namespace {

namespace compute = boost::compute;

class BoostTrial : public DeviceTrial {
public:
    BoostTrial(TrialResources& resources, const Device& device, LaunchPlan plan, Problem problem)
        : DeviceTrial(resources, std::move(plan)), opencl_(device), queue_(device.queue().get()),
          problem_(std::move(problem)) {}

private:
    std::vector<DeviceEvent> enqueueRun() override {
        std::vector<DeviceEvent> events;
        events.push_back(toDeviceEvent(enqueueAlgorithm()));
        return events;
    }

    /// Returns the event of the last command.
    cl::Event enqueueAlgorithm() {
        const compute::buffer in(asOpencl(inputBuffer()).handle().get());
        const compute::buffer out(asOpencl(bufferAt(0)).handle().get());
        const compute::buffer_iterator<float> floats(in, 0);
        const compute::buffer_iterator<int> ints(in, 0);
        const auto size = static_cast<std::ptrdiff_t>(problem_.size);
        using compute::lambda::_1;

        if (problem_.caseName == "square") {
            compute::transform(floats, floats + size, compute::buffer_iterator<float>(out, 0), _1 * _1,
                               queue_);
        } else if (problem_.caseName == "reduce") {
            compute::reduce(floats, floats + size, compute::buffer_iterator<float>(out, 0), queue_);
        } else if (problem_.caseName == "scan") {
            compute::exclusive_scan(ints, ints + size, compute::buffer_iterator<int>(out, 0), queue_);
        } else {
            const int limit = std::stoi(problem_.parameters.at("limit"));
            const auto end = compute::copy_if(ints, ints + size, compute::buffer_iterator<int>(out, 0),
                                              _1 < limit, queue_);
            kept_ = end.get_index();
            return enqueueWrite(asOpencl(bufferAt(1)), 0, std::as_bytes(std::span(&kept_, 1)));
        }
        cl::Event done;
        opencl_.queue().enqueueMarkerWithWaitList(nullptr, &done);
        return done;
    }

    Device opencl_;
    compute::command_queue queue_;
    Problem problem_;
    std::uint64_t kept_ = 0;
};

class BoostBackend : public Backend {
public:
    // Its algorithms wait for the device between their launches and hand out no events.
    explicit BoostBackend(const Device& device)
        : device_(device), computeDevice_(device), resources_(computeDevice_) {
        resources_.timer.useHostClock("Boost.Compute gives no events");
    }

    [[nodiscard]] const DeviceInfo& info() const override { return device_.info(); }
    [[nodiscard]] bool usesHostClock() const override { return true; }

    std::unique_ptr<Trial> prepare(const Job& job, Result& /*row*/, RunObserver& /*observer*/) override {
        const Problem& problem = job.builtIn().problem;
        const BuiltInCase& builtInCase = findCase(problem.caseName);
        if (problem.caseName == "histogram" || problem.type != builtInCase.facts().defaultType) {
            throw Unsupported("not benchmarked");
        }
        // On a CPU, each compute unit adds its whole share in one plain loop.
        const std::uint64_t longestLoop = problem.size / info().computeUnits;
        LaunchPlan plan;
        plan.buffers = builtInCase.outputs(problem);
        plan.depth = {static_cast<double>(longestLoop)};
        plan.buffers.push_back({"input", PlannedBuffer::Role::Input, problem.type, problem.size});
        return std::make_unique<BoostTrial>(resources_, device_, std::move(plan), problem);
    }

private:
    Device device_;
    OpenclComputeDevice computeDevice_;
    TrialResources resources_;
};

} // namespace

std::unique_ptr<Backend> boostComputeBackend(const Device& device) {
    return std::make_unique<BoostBackend>(device);
}

} // namespace kernelscope::bench
