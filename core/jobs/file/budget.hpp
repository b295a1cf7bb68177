#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace kernelscope {

/// When a search stops trying new candidates. The confirmation, which times the best ones again, is not
/// counted against the budget.
struct Budget {
    std::optional<std::size_t> candidates;
    std::optional<std::chrono::duration<double>> time;

    [[nodiscard]] bool isGiven() const { return candidates || time; }

    /// Takes "200", "90s", "10min" or "2h". Throws InputError.
    static Budget parse(std::string_view text);
    /// Takes only a time. A plain number is in seconds. Throws InputError.
    static std::chrono::duration<double> parseTime(std::string_view text);
};

} // namespace kernelscope
