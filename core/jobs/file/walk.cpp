#include "jobs/file/walk.hpp"

#include "jobs/file/axis_values.hpp"

namespace kernelscope {

Walk::Walk(const JobFile& file, std::span<const JobAxis> axes, std::span<const LocatedText> constraints,
           Variables fixed)
    : variables_(std::move(fixed)), tests_(axes.size() + 1), positions_(axes.size()) {
    for (const JobAxis& axis : axes) {
        axes_.push_back({axis.name, {}});
        for (const std::string& value : axis.values) {
            axes_.back().numbers.push_back(numberOfValue(value));
        }
    }
    for (const LocatedText& constraint : constraints) {
        const SourceLine place = file.place(constraint.line);
        Expression condition = inContext(place, [&] { return Expression(constraint.text); });
        const std::vector<std::string> names = condition.names();
        // The constraint can be tested once the last axis that it names has a value.
        std::size_t depth = axes.size();
        while (depth > 0 && std::ranges::count(names, axes[depth - 1].name) == 0) {
            --depth;
        }
        tests_[depth].push_back({std::move(condition), place});
    }
}

Walk::End Walk::run(std::uint64_t tries, const Visit& visit, std::mt19937_64* random) {
    triesLeft_ = tries;
    return walkFrom(0, visit, random);
}

bool Walk::allows(Positions positions) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        if (!meetsConstraintsAt(axis)) {
            return false;
        }
        setValue(axis, positions[axis]);
    }
    return meetsConstraintsAt(axes_.size());
}

/// Walks through the axes from `depth` on, with the values that the axes before it have now.
Walk::End Walk::walkFrom(std::size_t depth, const Visit& visit, std::mt19937_64* random) {
    if (triesLeft_ == 0) {
        return End::OutOfTries;
    }
    --triesLeft_;
    if (!meetsConstraintsAt(depth)) {
        // All combinations that start with these values are ruled out, and the walk goes on with the next.
        return End::Finished;
    }
    if (depth == axes_.size()) {
        return visit(positions_) ? End::Finished : End::Stopped;
    }
    const std::size_t count = axes_[depth].numbers.size();
    std::size_t first = 0;
    if (random != nullptr) {
        first = (*random)() % count;
    }
    End end = End::Finished;
    for (std::size_t step = 0; step < count && end == End::Finished; ++step) {
        setValue(depth, (first + step) % count);
        end = walkFrom(depth + 1, visit, random);
    }
    return end;
}

/// Gives the axis its value at `position`. A word is no variable for the constraints, so it only removes the
/// axis's previous number.
void Walk::setValue(std::size_t axis, std::size_t position) {
    positions_[axis] = position;
    if (const auto& number = axes_[axis].numbers[position]) {
        variables_[axes_[axis].name] = *number;
    } else {
        variables_.erase(axes_[axis].name);
    }
}

bool Walk::meetsConstraintsAt(std::size_t depth) const {
    return std::ranges::all_of(tests_[depth], [this](const Test& test) {
        return inContext(test.place, [&] { return test.condition.evaluate(variables_); }) != 0;
    });
}

} // namespace kernelscope
