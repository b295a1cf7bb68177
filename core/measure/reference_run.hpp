#pragma once

#include "measure/user_inputs.hpp"

namespace kernelscope {

/// What each buffer must hold after a run. An entry is null if nothing says so.
using Answer = std::vector<std::shared_ptr<const HostArray>>;

/// What a user's reference kernel, or an answer source, leaves in the buffers.
///
/// Elements that it does not write keep their garbage, so the kernel under test must not write them either.
/// There is no entry for scratch, or for an input that it leaves alone.
struct ReferenceRuns {
    std::map<StartState, Answer> answers; ///< For the timed inputs with any garbage, and for `otherInputs`.
    std::vector<InputSet> otherInputs;    ///< The workload's, or milder ones where it had no answer.
    std::optional<std::string> flaw;      ///< Set if two runs on the timed inputs disagree.
};

/// `inputs` must have been switched to `workload`. Throws the same errors as running a job.
ReferenceRuns runReference(const UserWorkload& workload, UserInputs& inputs, Backend& backend,
                           RunObserver& observer);

} // namespace kernelscope
