#include "analysis/job_key.hpp"

#include <set>
#include <unordered_map>

namespace kernelscope {
namespace {

/// Joins all that defines the row's job into one text, with a line for each setting. The caller chooses the
/// variant and the dispatch: either those that the user gave, or those that ran.
std::string keyOf(const Result& row, std::string_view variant, const DispatchSettings& dispatch) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", row.caseName, nameOf(row.type),
                       row.size, row.input, row.seed.value_or(0), formatParameters(row.settings()),
                       nameOf(row.cache), row.copyBack, variant, formatExtent(dispatch.grid),
                       formatExtent(dispatch.group), dispatch.wave.value_or(0), dispatch.items.value_or(0));
}

} // namespace

std::string givenSettingsKey(const Result& row) {
    return keyOf(row, row.automatic.variant ? "auto" : row.variant, row.givenDispatch());
}

std::string launchKey(const Result& row) {
    return keyOf(row, row.variant, {row.grid(), row.group(), row.wave, row.items});
}

namespace {

/// The rows of an earlier run that no job of this run has been matched with yet. A job claims a row, which
/// removes the row, so each row stands for at most one job. Cancelled rows, and rows with fewer rounds than
/// this run asks for, are left out, so that their jobs run again.
class UnclaimedRows {
public:
    UnclaimedRows(std::span<const Batch> batches, std::span<const Result> rows) {
        // All jobs of a run ask for the same number of rounds, so any job can tell it.
        std::uint64_t rounds = 1;
        for (const Batch& batch : batches) {
            hosts_.insert(batch.device.host);
            if (!batch.jobs.empty()) {
                rounds = batch.jobs.front().method.rounds;
            }
        }
        for (const Result& row : rows) {
            const bool lacksRounds = isMeasured(row.status) && row.rounds.value_or(1) < rounds;
            if (row.status != Status::Cancelled && !lacksRounds) {
                rows_.emplace(keyOnDevice(row), &row);
            }
            if (row.isFromJobFile && row.identity.empty()) {
                sizesOfOldRows_.insert(row.size);
            }
        }
    }

    /// `wanted` is a job's row before it has run, from Result::of(). Removes and returns the matching row, or
    /// null if there is none.
    ///
    /// An exact match is tried first. Three functions, each calling the next, then loosen one part of it
    /// each: this one the device's name, claimWithAnyIdentity() the identity, and claimOnAnyHost() the host.
    const Result* claim(Result wanted) {
        if (const Result* row = claimWithAnyIdentity(wanted)) {
            return row;
        }
        // An older row may name an AMD card only as its driver does, such as "gfx1030".
        wanted.device = driversNameOf(wanted.device);
        return claimWithAnyIdentity(wanted);
    }

private:
    /// Tries the job's identity first, and then the rows that were written without one. The identity is a
    /// hash of the user's files and settings that decide the result.
    const Result* claimWithAnyIdentity(Result wanted) {
        const Result* row = claimOnAnyHost(wanted);
        if (row != nullptr || wanted.identity.empty()) {
            return row;
        }
        // Rows of earlier releases have no identity.
        wanted.identity.clear();
        row = claimOnAnyHost(wanted);
        if (row != nullptr || !wanted.sizes.empty()) {
            return row;
        }
        // Those releases also wrote a size for a job file that has none, so try every size that such rows
        // hold.
        for (const std::uint64_t size : sizesOfOldRows_) {
            wanted.size = size;
            row = claimOnAnyHost(wanted);
            if (row != nullptr) {
                return row;
            }
        }
        return nullptr;
    }

    /// The key by which a job and a row are matched. A cluster may allocate a different node each time, so
    /// the key has the row's host only if this run uses that host too.
    [[nodiscard]] std::string keyOnDevice(const Result& row) const {
        std::string host;
        if (hosts_.contains(row.host)) {
            host = row.host;
        }
        return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", givenSettingsKey(row), row.source, row.identity,
                           row.device, row.deviceIndex.value_or(0), host);
    }

    /// Tries a row from the job's own host first, and then one from any host that this run does not use.
    const Result* claimOnAnyHost(Result wanted) {
        auto entry = rows_.find(keyOnDevice(wanted));
        if (entry == rows_.end()) {
            wanted.host.clear();
            entry = rows_.find(keyOnDevice(wanted));
        }
        if (entry == rows_.end()) {
            return nullptr;
        }
        const Result* row = entry->second;
        rows_.erase(entry);
        return row;
    }

    std::set<std::string> hosts_;                              ///< The hosts of this run.
    std::unordered_multimap<std::string, const Result*> rows_; ///< By keyOnDevice().
    std::set<std::uint64_t> sizesOfOldRows_;                   ///< Of job files' rows without identity.
};

} // namespace

std::vector<Result> removeFinishedJobs(std::span<Batch> batches, std::span<const Result> rows) {
    if (rows.empty()) {
        return {};
    }
    UnclaimedRows unclaimed(batches, rows);
    std::vector<Result> finished;
    for (Batch& batch : batches) {
        std::vector<Job> unfinished;
        for (Job& job : batch.jobs) {
            if (const Result* row = unclaimed.claim(Result::of(job, batch.device))) {
                finished.push_back(*row);
            } else {
                unfinished.push_back(std::move(job));
            }
        }
        batch.jobs = std::move(unfinished);
    }
    return finished;
}

} // namespace kernelscope
