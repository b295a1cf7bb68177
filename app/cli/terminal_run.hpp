#pragma once

#include "workflows/active_run.hpp"

namespace kernelscope {

/// A queue whose warnings, and whatever its kernels print, go to standard error.
class TerminalQueue : public JobQueue {
public:
    TerminalQueue();
};

/// Runs a campaign to its end with a progress bar, and cancels it on Ctrl-C. `show` gets each finished row.
/// The bar names the running job, unless `progressText` returns other text. Throws InputError if an output
/// file cannot be written, or if a job file has a mistake.
void runInTerminal(ActiveRun& run, const std::function<void(const Result&)>& show,
                   const std::function<std::string()>& progressText = {});

/// Runs a campaign with only a progress bar, as the CampaignRunner that some workflows take. Returns the last
/// row, even if its job failed, and throws Error if the user cancels.
Result runQuietly(const std::shared_ptr<Campaign>& campaign);

/// Prints the row's message, if any, to standard error. Use it when the CSV goes to standard output.
void printMessageOf(const Result& row);

} // namespace kernelscope
