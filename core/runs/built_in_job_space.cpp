#include "cases/catalogue.hpp"
#include "cases/variant_choice.hpp"
#include "runs/expansion.hpp"
#include "runs/job_space.hpp"

// The JobSpace of the built-in cases. Its only public function, builtInJobSpace(), is declared in
// job_space.hpp.

namespace kernelscope {
namespace {

/// A problem without its size, and the variants that are to solve it.
struct Task {
    Problem problem;
    std::vector<std::string> variants;
};

/// One task for each of the sweep's cases in each of its element types. Throws InputError for an unknown
/// variant or a bad parameter.
std::vector<Task> tasksOf(const Sweep& sweep) {
    std::vector<Task> tasks;
    for (const auto& [name, variants] : variantsByCase(sweep.cases, sweep.variants)) {
        const BuiltInCase& builtInCase = findCase(name);
        std::vector<ElementType> types = sweep.types;
        if (types.empty()) {
            types.push_back(builtInCase.facts().defaultType);
        }
        for (const ElementType type : types) {
            DataSource data = sweep.data;
            // `fileValues` holds the values of the --input file, converted once to each of the types.
            if (!sweep.fileValues.empty()) {
                data.values = sweep.fileValues.at(type);
            }
            const Problem problem{builtInCase.name(), type, /*size=*/0, data,
                                  builtInCase.resolveParameters(sweep.parameters, type, data)};
            tasks.push_back({problem, variants});
        }
    }
    return tasks;
}

/// The sizes that were given, or else the length of the user's data, or else the device's default sizes.
std::vector<std::uint64_t> sizesOf(const Sweep& sweep, const DeviceInfo& device) {
    if (!sweep.sizes.empty()) {
        return sweep.sizes;
    }
    if (!sweep.fileValues.empty()) {
        // There is a copy of the data for each type, and all have the same length.
        return {sweep.fileValues.begin()->second->size()};
    }
    return defaultSizes(device);
}

/// Appends the task's jobs at every size. Jobs that share an input are consecutive, so that the worker
/// generates the input only once.
void addJobs(std::vector<Job>& jobs, const DeviceInfo& device, const Sweep& sweep, Task task,
             const std::vector<DispatchSettings>& dispatches) {
    for (const std::uint64_t size : sizesOf(sweep, device)) {
        task.problem.size = size;
        if (device.isHost) { // The host baseline has no variants and no dispatch.
            jobs.push_back(jobOf(sweep, workloadFor(task.problem, automaticVariant, device, sweep.source)));
            continue;
        }
        for (const std::string& variant : task.variants) {
            BuiltInWorkload workload = workloadFor(task.problem, variant, device, sweep.source);
            for (const DispatchSettings& dispatch : dispatches) {
                workload.dispatch = dispatch;
                jobs.push_back(jobOf(sweep, workload));
            }
        }
    }
}

/// One job for each combination of the sweep's cases, types, sizes, variants and dispatches.
class BuiltInJobSpace : public JobSpace {
public:
    explicit BuiltInJobSpace(const Sweep& sweep) : sweep_(sweep) {}

    [[nodiscard]] std::uint64_t jobCount(std::span<const DeviceInfo> devices) const override {
        const std::uint64_t dispatches = countDispatches(sweep_);
        std::uint64_t jobs = 0;
        for (const auto& [name, variants] : variantsByCase(sweep_.cases, sweep_.variants)) {
            for (const DeviceInfo& device : devices) {
                // A sweep without types uses one, which is the case's default.
                const std::uint64_t problems =
                    sizesOf(sweep_, device).size() * std::max<std::size_t>(sweep_.types.size(), 1);
                if (device.isHost) {
                    jobs += problems;
                } else {
                    jobs += problems * variants.size() * dispatches;
                }
            }
        }
        return jobs;
    }

    /// A shape is one way to run a variant on a problem. For a built-in case, that is a dispatch.
    [[nodiscard]] std::uint64_t shapeCount() const override { return countDispatches(sweep_); }

    [[nodiscard]] bool lacksSize() const override {
        return sweep_.sizes.empty() && sweep_.fileValues.empty();
    }

    /// Both calls are made only for what they throw: too many dispatches, an unknown variant or a bad
    /// parameter.
    void validate() const override {
        countDispatches(sweep_);
        tasksOf(sweep_);
    }

    [[nodiscard]] JobsOnDevice prepare() const override {
        const std::vector<DispatchSettings> dispatches = expandDispatches(sweep_);
        const std::vector<Task> tasks = tasksOf(sweep_);
        return [&sweep = sweep_, dispatches, tasks](const DeviceInfo& device) {
            std::vector<Job> jobs;
            for (const Task& task : tasks) {
                addJobs(jobs, device, sweep, task, dispatches);
            }
            return jobs;
        };
    }

    [[nodiscard]] std::vector<Job> sampleJobs(const DeviceInfo& device) const override {
        return expandSweep(sweep_, std::span(&device, 1)).front().jobs;
    }

private:
    const Sweep& sweep_;
};

} // namespace

std::unique_ptr<JobSpace> builtInJobSpace(const Sweep& sweep) {
    return std::make_unique<BuiltInJobSpace>(sweep);
}

} // namespace kernelscope
