#include "setup/run_outputs.hpp"

namespace kernelscope {

RunOutputs::RunOutputs(const OutputOptions& options, std::vector<Batch>& batches, JobQueue& queue) {
    if (!options.dump.empty()) {
        if (batches.size() != 1 || batches.front().jobs.size() != 1) {
            throw InputError(
                "--dump saves the output of one job; give one device, case, variant, type and size");
        }
        batches.front().jobs.front().returnsOutput = true;
        NpyWriter* dump = &dump_.emplace(options.dump);
        connect(&queue, &JobQueue::outputReceived, this, [this, dump, &queue](const ArrayPiece& piece) {
            guarded(queue, [&] { dump->append(piece.view(), piece.totalSize); });
        });
    }
    if (!options.csv.empty()) {
        ResultsCsvStream* csv = &csv_.emplace(options.csv);
        connect(&queue, &JobQueue::jobFinished, this,
                [this, csv, &queue](const Result& row) { guarded(queue, [&] { csv->append(row); }); });
    }
}

void RunOutputs::guarded(JobQueue& queue, const std::function<void()>& write) {
    if (failure_) {
        return;
    }
    try {
        write();
    } catch (const InputError& error) {
        failure_ = error.what();
        QMetaObject::invokeMethod(&queue, &JobQueue::cancel, Qt::QueuedConnection);
    }
}

} // namespace kernelscope
