#pragma once

#include "analysis/shown_rows.hpp"

namespace kernelscope {

/// Sets devices side by side: a column for each device, and a line for each job. The first device is the one
/// that the others are measured against.
///
/// A device has one column however many runs its rows come from, unless it has run a job twice. It then
/// gets another column, so that no result is hidden.
class DeviceTable {
public:
    struct Device {
        std::string label;    ///< Short, with only enough detail to tell it from the others.
        std::string fullName; ///< The same, but with the name as the driver gives it.
        std::string key;      ///< As deviceKeyOf() gives it.
        bool isRecording = false;
        /// The geometric mean of its speed-ups, over the `comparedJobs` that have one.
        std::optional<double> meanSpeedUp;
        std::size_t comparedJobs = 0;
    };

    /// One job on one device.
    struct Cell {
        std::optional<std::size_t> row; ///< Empty if the device did not run the job.
        Status status = Status::Cancelled;
        std::optional<double> medianUs;
        std::optional<double> speedUp; ///< The first device's time divided by this one's.
        bool isUncertain = false;      ///< Its own time has a wide confidence interval.
        bool isUnsteady = false;       ///< That holds for one of the two times behind its speed-up.
    };

    struct Line {
        std::string job;
        std::vector<Cell> cells; ///< One for each device.
    };

    DeviceTable() = default;
    /// The devices are in the order of their rows. A search counts with its winner only.
    explicit DeviceTable(const ShownRows& shown);

    /// Moves a device to the front, so that the others are measured against it.
    void putFirst(std::size_t device);

    [[nodiscard]] const std::vector<Device>& devices() const { return devices_; }
    /// By case, and then by size. The jobs that only one device has run come last.
    [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

private:
    void computeSpeedUps();

    std::vector<Device> devices_;
    std::vector<Line> lines_;
};

} // namespace kernelscope
