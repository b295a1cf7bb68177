#include "lessons/code_and_pictures.hpp"

#include "classroom/focus.hpp"
#include "classroom/program_pace.hpp"
#include "inspect/lines/line_findings.hpp"
#include "lessons/slide_code.hpp"
#include "lessons/work_item_picture.hpp"
#include "lines/request_picture.hpp"
#include "style/plain_text.hpp"
#include "timeline/timeline_view.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {
namespace {

QLabel* runTitle(const QString& text) {
    QLabel* label = plainLabel("runTitle");
    label->setText(text);
    return label;
}

QLabel* pointsLabel(const std::vector<std::string>& points) {
    QString html;
    for (const std::string& point : points) {
        html += "<tr><td><big>•</big></td><td><big>" + qt(point).toHtmlEscaped() + "</big></td></tr>";
    }
    QLabel* label = plainLabel("slidePoints");
    label->setTextFormat(Qt::RichText);
    label->setText("<table cellpadding='7'>" + html + "</table>");
    label->setAlignment(Qt::AlignTop);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return label;
}

/// To save room, only the first note of each line, and only its text before any parenthesis.
std::multimap<std::uint64_t, QString> briefNotes(const CheckReport& check, const std::string& fileName) {
    std::multimap<std::uint64_t, QString> notes;
    for (const Diagnostic& note : check.notes()) {
        if (note.place.file == fileName && !notes.contains(note.place.line)) {
            notes.emplace(note.place.line, qt(note.text).section(" (", 0, 0));
        }
    }
    return notes;
}

QString titleOfRequest(const LessonStep& step, const LessonRun& run, const LineCosts& costs,
                       const AccessFocus& focus) {
    QString title = qt(run.label);
    if (step.showsFindings) {
        for (const LineFinding& finding : findingsOf(costs)) {
            if (finding.place == focus.line->place && finding.array == focus.access->array) {
                title += qt(": " + finding.text(finding.place.file)).remove('`');
            }
        }
    }
    return title;
}

} // namespace

CodeAndPictures::CodeAndPictures(const LessonStep& step, const StepOutcome& outcome, bool isRevealed,
                                 bool showsCode)
    : showsCode_(showsCode) {
    const auto costs = outcome.costsOf(0);
    if (step.display == Display::Timeline) {
        setLayout(timelines(step, isRevealed));
    } else if (costs && step.display == Display::Additions) {
        setLayout(additions(step, *costs, isRevealed));
    } else if (costs && step.display == Display::WorkItem) {
        setLayout(workItem(step, costs, isRevealed));
    } else if (isRevealed && step.display == Display::Requests) {
        setLayout(requests(step, outcome));
    } else {
        setLayout(codeAndPoints(step, outcome, isRevealed));
    }
}

QLayout* CodeAndPictures::beside(QWidget* code, QWidget* picture) {
    picture->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QLayout* row = rowOf({{code, 5}, {picture, 6}}, space::tight);
    if (!showsCode_) {
        code->hide();
    }
    return row;
}

QLayout* CodeAndPictures::codeAndPoints(const LessonStep& step, const StepOutcome& outcome, bool isRevealed) {
    std::vector<StepCode> codes = codesOf(step, outcome);
    // A third column would make the type too small to read from the back of a room.
    const std::size_t mostCodes = step.points.empty() ? 2 : 1;
    if (codes.size() > mostCodes && !step.points.empty() && step.display != Display::Slide) {
        codes.clear();
    }
    codes.erase(codes.begin(), codes.end() - static_cast<std::ptrdiff_t>(std::min(mostCodes, codes.size())));
    QBoxLayout* row = rowOf({}, space::wide);
    SlideCode* previous = nullptr;
    for (const StepCode& code : codes) {
        auto* shown = new SlideCode(code);
        if (isRevealed && outcome.check) {
            shown->showNotes(briefNotes(*outcome.check, code.fileName));
        }
        if (previous != nullptr) {
            shown->matchWith(*previous);
        }
        previous = shown;
        QBoxLayout* column = columnOf({{shown, 1}}, space::tight);
        if (!code.title.empty()) {
            QLabel* title = runTitle(qt(code.title));
            title->setWordWrap(false);
            title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            column->insertWidget(0, title);
        }
        row->addLayout(column, 3);
    }
    std::vector<std::string> points = step.points;
    // With neither code nor points, the class sees at least what is compared.
    if (points.empty() && codes.empty()) {
        std::ranges::transform(step.runs, std::back_inserter(points), &LessonRun::label);
    }
    if (!points.empty()) {
        row->addWidget(pointsLabel(points), 2);
    }
    return row;
}

QLayout* CodeAndPictures::requests(const LessonStep& step, const StepOutcome& outcome) {
    constexpr std::uint64_t context = 2;
    QBoxLayout* column = columnOf({}, space::tight);
    for (std::size_t index = 0; index < step.runs.size(); ++index) {
        const LessonRun& run = step.runs[index];
        const auto costs = outcome.costsOf(index);
        // The lesson names the accesses to show with a phrase such as "reads tile". The focus is the most
        // wasteful of them, together with its line.
        const auto focus = costs ? accessFocusOf(run, *costs) : std::nullopt;
        if (!focus) {
            continue;
        }
        auto* picture = new RequestPicture;
        if (run.drawsLanes) {
            picture->showLanes(*focus->line, costs->wave);
        } else {
            picture->showRequest(*focus->access, costs->wave);
        }
        column->addWidget(runTitle(titleOfRequest(step, run, *costs, *focus)));
        column->addLayout(beside(new SlideCode(codeOfRun(step, run, costs.get()), context), picture), 1);
    }
    return column;
}

QLayout* CodeAndPictures::additions(const LessonStep& step, const LineCosts& costs, bool isRevealed) {
    additions_ = new AdditionsPicture;
    additions_->setRounds(additionRoundsOf(costs));
    if (isRevealed) {
        additions_->showUpTo(additions_->rounds().size());
    }
    return beside(new SlideCode(codeOfRun(step, step.runs.front(), &costs)), additions_);
}

QLayout* CodeAndPictures::workItem(const LessonStep& step, const std::shared_ptr<const LineCosts>& costs,
                                   bool isRevealed) {
    const StepCode code = codeOfRun(step, step.runs.front(), costs.get());
    auto* shown = new SlideCode(code);
    auto* picture = new WorkItemPicture(costs);
    if (isRevealed) {
        const auto explain = [shown, costs, code](std::uint64_t item) {
            shown->showNotes(notesOnWorkItem(code, *costs, item));
        };
        connect(picture, &WorkItemPicture::chosen, shown, explain);
        picture->choose(static_cast<std::uint64_t>(
            std::clamp<Number>(parseNumber(step.runs.front().focus).value_or(0), 0, KiB)));
    }
    return beside(shown, picture);
}

// All timelines show the same length of time, so that they can be compared. It is the time that the slowest
// program needs for a few launches.
QLayout* CodeAndPictures::timelines(const LessonStep& step, bool isRevealed) {
    constexpr std::int64_t shownLaunches = 3;
    std::int64_t shownLength = 0;
    for (const LessonRun& run : step.runs) {
        const auto launches =
            static_cast<std::int64_t>(std::max<std::uint64_t>(launchCountOf(*run.program), 1));
        // The steady span leaves out the program's first launch, which is often slow.
        shownLength = std::max(shownLength, steadySpanOf(*run.program).length() * shownLaunches / launches);
    }
    const std::uint64_t context = (isRevealed ? 3 : 6) / step.runs.size();
    QBoxLayout* column = columnOf({}, space::tight);
    for (const LessonRun& run : step.runs) {
        column->addWidget(runTitle(qt(run.label)));
        if (showsCode_ && run.onGpu.sourceText) {
            column->addWidget(new SlideCode(codeOfRun(step, run, /*costs=*/nullptr), context), 2);
        }
        if (isRevealed) {
            auto* timeline = new TimelineView;
            const TimeSpan steady = steadySpanOf(*run.program);
            // Start the view a quarter of the way into the part of the steady span that does not fit into it.
            const std::int64_t start =
                steady.start + (std::max<std::int64_t>(steady.length() - shownLength, 0) / 4);
            timeline->setRecording(OpenedRecording::of(*run.program));
            timeline->makeExhibit(); // Simplifies the tracks and their titles for a lesson.
            timeline->setView({start, start + shownLength});
            timeline->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
            column->addWidget(timeline, 4);
        }
    }
    return column;
}

} // namespace kernelscope
