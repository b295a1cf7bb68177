#include "classroom/frames.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope {
namespace {

/// Limits on the trace, since a user's edited kernel can print anything.
constexpr std::size_t mostBarriers = 200;
constexpr std::size_t mostSlots = 2 * mostTracedElements;

Frame::Array withChanges(const TracedArray& now, const TracedArray& before) {
    Frame::Array array{now, std::vector<bool>(now.values.size())};
    for (std::size_t index = 0; index < now.values.size(); ++index) {
        array.changed[index] =
            now.values[index] != (index < before.values.size() ? before.values[index] : std::nullopt);
    }
    return array;
}

/// Parses the trace into the state of each work-group at each barrier, and at the end of the pass.
std::vector<std::vector<Frame::Group>> groupsByBarrier(std::string_view printed, const Pass& pass) {
    const std::size_t groups = std::min(pass.groups, mostTracedElements);
    const std::vector<Frame::Group> empty(groups, {std::vector<bool>(pass.groupSize), {}});
    std::vector<std::vector<Frame::Group>> stages{empty};
    std::vector<std::size_t> barriersPassed(groups * pass.groupSize);
    for (const std::string& line : split(printed, '\n')) {
        const std::vector<std::string> words = split(line, ' ');
        const auto number = [&](std::size_t word) {
            return word < words.size() ? parseNumber(words[word]) : std::nullopt;
        };
        const auto indexBelow = [&](std::size_t word, std::size_t limit) {
            return number(word) >= 0 && number(word) < limit
                       ? static_cast<std::size_t>(number(word).value_or(0))
                       : limit;
        };
        const std::size_t group = indexBelow(1, groups);
        const std::size_t item = indexBelow(2, pass.groupSize);
        if (group == groups || item == pass.groupSize) {
            continue;
        }
        std::size_t& passed = barriersPassed[(group * pass.groupSize) + item];
        Frame::Group& view = stages[passed][group];
        if (words[0] == "@a") {
            view.active[item] = true;
        } else if (const std::size_t slot = indexBelow(3, mostSlots); words[0] == "@v" && slot < mostSlots) {
            view.local.now.values.resize(std::max(view.local.now.values.size(), slot + 1));
            view.local.now.values[slot] = static_cast<double>(number(4).value_or(0));
        } else if (words[0] == "@b" && passed < mostBarriers) {
            view.local.now.name = words.back();
            stages.resize(std::max(stages.size(), ++passed + 1), empty);
        }
    }
    return stages;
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
    const std::vector<Frame::Array> before =
        frames_.empty() ? std::vector<Frame::Array>() : frames_.back().global;
    auto stages = groupsByBarrier(std::exchange(printed_, ""), pass);
    const std::string title = pass.groups > 0 ? fmt::format("Pass {}, {}", ++launches_, pass.name)
                                              : "Before the launch: " + pass.name;
    for (std::size_t barrier = 0; barrier + 1 < stages.size(); ++barrier) {
        Frame frame{fmt::format("{}: after barrier {}", title, barrier + 1), true, {}, stages[barrier]};
        std::ranges::transform(before, std::back_inserter(frame.global),
                               [](const Frame::Array& each) { return withChanges(each.now, each.now); });
        for (std::size_t group = 0; group < frame.groups.size(); ++group) {
            frame.groups[group].local =
                withChanges(stages[barrier][group].local.now,
                            barrier > 0 ? stages[barrier - 1][group].local.now : TracedArray());
        }
        frames_.push_back(std::move(frame));
    }
    Frame last{frames_.empty() ? "At the start" : title + (pass.groups > 0 ? ": at its end" : ""),
               false,
               {},
               stages.back()};
    for (std::size_t index = 0; index < pass.memory.size(); ++index) {
        last.global.push_back(
            withChanges(pass.memory[index], index < before.size() ? before[index].now : pass.memory[index]));
    }
    frames_.push_back(std::move(last));
}

} // namespace kernelscope
