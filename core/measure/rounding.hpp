#pragma once

#include "measure/reference_run.hpp"

namespace kernelscope {

/// How large the terms behind each output element are, for one set of inputs. The allowed rounding error
/// grows with this scale. The scales depend on the problem, so all kernels that solve it can share them.
struct RoundingScales {
    /// For each buffer, an f32 scale for each element. The relative tolerance applies to the scale if that
    /// exceeds the expected value. Null for a buffer that has no scales.
    std::vector<std::shared_ptr<const HostArray>> byBuffer;
    /// An estimate of how many terms are added up for one output element.
    double terms = 1;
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

/// Runs the kernel a few more times with changed float inputs, and raises `scales` by how far the outputs
/// move. Returns whether the scales now explain every error. The trial gets its inputs and outputs back.
///
/// The idea: a sum whose large terms cancel has a small value and a large rounding error. It also responds
/// strongly to a small change of its inputs, so the response shows how large the terms are.
///
/// It runs the kernel under test, since an expected file has no answer for other inputs. A wrong kernel gains
/// little by that, because the allowed error is only a small share of the response. That also holds if a
/// data race adds noise to the response. A response far beyond the job's numbers must also be smooth.
bool measureRounding(const InexactRun& run, RoundingScales& scales, RunObserver& observer);

} // namespace kernelscope
