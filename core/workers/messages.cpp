#include "workers/messages.hpp"

namespace kernelscope {

ArrayPiece ArrayPiece::of(ArrayView piece, std::uint64_t first, std::uint64_t totalSize) {
    return {piece.type, totalSize, first,
            QByteArray(reinterpret_cast<const char*>(piece.bytes.data()), std::ssize(piece.bytes))};
}

ArrayView ArrayPiece::view() const {
    return {type, std::as_bytes(std::span(bytes.constData(), static_cast<std::size_t>(bytes.size())))};
}

std::vector<UserWorkload*> userWorkloadsOf(Job& job) {
    std::vector<UserWorkload*> workloads;
    if (auto* own = std::get_if<UserWorkload>(&job.workload)) {
        workloads.push_back(own);
    }
    if (job.baseline) {
        if (auto* baseline = std::get_if<UserWorkload>(&job.baseline->workload)) {
            workloads.push_back(baseline);
        }
    }
    return workloads;
}

std::vector<std::shared_ptr<const HostArray>*> arraysOf(Job& job) {
    if (job.isBuiltIn()) {
        // A built-in baseline uses the job's own input, so it adds no array.
        return {&job.builtIn().problem.data.values};
    }
    std::vector<std::shared_ptr<const HostArray>*> arrays;
    for (UserWorkload* workload : userWorkloadsOf(job)) {
        // Each buffer has its initial values, its expected values, and the expected values for each further
        // set of inputs that validation uses. Any of them may be null. The structured binding stops compiling
        // if BufferArrays gains an array that is not sent here.
        for (auto& [values, expected, otherExpected] : workload->arrays) {
            arrays.push_back(&values);
            arrays.push_back(&expected);
            for (auto& other : otherExpected) {
                arrays.push_back(&other);
            }
        }
    }
    return arrays;
}

} // namespace kernelscope
