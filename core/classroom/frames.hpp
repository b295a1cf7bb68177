#pragma once

#include "model/pass.hpp"

#include <string_view>

namespace kernelscope {

/// Memory at one moment of a traced job: after a barrier, or after a pass.
struct Frame {
    struct Array {
        TracedArray now;
        std::vector<bool> changed; ///< Since the frame before.
    };

    struct Group {
        std::vector<bool> active; ///< By work-item: whether it did something since the frame before.
        Array local;              ///< Without values in a frame after a pass.
    };

    std::string title;
    bool isAtBarrier = false;
    std::vector<Array> global; ///< At a barrier, as the pass found it.
    std::vector<Group> groups;

    [[nodiscard]] std::size_t activeCount() const;
    /// A level of the algorithm: someone worked before this barrier.
    [[nodiscard]] bool isRound() const { return isAtBarrier && activeCount() > 0; }
};

/// Turns what a traced job prints and reports into frames. Groups run in any order on a device; here their
/// first barriers share a frame, then their second, and so on.
class FrameRecorder {
public:
    void addPrinted(std::string_view text) { printed_ += text; }
    void addPass(const Pass& pass);
    [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }

private:
    std::string printed_;
    std::vector<Frame> frames_;
    std::size_t launches_ = 0;
};

} // namespace kernelscope
