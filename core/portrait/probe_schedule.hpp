#pragma once

#include "model/portrait.hpp"
#include "model/result.hpp"

#include <deque>
#include <functional>

namespace kernelscope {

/// How much of a device is measured.
enum class SurveyScope : std::uint8_t {
    Limits, ///< Only the three probes behind DeviceRates: reading memory, f32 arithmetic and transfers.
    Full,   ///< Every probe, for a portrait.
};

/// The sizes at which transfers are timed, from the smallest up.
std::vector<std::uint64_t> transferSizes(const DeviceInfo& device, SurveyScope scope);

/// Decides which probes run on a device, and how much work each gets. Devices differ in speed by a factor of
/// ten thousand, so a probe starts with little work, and runs again with more until a launch is long enough
/// to time. The next point of its curve starts from that amount.
///
///     while (!schedule.isFinished()) {
///         schedule.digest(run(schedule.nextJob()));
///     }
class ProbeSchedule {
public:
    ProbeSchedule(const DeviceInfo& device, SurveyScope scope);

    [[nodiscard]] bool isFinished() const { return steps_.empty(); }
    [[nodiscard]] std::size_t remainingPoints() const { return steps_.size(); }
    /// The point that nextJob() is for, without a value.
    [[nodiscard]] const PortraitPoint& nextPoint() const { return steps_.front().point; }
    [[nodiscard]] Job nextJob() const;
    /// Takes the row of nextJob().
    void digest(const Result& row);

    [[nodiscard]] const DevicePortrait& points() const { return points_; }

private:
    /// One point that is still to be measured.
    struct Step {
        PortraitPoint point;
        std::function<Problem(std::uint64_t work)> problemWith;
        std::uint64_t leastWork = 1;
        std::uint64_t mostWork = 1;
    };

    void addMemorySteps(const DeviceInfo& device, SurveyScope scope);
    void addUnitSteps(const DeviceInfo& device, SurveyScope scope);
    /// Stores the first step's point, and moves on to the next step.
    void finishStep(const Result& row);
    /// The work that would give the first step a launch of the wanted length, if it runs as fast as `row`.
    [[nodiscard]] std::uint64_t workAfter(const Result& row) const;

    std::deque<Step> steps_;
    std::uint64_t work_ = 1; ///< Of nextJob().
    DevicePortrait points_;
};

} // namespace kernelscope
