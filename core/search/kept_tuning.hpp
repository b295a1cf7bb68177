#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// A saved tuning winner, which `auto` uses on one device with one driver.
struct KeptTuning {
    std::string device;
    std::string driver;
    std::string caseName;
    ElementType type = ElementType::F32;
    std::uint64_t size = 0;
    ParameterList parameters;

    std::string variant;
    DispatchSettings dispatch;
    std::string timestamp;

    static KeptTuning of(const Result& winner);
    /// Whether `row` has the same device, driver, case, type and parameters. The size is ignored.
    [[nodiscard]] bool matchesExceptSize(const Result& row) const;
    /// For example, "scan i32 2^24 on DEVICE (driver 580): single-pass, group 128, items 48".
    [[nodiscard]] std::string describe() const;
    bool operator==(const KeptTuning&) const = default;
};

/// For each job with an automatic variant and dispatch, applies the tuning of the nearest size, if that is
/// within a factor of two.
void applyTunings(std::span<const KeptTuning> tunings, std::span<Batch> batches);

} // namespace kernelscope
