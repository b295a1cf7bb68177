#include "workflows/fair_start.hpp"

#include "base/includes.hpp"
#include "formats/data_file.hpp"
#include "formats/npy.hpp"
#include "jobs/file/job_toml.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "workers/job_queue.hpp"

#include <QEventLoop>

namespace kernelscope {
namespace {

/// Tries stricter forms of a captured job for one of its buffers, and takes the first that the unchanged
/// kernel passes.
class StartChooser {
public:
    StartChooser(Replay& replay, const std::string& buffer, const std::string& timeout,
                 const CampaignRunner& runToEnd)
        : replay_(replay), job_(replay.job.job()), index_(job_.findBuffer(buffer).value_or(0)),
          timeout_(timeout), runToEnd_(runToEnd) {}

    void choose(const ParameterUse& use) {
        // A later launch often writes the values that a buffer holds already, so it does not look like an
        // output.
        JobBuffer& buffer = job_.buffers[index_];
        const bool looksUnchanged = buffer.role != BufferRole::Output;
        if (!looksUnchanged && !buffer.expect.isGiven()) {
            return; // The kernel does not reproduce this output.
        }
        if (looksUnchanged) {
            buffer.role = BufferRole::Output;
            buffer.expect = buffer.file;
        }
        if (mayTakeGarbage(use) && (takeIfPassed(withStart({})) || tryGarbageWhereWritten())) {
            return;
        }
        if (looksUnchanged) {
            takeIfPassed(job_);
        }
    }

private:
    [[nodiscard]] std::vector<Batch> batchesOf(const JobFile& job) const {
        const Sweep sweep = buildSweep({.samples = "3",
                                        .timeout = timeout_,
                                        .jobFile = replay_.job.path(),
                                        .jobText = formatJobFile(job)});
        return expandSweep(sweep, std::span(&replay_.device, 1));
    }

    /// Garbage in a buffer from which the kernel takes addresses or the lengths of loops could crash or hang
    /// it. The source's text gives only a guess at whether a buffer is read, so in other cases a run decides.
    [[nodiscard]] bool mayTakeGarbage(const ParameterUse& use) const {
        if (use.isAtomic) {
            return false;
        }
        if (!use.isRead) {
            return true;
        }
        const std::vector<UserBuffer> buffers = batchesOf(job_).front().jobs.front().user().buffers;
        return std::ranges::find(buffers, job_.buffers[index_].name, &UserBuffer::name)->influence !=
               Influence::Steers;
    }

    /// The job, with the buffer starting from this file. Without a file, an output starts as garbage.
    [[nodiscard]] JobFile withStart(const std::string& file) const {
        JobFile job = job_;
        job.buffers[index_].file = {file};
        return job;
    }

    bool takeIfPassed(const JobFile& job) {
        Result row = runToEnd_(std::make_shared<FixedCampaign>(batchesOf(job)));
        // Beside an output that is not compared, a job is at best unchecked.
        if (row.status != Status::Passed &&
            (replay_.unsteadyOutputs.empty() || row.status != Status::Unchecked)) {
            return false;
        }
        replay_.row = std::move(row);
        replay_.job.replace(job);
        return true;
    }

    /// What the kernel leaves in the buffer if that starts from this file. Empty if the run fails.
    [[nodiscard]] QByteArray resultFrom(const std::string& file) const {
        // A worker sends back a job's first output, so the buffer is made the only one.
        JobFile job = withStart(file);
        for (JobBuffer& buffer : job.buffers) {
            if (!buffer.file.isGiven()) {
                buffer.file = buffer.expect;
            }
            buffer.role = &buffer == &job.buffers[index_] ? BufferRole::Output : BufferRole::Scratch;
            buffer.expect = {};
        }
        std::vector<Batch> batches = batchesOf(job);
        batches.front().jobs.front().returnsOutput = true;

        QByteArray result;
        JobQueue queue;
        QEventLoop loop;
        QObject::connect(&queue, &JobQueue::outputReceived, &loop,
                         [&](const ArrayPiece& piece) { result += piece.bytes; });
        QObject::connect(&queue, &JobQueue::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
        queue.start(std::move(batches));
        loop.exec();
        return result;
    }

    /// For a kernel that writes only part of the buffer, such as all but an image's border. One run starts
    /// from the inverse of the expected bits. The elements that are right afterwards are those that the
    /// kernel writes. They start with that inverse, and the others with the program's values.
    bool tryGarbageWhereWritten() {
        const JobBuffer& buffer = job_.buffers[index_];
        const auto pathOf = [&](const std::string& name) { return pathBeside(replay_.job.path(), name); };
        ShapedArray start = readShapedDataFile(pathOf(buffer.file.text), "", buffer.name);
        const ShapedArray expected = readShapedDataFile(pathOf(buffer.expect.text), "", buffer.name);
        const std::span<const std::byte> right = expected.values.view().bytes;
        HostArray inverse(expected.values.view());
        std::ranges::transform(right, inverse.bytes().begin(), std::bit_not());

        const std::string name = replay_.job.dataFileOf(buffer.name, "-start");
        NpyWriter(pathOf(name), start.shape).append(inverse.view(), inverse.size());
        const QByteArray result = resultFrom(name);
        if (std::cmp_not_equal(result.size(), right.size())) {
            return false;
        }
        const std::size_t step = byteSize(inverse.type());
        bool writesAny = false;
        for (std::size_t at = 0; at < right.size(); at += step) {
            if (std::memcmp(result.constData() + at, &right[at], step) == 0) {
                std::memcpy(&start.values.bytes()[at], &inverse.bytes()[at], step);
                writesAny = true;
            }
        }
        if (!writesAny) {
            return false;
        }
        NpyWriter(pathOf(name), start.shape).append(start.values.view(), start.values.size());
        JobFile job = withStart(name);
        job.buffers[index_].comments["file"] = "The program's values, with garbage where the kernel writes.";
        return takeIfPassed(job);
    }

    Replay& replay_;
    JobFile job_;
    std::size_t index_; ///< Of the buffer in the job.
    const std::string& timeout_;
    const CampaignRunner& runToEnd_;
};

} // namespace

void giveOutputsAFairStart(Replay& replay, const std::string& timeout, const CampaignRunner& runToEnd) {
    for (const auto& [name, use] : replay.job.writtenBuffers()) {
        StartChooser(replay, name, timeout, runToEnd).choose(use);
    }
}

} // namespace kernelscope
