#include "jobs/file/t1_expressions.hpp"

#include "jobs/file/axis_values.hpp"

#include <QRegularExpression>

namespace kernelscope::t1 {
namespace {

constexpr std::size_t longestExpression = 4096;

void requireShort(const std::string& text) {
    if (text.size() > longestExpression) {
        throw InputError("the expression is longer than the limit of {} characters", longestExpression);
    }
}

} // namespace

std::string fromPython(const std::string& text, bool namesMayBeNegative) {
    static const QRegularExpression yes(R"(\b[Tt]rue\b)");
    static const QRegularExpression no(R"(\b[Ff]alse\b)");
    static const QRegularExpression module(R"(\b(?:math|np|numpy)\.)");
    static const QRegularExpression remainder(" *% *");
    requireShort(text);
    if (text.find('^') != std::string::npos) {
        throw InputError("{} has Python's exclusive or, which is not supported; a power is **",
                         excerpt(text));
    }
    if (text.find_first_of("'\"") != std::string::npos) {
        throw InputError("{} has a string, and expressions take only numbers; number the choices",
                         excerpt(text));
    }
    QString respelt = QString::fromStdString(text).replace(yes, "1").replace(no, "0").remove(module);
    // The two remainders differ only for negative numbers. Without any, messages can quote the user's own
    // text.
    if (namesMayBeNegative || respelt.contains('-')) {
        respelt.replace(remainder, " mod ");
    }
    return respelt.simplified().toStdString();
}

Translator::Translator(std::span<const JobAxis> parameters, const Entry& problemSize) {
    for (const JobAxis& parameter : parameters) {
        std::vector<std::optional<Number>> numbers;
        std::ranges::transform(parameter.values, std::back_inserter(numbers), numberOfValue);
        // A word has no number, and so sorts first.
        if (const auto [lowest, highest] = std::ranges::minmax(numbers); lowest && highest) {
            lowest_[parameter.name] = *lowest;
            highest_[parameter.name] = *highest;
            hasNegativeValues_ = hasNegativeValues_ || *lowest < 0;
        }
    }
    std::ranges::transform(problemSize.items(3), std::back_inserter(problemSize_),
                           [this](const Entry& length) { return count(length); });
}

// Kernel Tuner gives a buffer's size the whole list of a parameter's values, as in max(radius). The parameter
// stays in the call, so that the buffer also fits a value from --set.
std::string Translator::withListsResolved(const std::string& text) const {
    static const QRegularExpression use(
        R"(\b(min|max)\s*\(\s*(\w+)\s*\)|\bProblemSize\b(?:\s*\[\s*(\d)\s*\])?)");
    const QString whole = QString::fromStdString(text);
    std::string resolved;
    qsizetype done = 0;
    for (const auto& match : use.globalMatch(whole)) {
        resolved += whole.mid(done, match.capturedStart() - done).toStdString();
        done = match.capturedEnd();
        const std::string name = match.captured(2).toStdString();
        const std::size_t axis = match.captured(3).toUInt();
        if (lowest_.contains(name)) {
            const Number end = (match.captured(1) == "min" ? lowest_ : highest_).at(name);
            resolved +=
                fmt::format("{}({}, {})", match.captured(1).toStdString(), static_cast<double>(end), name);
        } else if (name.empty() &&
                   (match.hasCaptured(3) ? axis < problemSize_.size() : problemSize_.size() == 1)) {
            resolved += '(' + problemSize_[axis].text + ')';
        } else if (name.empty()) {
            throw InputError("{} does not name one of the {} lengths of ProblemSize",
                             excerpt(match.captured().toStdString()), problemSize_.size());
        } else {
            throw InputError("{} is not a parameter with numbers as values", excerpt(name));
        }
        requireShort(resolved);
    }
    return resolved + whole.mid(done).toStdString();
}

LocatedText Translator::expression(const Entry& entry) const {
    LocatedText translated = entry.text();
    entry.blame([&] {
        translated.text = fromPython(withListsResolved(translated.text), hasNegativeValues_);
        std::ignore =
            Expression(translated.text).evaluate(lowest_); // Unknown names are reported with the key.
    });
    return translated;
}

LocatedText Translator::count(const Entry& entry) const {
    LocatedText length = expression(entry);
    if (QString::fromStdString(length.text).remove("//").contains('/') ||
        length.text.find('.') != std::string::npos) {
        length.text = "int(" + length.text + ')';
    }
    return length;
}

} // namespace kernelscope::t1
