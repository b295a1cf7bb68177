#include "classroom/focus.hpp"

#include "inspect/lines/line_weights.hpp"
#include "inspect/lines/line_words.hpp"

namespace kernelscope {

std::optional<AccessFocus> accessFocusOf(const LessonRun& run, const LineCosts& costs) {
    std::optional<AccessFocus> best;
    for (const LineCost& line : costs.lines) {
        for (const AccessCost& access : line.accesses) {
            const bool matches = run.focus.empty() ||
                                 run.focus == fmt::format("{} {}", verbOf(access.operation), access.array);
            if (matches && (!best || rankOf(access) > rankOf(*best->access))) {
                best = {&line, &access};
            }
        }
    }
    return best;
}

} // namespace kernelscope
