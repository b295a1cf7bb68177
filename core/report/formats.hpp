#pragma once

// The formats in which a report can be printed. Each has one source file in this folder, and none knows what
// a report is about. The window's format is ReportView.

#include "report/report.hpp"

#include <span>
#include <string_view>

namespace kernelscope {

/// For a terminal. `indent` goes before each line but the headline. Control characters other than newline and
/// tab become spaces.
std::string formatText(const Report& report, std::string_view indent = "");
/// The sections of a long answer, with an empty line between them.
std::string formatText(std::span<const Report> sections);

/// For a comment on a pull request. Only notes with `isVerbatim` and table columns of Content::Names may hold
/// a user's text, since those are put in code spans and cannot become markup. The report's `subject` is shown
/// only if there is a headline.
std::string formatMarkdown(const Report& report);

/// HTML shows at most this many rows of a table. A longer table slows a browser down, and belongs in a
/// results file.
inline constexpr std::size_t mostRowsInHtml = 5000;

/// A fragment of a web page, without <html> or <body>. `headingLevel` 2 makes the headline an <h2>.
std::string formatHtml(const Report& report, int headingLevel = 2);
/// `<tag>text</tag>`, with the text escaped.
std::string htmlElement(std::string_view tag, const std::string& text);

} // namespace kernelscope
