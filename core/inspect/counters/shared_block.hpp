#pragma once

#include "inspect/counters/cuda_translation.hpp"
#include "measure/backend.hpp"
#include "measure/stepwise_trial.hpp"

#include <QFile>

namespace kernelscope {

/// A copy of a trial's buffers, in a file in memory that another process can map. The file is in no folder,
/// and so cannot be left behind.
class SharedBlock {
public:
    /// Throws Unsupported if the host has no room for it.
    explicit SharedBlock(Trial& trial);

    [[nodiscard]] const BlockLayout& layout() const { return layout_; }
    /// A path by which another process can open the copy while this object lives.
    [[nodiscard]] QString path() const;

    /// Whether the trial's outputs, with their guards, have the same bytes as the copy's.
    [[nodiscard]] bool hasSameOutputs() const;
    /// Overwrites the trial's buffers, with their guards, from the copy.
    void copyBack() const;

private:
    [[nodiscard]] std::span<std::byte> bytesOf(std::size_t buffer) const;

    const LaunchPlan& plan_;
    StepwiseTrial& trial_;
    BlockLayout layout_;
    QFile file_;
    std::span<std::byte> bytes_;
};

} // namespace kernelscope
