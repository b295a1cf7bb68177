// A lesson traces a job to show its memory step by step. The kernel reports its local memory and its active
// work-items with printf, and the worker sends global memory after each command. This file joins the two into
// frames.

#include "classroom/frames.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope {
namespace {

/// Limits on the trace, since a user's edited kernel can print anything.
constexpr std::size_t mostBarriers = 200;
constexpr std::size_t mostLocalElements = 2 * mostTracedElements;

/// Returns `now`, with a mark on each element that is new or differs from `before`.
Frame::Array withChanges(const TracedArray& now, const TracedArray& before) {
    Frame::Array array{now};
    for (std::size_t index = 0; index < now.values.size(); ++index) {
        std::optional<double> oldValue;
        if (index < before.values.size()) {
            oldValue = before.values[index];
        }
        array.changed.push_back(now.values[index] != oldValue);
    }
    return array;
}

Frame::Array withoutChanges(const TracedArray& array) {
    return withChanges(array, array);
}

/// One line that a traced kernel has printed:
///
///     @a GROUP ITEM              the work-item does some work
///     @v GROUP ITEM SLOT VALUE   local memory has this value at the index SLOT
///     @b GROUP ITEM NAME         the work-item has passed a barrier, and the local array has this name
struct TraceLine {
    std::vector<std::string> words;

    [[nodiscard]] std::optional<Number> numberAt(std::size_t position) const {
        if (position >= words.size()) {
            return std::nullopt;
        }
        return parseNumber(words[position]);
    }

    /// Empty unless the word is a number from 0 to below `limit`.
    [[nodiscard]] std::optional<std::size_t> indexAt(std::size_t position, std::size_t limit) const {
        const std::optional<Number> number = numberAt(position);
        if (number && *number >= 0 && *number < static_cast<Number>(limit)) {
            return static_cast<std::size_t>(*number);
        }
        return std::nullopt;
    }
};

/// Parses the trace into the state of each work-group at each barrier, as result[barrier][group]. The last
/// entry is the state at the end of the pass.
std::vector<std::vector<Frame::Group>> groupsByBarrier(std::string_view printed, const Pass& pass) {
    // The limit on an array's traced elements also serves as the limit on groups.
    const std::size_t groups = std::min(pass.groups, mostTracedElements);
    // A stage is the state of all groups at one barrier. A new one has no active work-item and no local
    // memory.
    const std::vector<Frame::Group> empty(groups, {std::vector<bool>(pass.groupSize), {}});
    std::vector<std::vector<Frame::Group>> stages{empty};
    std::vector<std::size_t> barriersPassed(groups * pass.groupSize); // For each work-item.
    for (const std::string& text : split(printed, '\n')) {
        const TraceLine line{split(text, ' ')};
        // The positions count the words of a TraceLine, of which the kind is word 0.
        const auto group = line.indexAt(1, groups);
        const auto item = line.indexAt(2, pass.groupSize);
        if (!group || !item) {
            continue; // Not a trace line, or one of a group that is not shown.
        }
        std::size_t& passed = barriersPassed[(*group * pass.groupSize) + *item];
        Frame::Group& state = stages[passed][*group];
        TracedArray& localArray = state.local.now;
        const std::string& kind = line.words.front();
        const auto slot = line.indexAt(3, mostLocalElements);
        if (kind == "@a") {
            state.active[*item] = true;
        } else if (kind == "@v" && slot) {
            localArray.values.resize(std::max(localArray.values.size(), *slot + 1));
            localArray.values[*slot] = static_cast<double>(line.numberAt(4).value_or(0));
        } else if (kind == "@b" && passed < mostBarriers) {
            localArray.name = line.words.back();
            ++passed;
            stages.resize(std::max(stages.size(), passed + 1), empty);
        }
    }
    return stages;
}

/// Returns the groups at one barrier, with marks on the local memory that has changed since the barrier
/// before.
std::vector<Frame::Group> groupsWithChanges(const std::vector<std::vector<Frame::Group>>& stages,
                                            std::size_t barrier) {
    std::vector<Frame::Group> groups = stages[barrier];
    for (std::size_t group = 0; group < groups.size(); ++group) {
        TracedArray before;
        if (barrier > 0) {
            before = stages[barrier - 1][group].local.now;
        }
        groups[group].local = withChanges(groups[group].local.now, before);
    }
    return groups;
}

} // namespace

std::size_t Frame::activeCount() const {
    std::size_t count = 0;
    for (const Group& group : groups) {
        count += static_cast<std::size_t>(std::count(group.active.begin(), group.active.end(), true));
    }
    return count;
}

void FrameRecorder::addPass(const Pass& pass) {
    std::vector<Frame::Array> before; // Global memory as the previous pass has left it.
    if (!frames_.empty()) {
        before = frames_.back().global;
    }
    const auto stages = groupsByBarrier(printed_, pass);
    printed_.clear();
    const bool isLaunch = pass.groups > 0;
    std::string title = "Before the launch: " + pass.name;
    if (isLaunch) {
        ++launches_;
        title = fmt::format("Pass {}, {}", launches_, pass.name);
    }

    // The last stage is the end of the pass and not a barrier, and gets its frame below.
    for (std::size_t barrier = 0; barrier + 1 < stages.size(); ++barrier) {
        Frame frame{.title = fmt::format("{}: after barrier {}", title, barrier + 1), .isAtBarrier = true};
        frame.groups = groupsWithChanges(stages, barrier);
        for (const Frame::Array& array : before) {
            frame.global.push_back(withoutChanges(array.now));
        }
        frames_.push_back(std::move(frame));
    }

    // The frame for the end of the pass shows what the pass has changed in global memory.
    Frame last{.title = title, .groups = stages.back()};
    if (frames_.empty()) {
        last.title = "At the start";
    } else if (isLaunch) {
        last.title += ": at its end";
    }
    for (std::size_t index = 0; index < pass.memory.size(); ++index) {
        if (index < before.size()) {
            last.global.push_back(withChanges(pass.memory[index], before[index].now));
        } else {
            last.global.push_back(withoutChanges(pass.memory[index]));
        }
    }
    frames_.push_back(std::move(last));
}

} // namespace kernelscope
