#include "report/report.hpp"

#include <QString>

#include <algorithm>

namespace kernelscope {

std::string Note::lead() const {
    if (headline.empty() || headline.ends_with(':')) {
        return headline;
    }
    return headline + '.';
}

std::string Caveat::text() const {
    if (details.empty()) {
        return clause;
    }
    return clause + ". " + details;
}

bool Table::hasHeader() const {
    return std::ranges::any_of(columns, [](const Column& column) { return !column.title.empty(); });
}

Report Report::saying(std::optional<Tone> tone, std::string headline, std::string text) {
    Report report{.tone = tone, .headline = std::move(headline)};
    if (!text.empty()) {
        report.notes.push_back({.text = std::move(text)});
    }
    return report;
}

std::string sentenceOf(const std::string& message) {
    const QString text = QString::fromStdString(message);
    QString sentence = text.left(1).toUpper() + text.mid(1);
    if (!sentence.endsWith('.')) {
        sentence += '.';
    }
    return sentence.toStdString();
}

} // namespace kernelscope
