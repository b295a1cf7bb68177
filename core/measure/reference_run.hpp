#pragma once

#include "measure/user_inputs.hpp"

namespace kernelscope {

/// What each buffer must hold after a run. An entry is null if the buffer's right values are unknown.
using Answer = std::vector<std::shared_ptr<const HostArray>>;

/// What a user's reference kernel, or an answer source, leaves in the buffers. An answer source is another
/// job whose outputs this one must match (see UserWorkload::answerSource).
///
/// Elements that it does not write keep their garbage, so the kernel under test must not write them either.
/// There is no entry for scratch, or for an input that it leaves alone.
struct ReferenceRuns {
    std::map<StartState, Answer> answers; ///< For the timed inputs with any garbage, and for `otherInputs`.
    /// The workload's other inputs. A set that gave no usable answer is replaced by a milder one, or left
    /// out.
    std::vector<InputSet> otherInputs;
    std::optional<std::string> flaw; ///< Set if two runs on the timed inputs disagree.
};

/// `inputs` must have been switched to `workload`. Throws the same errors as running a job.
ReferenceRuns runReference(const UserWorkload& workload, UserInputs& inputs, Backend& backend,
                           RunObserver& observer);

} // namespace kernelscope
