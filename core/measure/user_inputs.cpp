// An InputSet says which values the buffers have in a run: Timed is the job's own data, and the other sets
// only validate. recipeOf() gives the recipe from which a buffer's values for a set are generated, and equal
// recipes give equal values. A buffer has no recipe if it keeps the values of a file, or starts as garbage.

#include "measure/user_inputs.hpp"

namespace kernelscope {

void UserInputs::switchTo(const UserWorkload& workload) {
    workload_ = workload;
    std::erase_if(generated_, [&](const auto& entry) {
        const auto [buffer, set] = entry.first;
        return buffer >= workload.buffers.size() || recipeOf(workload, buffer, set) != entry.second.recipe;
    });
}

std::optional<ArrayView> UserInputs::valuesOf(std::size_t buffer, InputSet set) {
    if (const auto recipe = recipeOf(workload_, buffer, set)) {
        // The recipe's set may differ from `set`. A buffer that may decide an address, for example, has the
        // same values in several sets, and these share one entry.
        Generated& generated = generated_[{buffer, recipe->set}];
        if (!generated.values) {
            generated = {*recipe, std::make_shared<HostArray>(generateValues(*recipe))};
        }
        return generated.values->view();
    }
    if (const auto& given = workload_.arrays.at(buffer).values) {
        return given->view().slice(0, workload_.buffers[buffer].count());
    }
    return std::nullopt;
}

// The order is that of the plan's uploaded buffers: first the inputs, and then the originals, from which
// outputs and scratch buffers that start with data are restored before each run.
std::vector<ArrayView> UserInputs::uploads() {
    std::vector<ArrayView> views;
    std::vector<ArrayView> originals;
    for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
        const std::optional<ArrayView> values = valuesOf(index, InputSet::Timed);
        if (!values) {
            continue;
        }
        if (workload_.buffers[index].role == BufferRole::Input) {
            views.push_back(*values);
        } else {
            originals.push_back(*values);
        }
    }
    views.insert(views.end(), originals.begin(), originals.end());
    return views;
}

bool UserInputs::change(Trial& trial, InputSet from, InputSet set) {
    bool hasChanged = false;
    for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
        if (recipeOf(workload_, index, from) == recipeOf(workload_, index, set)) {
            continue;
        }
        trial.setInput(index, valuesOf(index, set).value_or(ArrayView()));
        hasChanged = true;
    }
    return hasChanged;
}

bool UserInputs::giveUnseen(Trial& trial, std::uint64_t number) const {
    bool hasChanged = false;
    for (std::size_t index = 0; index < workload_.buffers.size(); ++index) {
        // Unrelated is the set without a known answer. Where that is safe, it ignores stated ranges, and
        // replaces the values of files too.
        auto recipe = recipeOf(workload_, index, InputSet::Unrelated);
        if (recipe && isReplaced(workload_, index, InputSet::Unrelated)) {
            // The 1 passes over the seed of the unrelated inputs themselves, which a launch may have had.
            recipe->seed += 1 + number;
            trial.setInput(index, generateValues(*recipe).view());
            hasChanged = true;
        }
    }
    return hasChanged;
}

std::vector<std::shared_ptr<const HostArray>> UserInputs::arrays() const {
    std::vector<std::shared_ptr<const HostArray>> all;
    for (const BufferArrays& given : workload_.arrays) {
        if (given.values) {
            all.push_back(given.values);
        }
    }
    for (const auto& [key, generated] : generated_) {
        if (generated.values) {
            all.push_back(generated.values);
        }
    }
    return all;
}

} // namespace kernelscope
