#include "analysis/job_key.hpp"

#include <unordered_map>

namespace kernelscope {
namespace {

std::string keyOf(const Result& row, std::string_view variant, const DispatchRequest& dispatch) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", row.caseName, nameOf(row.type),
                       row.size, row.input, row.seed.value_or(0), row.parameters, nameOf(row.cache),
                       row.copyBack, variant, formatExtent(dispatch.grid), formatExtent(dispatch.group),
                       dispatch.wave.value_or(0), dispatch.items.value_or(0));
}

} // namespace

std::string requestKey(const Result& row) {
    return keyOf(row, row.isAutomatic("variant") ? "auto" : row.variant, row.request());
}

std::string launchKey(const Result& row) {
    return keyOf(row, row.variant, {row.grid(), row.group(), row.wave, row.items});
}

std::vector<Result> removeFinishedJobs(std::span<Batch> batches, std::span<const Result> rows) {
    const auto keyOnDevice = [](const Result& row) {
        return fmt::format("{}\n{}\n{}\n{}", requestKey(row), row.source, row.device,
                           row.deviceIndex.value_or(0));
    };
    std::unordered_multimap<std::string, const Result*> unclaimed;
    for (const Result& row : rows) {
        if (row.status != Status::Cancelled) {
            unclaimed.emplace(keyOnDevice(row), &row);
        }
    }
    std::vector<Result> finished;
    for (Batch& batch : batches) {
        std::erase_if(batch.jobs, [&](const Job& job) {
            const auto row = unclaimed.find(keyOnDevice(Result::of(job, batch.device)));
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
