#include "jobs/file/combinations.hpp"
#include "runs/expansion.hpp"
#include "runs/job_space.hpp"

// The JobSpace of a job file. Its only public function, fileJobSpace(), is declared in job_space.hpp.

namespace kernelscope {
namespace {

/// One job for each combination of a job file's sizes and parameters, and of the sweep's groups. The jobs are
/// the same on every device.
class FileJobSpace : public JobSpace {
public:
    explicit FileJobSpace(const Sweep& sweep) : sweep_(sweep), file_(*sweep.jobFile) {}

    [[nodiscard]] std::uint64_t jobCount(std::span<const DeviceInfo> devices) const override {
        return devices.size() * countPoints(file_, sweep_.groups);
    }

    /// A shape is one way to run one problem: a dispatch with a value for each parameter. Sizes do not count.
    [[nodiscard]] std::uint64_t shapeCount() const override {
        std::uint64_t count = countDispatches(sweep_);
        for (const JobAxis& parameter : file_.parameters) {
            count = saturatingProduct(count, parameter.values.size());
        }
        return count;
    }

    [[nodiscard]] bool lacksSize() const override { return false; }

    /// There is nothing to do. Reading the job file has already found the mistakes that need no job, and the
    /// rest show only when a job is made.
    void validate() const override {}

    [[nodiscard]] JobsOnDevice prepare() const override {
        countDispatches(sweep_); // Throws if there are too many.
        std::vector<Job> jobs = jobsAt(pointsOf(file_, sweep_.groups));
        return [all = std::move(jobs)](const DeviceInfo& /*device*/) { return all; };
    }

    [[nodiscard]] std::vector<Job> sampleJobs(const DeviceInfo& /*device*/) const override {
        return jobsAt(samplePointsOf(file_, sweep_.groups));
    }

private:
    /// One job for each point. A point is one combination: a value for each size and parameter, and perhaps a
    /// group. The resolver evaluates the job file's expressions with those values.
    [[nodiscard]] std::vector<Job> jobsAt(std::span<const JobPoint> points) const {
        JobResolver resolver = resolverOf(sweep_);
        std::vector<Job> jobs;
        jobs.reserve(points.size());
        for (const JobPoint& point : points) {
            jobs.push_back(jobOf(sweep_, resolver.resolve(point)));
        }
        return jobs;
    }

    const Sweep& sweep_;
    const JobFile& file_;
};

} // namespace

std::unique_ptr<JobSpace> fileJobSpace(const Sweep& sweep) {
    return std::make_unique<FileJobSpace>(sweep);
}

} // namespace kernelscope
