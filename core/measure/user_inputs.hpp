#pragma once

#include "measure/backend.hpp"
#include "plan/other_inputs.hpp"

#include <map>

namespace kernelscope {

/// The values that a user's buffers start with. Generated ones are cached while the following jobs need them.
class UserInputs {
public:
    /// Frees the generated values that this workload cannot reuse.
    void switchTo(const UserWorkload& workload);

    /// Generates the values if they are not cached yet. Empty if the buffer starts out as garbage.
    std::optional<ArrayView> valuesOf(std::size_t buffer, InputSet set);

    /// The timed values, as Trial::load() takes them.
    std::vector<ArrayView> uploads();

    /// Gives a trial that has the inputs `from` those of `set`. Returns false if they are the same.
    bool change(Trial& trial, InputSet from, InputSet set);

    /// Gives the trial values that no launch has had, different for each `number`. They are not cached.
    /// Returns false if no input can be replaced.
    bool giveUnseen(Trial& trial, std::uint64_t number) const;

    /// The given arrays, and those that have been generated so far.
    [[nodiscard]] std::vector<std::shared_ptr<const HostArray>> arrays() const;

private:
    struct Generated {
        InputRecipe recipe;
        std::shared_ptr<const HostArray> values;
    };

    UserWorkload workload_;
    std::map<std::pair<std::size_t, InputSet>, Generated> generated_; ///< By buffer and the recipe's set.
};

} // namespace kernelscope
