#pragma once

#include "recording/control/program_comparison.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// Says why any launches of the override's kernel ran unchanged, and last how many it has changed. Each entry
/// is a clause for one line.
std::vector<std::string> linesOnOutcome(const LaunchFilter& launches, const Recording::OrderOutcome& outcome);

/// "blur takes 1.00 ms instead of 4.00 ms, which is 4.00 times as fast.", or why the override was not carried
/// out.
std::string sentenceOnKernelGain(const LaunchFilter& launches, const ProgramComparison::KernelGain& gain);
/// The whole program's times with and without the overrides, or that they change what it does.
std::string sentenceOnWallGain(const ProgramComparison::WallGain& gain);

/// The program before and after. `subject` names what was put into it.
Report reportOfGains(const std::string& subject, std::span<const OverrideOrder> orders,
                     const OverrideGains& gains);

} // namespace kernelscope
