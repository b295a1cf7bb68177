#include "analysis/copy_ceiling.hpp"

#include "analysis/metric.hpp"

namespace kernelscope {

bool CopyCeiling::isUnsteady() const {
    constexpr double steadyFactor = 1.2;
    return highest > steadyFactor * lowest;
}

std::string CopyCeiling::clauseOnUnsteadiness() const {
    return fmt::format("the machine was unsteady: its copy rate varied from {} to {} GB/s",
                       formatRounded(lowest, 3), formatRounded(highest, 3));
}

std::optional<CopyCeiling> copyCeilingOf(const std::deque<Result>& rows,
                                         std::span<const std::size_t> indices) {
    const Metric& throughput = allMetrics().front();
    std::vector<double> rates;
    for (const std::size_t index : indices) {
        if (const auto rate = throughput.ceilingOf(rows[index])) {
            rates.push_back(*rate);
        }
    }
    if (rates.empty()) {
        return std::nullopt;
    }
    const Summary summary = summarise(rates);
    return CopyCeiling{summary.median, summary.min, summary.max};
}

} // namespace kernelscope
