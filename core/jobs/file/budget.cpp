#include "jobs/file/budget.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "model/parameters.hpp"

#include <QRegularExpression>

#include <cmath>

namespace kernelscope {
namespace {

/// Empty unless the word is a time above 0 with its unit, such as "90s" or "1.5 hours".
std::optional<std::chrono::duration<double>> timeWithUnit(const std::string& word) {
    static const QRegularExpression time(
        R"(^(\d+\.?\d*|\.\d+) *(s|secs?|seconds?|mins?|minutes?|h|hours?)$)");
    const auto match = time.match(QString::fromStdString(word));
    // Capture 1 is the number, and capture 2 its unit. If the word does not match, both are empty, and this
    // gives 0.
    double seconds = match.captured(1).toDouble();
    if (match.captured(2).startsWith('m')) {
        seconds *= 60;
    } else if (match.captured(2).startsWith('h')) {
        seconds *= 3600;
    }
    if (seconds <= 0) {
        return std::nullopt;
    }
    return std::chrono::duration<double>(seconds);
}

} // namespace

std::chrono::duration<double> Budget::parseTime(std::string_view text) {
    std::string word = lowerCase(trimmed(text));
    if (parseNumber(word)) {
        word += 's';
    }
    if (const auto time = timeWithUnit(word)) {
        return *time;
    }
    throw InputError("{} is not a time such as 30s or 2min", excerpt(text));
}

Budget Budget::parse(std::string_view text) {
    const std::string word = lowerCase(trimmed(text));
    if (const auto time = timeWithUnit(word)) {
        return {.time = time};
    }
    if (const Number count = parseNumber(word).value_or(0);
        count >= 1 && count <= maxJobs && count == std::floor(count)) {
        return {.candidates = static_cast<std::size_t>(count)};
    }
    throw InputError("{} is not a budget; give from 1 to {} candidates, or a time such as 90s, 10min or 2h",
                     excerpt(text), withThousands(maxJobs));
}

} // namespace kernelscope
