#include "workflows/run_workflow.hpp"

#include "paired/run_campaign.hpp"
#include "runs/input_files.hpp"
#include "runs/sweep_builder.hpp"
#include "search/tunings_file.hpp"

namespace kernelscope {

PreparedRun prepareRun(const RunOptions& options, const OutputOptions& outputs,
                       const DeviceChooser& chooseDevices) {
    Sweep sweep = buildSweep(options);
    requireInputsNotOverwritten(options, sweep, outputPathsOf(outputs));
    std::vector<Batch> batches = expandOnChosenDevices(sweep, chooseDevices);
    if (!options.ignoresTunings) {
        applyTunings(readTunings(), batches);
    }
    return {std::move(sweep), std::move(batches), outputs, toCommandLine(options)};
}

std::unique_ptr<ActiveRun> openRun(PreparedRun prepared, JobQueue& queue) {
    // For a resumed run, RunOutputs takes the jobs that are done out of the batches, so it must come first.
    auto files = std::make_unique<RunOutputs>(prepared.outputs, prepared.batches, queue);
    auto campaign = std::make_shared<RunCampaign>(std::move(prepared.batches), files->earlierRows());
    return std::make_unique<ActiveRun>(queue, std::move(campaign), std::move(files), prepared.command);
}

void FastestRows::add(const Result& row) {
    // isMeasured() is false for a row with a wrong answer, so that such a row cannot be the fastest.
    if (!hasSeveralShapes_ || !isMeasured(row.status)) {
        return;
    }
    const ProblemOnDevice problem{row.host, row.deviceIndex, row.caseName, row.type, row.size, row.sizes};
    const auto known = fastest_.find(problem);
    if (known == fastest_.end() || row.medianUs < known->second.medianUs) {
        fastest_.insert_or_assign(problem, row);
    }
}

std::vector<Result> FastestRows::rows() const {
    std::vector<Result> rows;
    for (const auto& [problem, row] : fastest_) {
        rows.push_back(row);
    }
    return rows;
}

} // namespace kernelscope
