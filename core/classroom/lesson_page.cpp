#include "classroom/lesson_page.hpp"

#include "base/language.hpp"
#include "base/tokens.hpp"

#include <QStringList>

namespace kernelscope {
namespace {

constexpr auto pageStyle = R"(
body { font: 18px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff; max-width: 64em; margin: auto; padding: 1em; }
section { border-top: 1px solid #d5d8dc; margin-top: 2em; }
.codes { display: flex; flex-wrap: wrap; gap: 1em; }
figure { flex: 1 1 26em; min-width: 0; margin: 0; }
figcaption, .small { color: #5f6368; }
pre { font: 15px/1.4 ui-monospace, Menlo, Consolas, monospace; background: #f6f7f9; margin: .3em 0; padding: .6em 0; overflow-x: auto; }
.line { display: block; }
.line::before { content: attr(data-number); display: inline-block; width: 2.2em; margin-right: .8em; text-align: right; color: #7a7f86; }
.marked { background: #fbe7bf; }
.keyword { color: #0072b2; } .builtin { color: #b84a00; } .literal { color: #007a59; } .comment { color: #5f6368; }
.question { color: #0072b2; font-weight: bold; }
label { display: block; cursor: pointer; padding: .15em 0; }
details { background: #eef0f3; border-radius: 6px; margin: 1em 0; padding: .6em 1em; }
summary { cursor: pointer; font-weight: bold; }
.conclusion { font-size: 1.2em; font-weight: bold; }
img { max-width: 100%; }
)";

std::string escapedForPage(std::string_view text) {
    return QString::fromStdString(std::string(text)).toHtmlEscaped().toStdString();
}

/// The CSS class that colours the lexeme, or null.
const char* classOf(const Lexeme& lexeme) {
    const Language& language = openclC();
    if (lexeme.kind == Lexeme::Kind::Comment) {
        return "comment";
    }
    if (lexeme.kind == Lexeme::Kind::String ||
        (lexeme.kind == Lexeme::Kind::Token && isLiteral(lexeme.text))) {
        return "literal";
    }
    if (std::ranges::count(language.commonBuiltIns, lexeme.text) > 0) {
        return "builtin";
    }
    const bool isKeyword =
        isAmong(lexeme.text, {"void", "const", "for", "while", "if", "else", "return", "struct"}) ||
        language.numberTypes.contains(lexeme.text) || std::ranges::count(language.keywords, lexeme.text) > 0;
    return isKeyword ? "keyword" : nullptr;
}

/// The source's lines as HTML, in colour.
std::vector<std::string> colouredLinesOf(std::string_view source) {
    std::vector<std::string> lines(1);
    while (!source.empty()) {
        const Lexeme lexeme = takeLexeme(source);
        const char* colour = classOf(lexeme);
        // A comment may span several lines.
        for (const QString& part : QString::fromStdString(std::string(lexeme.text)).split('\n')) {
            const std::string piece = part.toStdString();
            if (colour != nullptr) {
                lines.back() += fmt::format(R"(<span class="{}">{}</span>)", colour, escapedForPage(piece));
            } else {
                lines.back() += escapedForPage(piece);
            }
            lines.emplace_back();
        }
        lines.pop_back();
    }
    return lines;
}

std::string figureOf(const StepCode& code) {
    // Of a long source, only the lines around the marked ones are shown.
    constexpr std::size_t longestWhole = 40;
    constexpr std::uint64_t context = 5;
    const std::vector<std::string> lines =
        colouredLinesOf(code.text.substr(0, code.text.find_last_not_of('\n') + 1));
    std::string html = "<figure>";
    if (!code.title.empty()) {
        html += fmt::format("<figcaption>{}</figcaption>", escapedForPage(code.title));
    }
    html += "<pre>";
    for (std::uint64_t number = 1; number <= lines.size(); ++number) {
        const bool isFarAway = !code.marked.empty() && (number + context < *code.marked.begin() ||
                                                        number > *code.marked.rbegin() + context);
        if (lines.size() <= longestWhole || !isFarAway) {
            html += fmt::format(R"(<span class="line{}" data-number="{}">{}</span>)",
                                code.marked.contains(number) ? " marked" : "", number, lines[number - 1]);
        }
    }
    return html + "</pre></figure>\n";
}

std::string paragraphOf(const std::string& text, const char* className) {
    if (text.empty()) {
        return "";
    }
    return fmt::format("<p class=\"{}\">{}</p>\n", className, escapedForPage(text));
}

std::string imageOf(const std::string& png, const LessonStep& step) {
    if (png.empty()) {
        return "";
    }
    return fmt::format("<p><img alt=\"{}\" src=\"data:image/png;base64,{}\"></p>\n",
                       escapedForPage(step.title), QByteArray::fromStdString(png).toBase64().toStdString());
}

char letterOf(std::size_t choice) {
    return static_cast<char>('A' + choice);
}

std::string sectionOf(const LessonStep& step, const StepOnPage& shown, std::size_t number) {
    std::string html = fmt::format("<section id=\"step-{}\">\n<h2>{}. {}</h2>\n{}", number, number,
                                   escapedForPage(step.title), paragraphOf(step.text, "text"));
    if (!step.points.empty()) {
        html += "<ul>";
        for (const std::string& point : step.points) {
            html += fmt::format("<li>{}</li>", escapedForPage(point));
        }
        html += "</ul>\n";
    }
    html += "<div class=\"codes\">\n";
    for (const StepCode& code : shown.codes) {
        html += figureOf(code);
    }
    html += "</div>\n" + imageOf(shown.pictureOfQuestion, step) + paragraphOf(step.question, "question");
    for (std::size_t choice = 0; choice < step.choices.size(); ++choice) {
        html += fmt::format("<label><input type=\"radio\" name=\"step-{}\"> <b>{}</b> {}</label>\n", number,
                            letterOf(choice), escapedForPage(step.choices[choice]));
    }
    std::string answer;
    if (const auto right = shown.answer.rightChoice) {
        answer +=
            paragraphOf(fmt::format("{} is right: {}", letterOf(*right), step.choices.at(*right)), "choice");
    }
    answer += imageOf(shown.pictureOfAnswer, step) + paragraphOf(shown.answer.headline, "conclusion");
    for (const std::string& paragraph : shown.answer.smallPrint) {
        answer += paragraphOf(paragraph, "small");
    }
    if (!step.question.empty() && !answer.empty()) {
        answer = fmt::format("<details><summary>Find out</summary>\n{}</details>\n", answer);
    }
    return html + answer + "</section>\n";
}

} // namespace

std::string formatLessonPage(const Lesson& lesson, std::span<const StepOnPage> steps,
                             const std::optional<Exercise>& exercise) {
    const std::string title = escapedForPage(lesson.title);
    std::string html =
        fmt::format("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta name=\"generator\" content=\"KernelScope "
                    "{}\">\n<title>{}</title>\n<style>{}</style>\n<h1>{}</h1>\n<ol>\n",
                    KERNELSCOPE_VERSION, title, pageStyle, title);
    for (std::size_t index = 0; index < steps.size(); ++index) {
        html += fmt::format("<li><a href=\"#step-{}\">{}</a></li>\n", index + 1,
                            escapedForPage(lesson.steps.at(index).title));
    }
    html += "</ol>\n";
    for (std::size_t index = 0; index < steps.size(); ++index) {
        html += sectionOf(lesson.steps.at(index), steps[index], index + 1);
    }
    if (exercise) {
        html += fmt::format("<section>\n<h2>Exercise: {}</h2>\n", escapedForPage(exercise->facts.title));
        for (const std::string& paragraph : split(exercise->facts.task, '\n')) {
            html += paragraphOf(paragraph, "text");
        }
        html += figureOf({.text = exercise->starter}) + "</section>\n";
    }
    return html + "</html>\n";
}

} // namespace kernelscope
