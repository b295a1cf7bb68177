#pragma once

#include "model/pass.hpp"

#include <string_view>

namespace kernelscope {

/// Memory at one moment of a traced job: after a barrier, or after a pass. A pass is one command of the job,
/// such as a kernel launch.
struct Frame {
    struct Array {
        TracedArray now;
        std::vector<bool> changed; ///< Whether each element changed since the previous frame.
    };

    struct Group {
        std::vector<bool> active; ///< Whether each work-item did any work since the previous frame.
        Array local;              ///< Local memory. Empty in the frame at the end of a pass.
    };

    std::string title;
    bool isAtBarrier = false;
    std::vector<Array> global; ///< At a barrier, this is global memory from before the pass.
    std::vector<Group> groups;

    [[nodiscard]] std::size_t activeCount() const;
    /// Whether this is a level of the algorithm: a barrier before which some work-item was active.
    [[nodiscard]] bool isRound() const { return isAtBarrier && activeCount() > 0; }
};

/// Builds frames from a traced job's printf output and passes. Work-groups run in any order on a device, but
/// are shown in lockstep: one frame for every group's first barrier, one for the second, and so on.
class FrameRecorder {
public:
    void addPrinted(std::string_view text) { printed_ += text; }
    /// Turns the text printed since the previous pass into one frame for each barrier, and adds a frame for
    /// the end of the pass.
    void addPass(const Pass& pass);
    [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }

private:
    std::string printed_;
    std::vector<Frame> frames_;
    std::size_t launches_ = 0;
};

} // namespace kernelscope
