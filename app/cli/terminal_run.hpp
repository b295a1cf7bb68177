#pragma once

#include "analysis/tally.hpp"
#include "runs/run_outputs.hpp"

namespace kernelscope {

/// Runs a campaign to its end with a progress bar, cancels it on Ctrl-C, and counts how the jobs ended.
/// The bar names the job, unless `progressText` has something to say. Throws InputError if one of `files`
/// cannot be written.
Tally runInTerminal(JobQueue& queue, RunOutputs& files, std::shared_ptr<Campaign> campaign,
                    const std::string& command, const std::function<void(const Result&)>& show,
                    const std::function<std::string()>& progressText = {});

/// Prints the row's message, if any, to standard error. Use it when the CSV goes to standard output.
void printMessageOf(const Result& row);

} // namespace kernelscope
