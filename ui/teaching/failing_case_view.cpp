#include "teaching/failing_case_view.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

namespace kernelscope {

FailingCaseView::FailingCaseView() {
    setObjectName("failingCase");
    setFrameShape(NoFrame);
}

void FailingCaseView::showCase(const FailingCase& failing) {
    const QColor ground = palette().color(QPalette::Base);
    const QString wrongGround = tinted(ground, toneColour(Tone::Bad, palette()), 0.35F).name();
    const QString usualGround = palette().color(QPalette::AlternateBase).name();
    QString html = "<p>The smallest case that fails has " + qt(failing.sizes).toHtmlEscaped() +
                   ".</p><table cellspacing='2' cellpadding='3'>";
    bool hasUnwritten = false;
    for (const FailingCase::Array& array : failing.arrays) {
        html += "<tr><td colspan='16'><b>" + qt(array.title).toHtmlEscaped() + "</b></td></tr>";
        for (const std::vector<FailingCase::Value>& row : array.rows) {
            html += "<tr>";
            for (const FailingCase::Value& value : row) {
                html += QString("<td align='right' bgcolor='%1'><nobr>%2</nobr></td>")
                            .arg(value.isWrong ? wrongGround : usualGround,
                                 qt(value.isWrong ? "<b>" + value.text + "</b>" : value.text));
                hasUnwritten = hasUnwritten || value.text == "?";
            }
            html += array.isCutShort ? "<td>…</td></tr>" : "</tr>";
        }
    }
    html += "</table>";
    if (hasUnwritten) {
        html += "<p>Your kernel never wrote the elements with a ?.</p>";
    }
    setHtml(html);
}

} // namespace kernelscope
