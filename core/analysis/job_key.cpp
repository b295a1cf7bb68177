#include "analysis/job_key.hpp"

#include <set>
#include <unordered_map>

namespace kernelscope {
namespace {

std::string keyOf(const Result& row, std::string_view variant, const DispatchRequest& dispatch) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", row.caseName, nameOf(row.type),
                       row.size, row.input, row.seed.value_or(0), formatParameters(row.settings()),
                       nameOf(row.cache), row.copyBack, variant, formatExtent(dispatch.grid),
                       formatExtent(dispatch.group), dispatch.wave.value_or(0), dispatch.items.value_or(0));
}

} // namespace

std::string requestKey(const Result& row) {
    return keyOf(row, row.automatic.variant ? "auto" : row.variant, row.request());
}

std::string launchKey(const Result& row) {
    return keyOf(row, row.variant, {row.grid(), row.group(), row.wave, row.items});
}

std::vector<Result> removeFinishedJobs(std::span<Batch> batches, std::span<const Result> rows) {
    if (rows.empty()) {
        return {};
    }
    // A cluster may allocate a different node each time, so a row's host is compared only if this run uses
    // that host too.
    std::set<std::string> hosts;
    for (const Batch& batch : batches) {
        hosts.insert(batch.device.host);
    }
    const auto keyOnDevice = [&](const Result& row) {
        return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", requestKey(row), row.source, row.identity, row.device,
                           row.deviceIndex.value_or(0), hosts.contains(row.host) ? row.host : "");
    };
    std::unordered_multimap<std::string, const Result*> unclaimed;
    std::set<std::uint64_t> sizesOfOldRows;
    for (const Result& row : rows) {
        if (row.status != Status::Cancelled) {
            unclaimed.emplace(keyOnDevice(row), &row);
        }
        if (row.isFromJobFile && row.identity.empty()) {
            sizesOfOldRows.insert(row.size);
        }
    }
    const auto findOnAnyHost = [&](Result wanted) {
        const auto row = unclaimed.find(keyOnDevice(wanted));
        wanted.host.clear();
        return row != unclaimed.end() ? row : unclaimed.find(keyOnDevice(wanted));
    };
    // Older rows have no identity, and give a job without n a size that it never had.
    const auto findOld = [&](Result wanted) {
        wanted.identity.clear();
        auto row = findOnAnyHost(wanted);
        for (const std::uint64_t size : wanted.sizes.empty() ? sizesOfOldRows : std::set<std::uint64_t>()) {
            wanted.size = size;
            row = row != unclaimed.end() ? row : findOnAnyHost(wanted);
        }
        return row;
    };
    std::vector<Result> finished;
    for (Batch& batch : batches) {
        std::erase_if(batch.jobs, [&](const Job& job) {
            const Result wanted = Result::of(job, batch.device);
            auto row = findOnAnyHost(wanted);
            row = row != unclaimed.end() || wanted.identity.empty() ? row : findOld(wanted);
            if (row == unclaimed.end()) {
                return false;
            }
            finished.push_back(*row->second);
            unclaimed.erase(row);
            return true;
        });
    }
    return finished;
}

} // namespace kernelscope
