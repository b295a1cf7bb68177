#pragma once

// A probe is a built-in case that measures one property of a device for its portrait. It is planned,
// validated and timed like any other, but users cannot choose it as a case. Each function below makes a
// probe's problem. Its `work` sets how long a launch takes, and leaves the result's rate as it is.

#include "cases/built_in_case.hpp"

namespace kernelscope {

/// A chase through a working set of `bytes`. The work is the number of loads, which count as operations.
Problem latencyProblem(const DeviceInfo& device, std::uint64_t bytes, std::uint64_t work);
/// The size of each working set must be a multiple of this.
inline constexpr std::uint64_t probeRowBytes = 4 * KiB;
/// Reads a working set of `bytes` again and again. The work is the number of rows, but at least the whole
/// set.
Problem bandwidthProblem(const DeviceInfo& device, std::uint64_t bytes, std::uint64_t work);
/// Reads one word in every `strideBytes` of a buffer of `bytes`. Only those words count as moved.
Problem strideProblem(std::uint64_t bytes, std::uint64_t strideBytes);

// The work of these three is a number of rounds.

/// Multiply-adds, which count as two operations each.
Problem rateProblem(const DeviceInfo& device, ElementType type, std::uint64_t work);
Problem localBandwidthProblem(const DeviceInfo& device, std::uint64_t work);
/// Atomic additions, which count as operations.
Problem atomicsProblem(const DeviceInfo& device, bool isLocal, bool isContended, std::uint64_t work);

/// What all probes share. A probe has one variant, whose kernel is kernels/probes/NAME.cl. Its input and its
/// output are of u32, and its parameters are whole numbers.
class Probe : public BuiltInCase {
public:
    explicit Probe(const std::string& name);

    /// Adds the defines that all probes get.
    void prepare(PlanBuilder& plan) const final;
    /// Throws Unsupported, since a probe measures a device's kernels.
    [[nodiscard]] HostSolver hostSolver(const Problem& problem) const final;
    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const final;

    [[nodiscard]] Problem problem(std::uint64_t size,
                                  const std::map<std::string, std::uint64_t>& numbers) const;

protected:
    /// Adds the probe's own defines and buffers, and its launch.
    virtual void plan(PlanBuilder& plan) const = 0;
    [[nodiscard]] virtual std::uint64_t outputSize(const Problem& problem) const = 0;

    static std::uint64_t number(const Problem& problem, const std::string& name);
    /// Passes on the whole of the right output.
    static void expectWords(std::span<const std::uint32_t> words, const Expect& expect);
};

/// Whether the device runs work-items in waves. If not, it is a CPU, where a probe's group has one work-item,
/// which uses wide vectors.
bool runsInWaves(const DeviceInfo& device);

// The first three are defined in memory_probes.cpp, and the others in unit_probes.cpp.
const Probe& latencyProbe();
const Probe& bandwidthProbe();
const Probe& strideProbe();
const Probe& rateProbe();
const Probe& localBandwidthProbe();
const Probe& atomicsProbe();

} // namespace kernelscope
