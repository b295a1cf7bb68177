#include "exercises/answer_rules.hpp"

#include "base/includes.hpp"
#include "base/tokens.hpp"

#include <QRegularExpression>

namespace kernelscope {
namespace {

/// The source as the preprocessor sees it: continued lines are joined, and a comment is a blank. Empty lines
/// keep the others at their numbers.
QStringList logicalLinesOf(std::string_view source) {
    static const QRegularExpression continuation(R"((\\|\?\?/)\h*$)");
    QString joined;
    QString owedLineEnds;
    for (QString line :
         QString::fromStdString(std::string(source)).split(QRegularExpression(R"(\r\n|\r|\n)"))) {
        if (line.contains(continuation)) {
            joined += line.remove(continuation);
            owedLineEnds += '\n';
        } else {
            joined += line + '\n' + std::exchange(owedLineEnds, {});
        }
    }
    const std::string text = joined.toStdString();
    std::string code;
    std::size_t lineEndsInComments = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const Lexeme lexeme = takeLexeme(rest);
        if (lexeme.kind == Lexeme::Kind::Comment) {
            code += ' ';
            lineEndsInComments += static_cast<std::size_t>(std::ranges::count(lexeme.text, '\n'));
        } else if (lexeme.kind == Lexeme::Kind::LineEnd) {
            code.append(1 + std::exchange(lineEndsInComments, 0), '\n');
        } else {
            code += lexeme.text;
        }
    }
    return QString::fromStdString(code).split('\n');
}

/// The name of the other exercise that the answer is to. Empty if it may be to this one.
std::string otherExerciseOf(const Exercise& exercise, const AnswerFile& answer) {
    const std::vector<std::string> named = exercisesNamedIn(answer.text);
    if (named.empty() || std::ranges::count(named, lowerCase(exercise.name)) > 0) {
        return "";
    }
    if (const auto builtIn = builtInExerciseOf(answer.text)) {
        return builtIn->name;
    }
    // Without a mark in the starter, a comment of that form is the student's own.
    if (exerciseNamedIn(exercise.starter).empty()) {
        return "";
    }
    return named.front();
}

/// The compiler's own macros that the source's #if lines name, such as __SPIR__, each with its line. They
/// would let an answer skip its work in the simulator, whose costed run is not validated.
std::map<std::string, std::uint64_t> compilerMacrosIn(std::string_view source) {
    static const QRegularExpression condition(R"(^\s*(?:#|%:|\?\?=)\s*(?:el)?if)");
    static const QRegularExpression macro(R"(\b(?:__|POCL_|LLVM_|CLANG_)\w+)");
    std::map<std::string, std::uint64_t> macros;
    std::uint64_t number = 0;
    for (const QString& line : logicalLinesOf(source)) {
        ++number;
        if (line.contains(condition)) {
            for (const QRegularExpressionMatch& match : macro.globalMatch(line)) {
                macros.try_emplace(match.captured().toStdString(), number);
            }
        }
    }
    return macros;
}

} // namespace

std::vector<Inclusion> inclusionsOf(std::string_view source) {
    // %: and ??= are other spellings of #.
    static const QRegularExpression directive(
        R"(^\s*(?:#|%:|\?\?=)\s*(?:include|include_next|import|embed)\b(.*))");
    std::vector<Inclusion> inclusions;
    std::uint64_t number = 0;
    for (const QString& line : logicalLinesOf(source)) {
        ++number;
        if (const QRegularExpressionMatch match = directive.match(line); match.hasMatch()) {
            const std::string operand = match.captured(1).trimmed().toStdString();
            const std::string plainDirective = "#include " + operand;
            const std::string_view file = includedFile(plainDirective);
            inclusions.push_back({file.empty() ? operand : std::string(file), number});
        }
    }
    return inclusions;
}

std::optional<Diagnostic> brokenRule(const Exercise& exercise, const AnswerFile& answer) {
    if (const std::string other = otherExerciseOf(exercise, answer); !other.empty()) {
        return Diagnostic::of("it is an answer to the exercise {}, and not to {}", other, exercise.name);
    }
    const std::vector<Inclusion> allowed = inclusionsOf(exercise.starter);
    for (const Inclusion& inclusion : inclusionsOf(answer.text)) {
        if (std::ranges::count(allowed, inclusion.file, &Inclusion::file) == 0) {
            return Diagnostic{
                fmt::format("it includes {}, and an answer may include only what the starter does",
                            excerpt(inclusion.file)),
                {answer.fileName, inclusion.line}};
        }
    }
    const auto macrosOfStarter = compilerMacrosIn(exercise.starter);
    for (const auto& [macro, line] : compilerMacrosIn(answer.text)) {
        if (!macrosOfStarter.contains(macro)) {
            return Diagnostic{
                fmt::format("it tests {}, and an answer must be the same for every compiler", macro),
                {answer.fileName, line}};
        }
    }
    return std::nullopt;
}

} // namespace kernelscope
