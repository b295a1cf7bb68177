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

    /// As JobData::changeInputs().
    bool change(Trial& trial, InputSet from, InputSet set);

    /// As JobData::giveUnseenInputs().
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
