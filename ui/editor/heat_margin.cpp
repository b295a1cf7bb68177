#include "editor/heat_margin.hpp"

#include "editor/wrapped_note.hpp"
#include "style/theme.hpp"

#include <Qsci/qscilexer.h>
#include <Qsci/qsciscintilla.h>

#include <cmath>

namespace kernelscope {
namespace {

/// Scintilla numbers its margins, markers and styles. These numbers must differ from those in
/// code_editor.cpp.
constexpr int heatMargin = 2;
constexpr int findingMarker = 2;
// The style numbers are above those of the lexers and of the editor's notes.
constexpr int findingStyle = 102;
constexpr int firstHeatStyle = 103;
constexpr int heatLevels = 8; ///< The number of shades. Each has a style, counting from `firstHeatStyle`.

/// Whether the annotation below the line is one of the margin's findings, and not one of the editor's notes.
bool hasFindingBelow(const QsciScintilla& text, int line) {
    return text.SendScintilla(QsciScintilla::SCI_ANNOTATIONGETSTYLE, line) == findingStyle;
}

} // namespace

void HeatMargin::show(const std::map<std::uint64_t, LineHeat>& lines) {
    // Remove the previous findings and shares, but leave the editor's own notes.
    if (!findings_.empty()) {
        for (int line = 0; line < text_.lines(); ++line) {
            if (hasFindingBelow(text_, line)) {
                text_.clearAnnotations(line);
            }
        }
    }
    findings_.clear();
    text_.markerDefine(QsciScintilla::Invisible, findingMarker);
    text_.markerDeleteAll(findingMarker);
    text_.clearMarginText();
    text_.setMarginType(heatMargin, QsciScintilla::TextMarginRightJustified);
    text_.setMarginMarkerMask(heatMargin, /*mask=*/0);     // This margin shows no markers.
    text_.setMarginSensitivity(heatMargin, /*sens=*/true); // A click here does not select the line.
    isShown_ = !lines.empty();
    for (const auto& [number, heat] : lines) {
        const int line = static_cast<int>(number) - 1;
        constexpr double smallestShownShare = 0.005; // Anything less would round to 0%.
        if (heat.share >= smallestShownShare) {
            // Most lines have a small share. The square root spreads them over more of the colours.
            const int level = std::min(static_cast<int>(std::sqrt(heat.share) * heatLevels), heatLevels - 1);
            text_.setMarginText(line, QString("%1%").arg(std::lround(100 * heat.share)),
                                firstHeatStyle + level);
        }
        if (!heat.findings.isEmpty()) {
            const int handle = text_.markerAdd(line, findingMarker);
            findings_[handle] = heat.findings;
        }
    }
    setOutdated(false);
    annotate();
}

void HeatMargin::setOutdated(bool isOutdated) {
    isOutdated_ = isOutdated;
    restyle(text_.lexer()->font(0), text_.parentWidget()->palette());
}

void HeatMargin::annotate() {
    for (const auto& [handle, findings] : findings_) {
        const int line = text_.markerLine(handle);
        if (line >= 0 && (annotationBelow(text_, line).isEmpty() || hasFindingBelow(text_, line))) {
            text_.annotate(line, wrappedNote(text_, line, findings), findingStyle);
        }
    }
}

void HeatMargin::restyle(const QFont& font, const QPalette& palette) {
    const QColor base = palette.color(QPalette::Base);
    // `ink` is the colour of the text, and `paper` that of its background.
    const auto setStyle = [&](int number, const QColor& ink, const QColor& paper) {
        const auto style = static_cast<unsigned long>(number);
        text_.SendScintilla(QsciScintilla::SCI_STYLESETFONT, static_cast<std::uintptr_t>(style),
                            qPrintable(font.family()));
        // In hundredths of a point.
        text_.SendScintilla(QsciScintilla::SCI_STYLESETSIZEFRACTIONAL, style,
                            std::lround(font.pointSizeF() * 100));
        text_.SendScintilla(QsciScintilla::SCI_STYLESETFORE, style, ink);
        text_.SendScintilla(QsciScintilla::SCI_STYLESETBACK, style, paper);
    };
    const QColor grey = toneColour(Tone::Neutral, palette);
    if (isOutdated_) {
        setStyle(findingStyle, grey, tinted(base, grey, 0.16F));
    } else {
        setStyle(findingStyle, palette.color(QPalette::Text), tinted(base, seriesColour(1, palette), 0.16F));
    }
    // A costlier line gets a stronger shade of red, or of faint grey while the costs are outdated.
    for (int level = 0; level < heatLevels; ++level) {
        const float strength = static_cast<float>(level + 1) / heatLevels;
        if (isOutdated_) {
            setStyle(firstHeatStyle + level, grey, tinted(base, grey, strength / 4));
        } else {
            const QColor paper = tinted(base, toneColour(Tone::Bad, palette), strength * strength);
            setStyle(firstHeatStyle + level, inkOn(paper), paper);
        }
    }
    const int width = QFontMetrics(font).horizontalAdvance("100%") + 6;
    text_.setMarginWidth(heatMargin, isShown_ ? width : 0);
}

} // namespace kernelscope
