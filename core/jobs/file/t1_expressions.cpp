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
    static const QRegularExpression trueWord(R"(\b[Tt]rue\b)");
    static const QRegularExpression falseWord(R"(\b[Ff]alse\b)");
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
    QString respelt =
        QString::fromStdString(text).replace(trueWord, "1").replace(falseWord, "0").remove(module);
    // Python's % is `mod` in an Expression. An Expression's own % differs from that only for negative
    // numbers. If there can be none, the % stays, so that messages quote the user's own text.
    if (namesMayBeNegative || respelt.contains('-')) {
        respelt.replace(remainder, " mod ");
    }
    return respelt.simplified().toStdString();
}

Translator::Translator(std::span<const JobAxis> parameters, const Entry& problemSize) {
    for (const JobAxis& parameter : parameters) {
        std::vector<std::optional<Number>> numbers;
        for (const std::string& value : parameter.values) {
            numbers.push_back(numberOfValue(value));
        }
        // A value that is a word has no number, and so sorts first. `lowest` is therefore set only if all
        // values are numbers.
        if (const auto [lowest, highest] = std::ranges::minmax(numbers); lowest && highest) {
            lowest_[parameter.name] = *lowest;
            highest_[parameter.name] = *highest;
            hasNegativeValues_ = hasNegativeValues_ || *lowest < 0;
        }
    }
    for (const Entry& length : problemSize.items(/*most=*/3)) {
        problemSize_.push_back(count(length));
    }
}

/// Turns max(radius) into max(8, radius), if 8 is the parameter's highest value. `function` is "min" or
/// "max".
std::string Translator::extremeOf(const std::string& function, const std::string& parameter) const {
    if (!lowest_.contains(parameter)) {
        throw InputError("{} is not a parameter with numbers as values", excerpt(parameter));
    }
    const Number extreme = function == "min" ? lowest_.at(parameter) : highest_.at(parameter);
    return fmt::format("{}({}, {})", function, static_cast<double>(extreme), parameter);
}

// In Kernel Tuner, a name may stand for the whole list of a parameter's values, as in max(radius). That
// becomes max(8, radius), so that the buffer also fits a value from --set. ProblemSize[i] becomes the length
// of that axis, and needs no index if there is only one.
std::string Translator::withListsResolved(const std::string& text) const {
    // Captures 1 and 2 are min or max and the name of its parameter. Capture 3 is the index after
    // ProblemSize.
    static const QRegularExpression use(
        R"(\b(min|max)\s*\(\s*(\w+)\s*\)|\bProblemSize\b(?:\s*\[\s*(\d)\s*\])?)");
    const QString whole = QString::fromStdString(text);
    std::string resolved;
    qsizetype done = 0; // The length of the text that has been handled.
    for (const auto& match : use.globalMatch(whole)) {
        resolved += whole.mid(done, match.capturedStart() - done).toStdString();
        done = match.capturedEnd();
        if (match.hasCaptured(1)) {
            resolved += extremeOf(match.captured(1).toStdString(), match.captured(2).toStdString());
        } else {
            const std::size_t axis = match.captured(3).toUInt();
            const bool namesOneLength = match.hasCaptured(3) || problemSize_.size() == 1;
            if (!namesOneLength || axis >= problemSize_.size()) {
                throw InputError("{} does not name one of the {} lengths of ProblemSize",
                                 excerpt(match.captured().toStdString()), problemSize_.size());
            }
            resolved += '(' + problemSize_[axis].text + ')';
        }
        requireShort(resolved);
    }
    return resolved + whole.mid(done).toStdString();
}

LocatedText Translator::expression(const Entry& entry) const {
    LocatedText translated = entry.text();
    entry.withLocation([&] {
        translated.text = fromPython(withListsResolved(translated.text), hasNegativeValues_);
        // Evaluating it now reports an unknown name together with the key that has it.
        std::ignore = Expression(translated.text).evaluate(lowest_);
    });
    return translated;
}

LocatedText Translator::count(const Entry& entry) const {
    LocatedText length = expression(entry);
    // Only an expression with a true division or a decimal point is taken to give fractions.
    if (QString::fromStdString(length.text).remove("//").contains('/') ||
        length.text.find('.') != std::string::npos) {
        length.text = "int(" + length.text + ')';
    }
    return length;
}

} // namespace kernelscope::t1
