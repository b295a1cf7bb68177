#pragma once

#include "measure/reference_run.hpp"

namespace kernelscope {

/// How much rounding can do to the outputs of one set of inputs. It belongs to the problem, so the kernels
/// that solve it can share it.
struct RoundingScales {
    /// By buffer, and null for some: an f32 for each element, as Tolerance::boundAt() takes it.
    std::vector<std::shared_ptr<const HostArray>> byBuffer;
    double terms = 1;         ///< As in Leeway.
    std::uint64_t nudges = 0; ///< The runs with changed inputs so far. It seeds the next run's changes.
};

/// A run whose floats are further from the answer than the tolerance allows for their own size.
struct InexactRun {
    Trial& trial; ///< It still holds the run's outputs.
    const UserWorkload& workload;
    UserInputs& inputs;
    StartState state;
    const Answer& answer;
    Leeway leeway;
};

/// Runs the kernel a few more times with slightly other floats, and grows `scales` by what its outputs do.
/// Returns whether they now explain every error. The trial gets its inputs and outputs back.
///
/// The idea: a sum whose large terms cancel has a small value and a large rounding error. It also responds
/// strongly to a small change of its inputs, so the response shows how large the terms are.
///
/// It runs the kernel under test, since an expected file has no answer for other inputs. A wrong kernel gains
/// little by that. It is allowed only a small share of its response, and the same goes for noise from a race.
bool measureRounding(const InexactRun& run, RoundingScales& scales, RunObserver& observer);

} // namespace kernelscope
