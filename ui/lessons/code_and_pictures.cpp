#include "lessons/code_and_pictures.hpp"

#include "classroom/focus.hpp"
#include "classroom/program_pace.hpp"
#include "inspect/lines/line_findings.hpp"
#include "lines/code_excerpt.hpp"
#include "lines/request_picture.hpp"
#include "style/plain_text.hpp"
#include "timeline/timeline_view.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {
namespace {

std::string textOfFile(const LineCosts& costs, const std::string& name) {
    const auto file = std::ranges::find(costs.files, name, &SourceFile::fileName);
    if (file == costs.files.end()) {
        return {};
    }
    return file->text;
}

/// The file of the first write to local memory that combines several elements. Empty if there is none.
/// A write's `sources` are the elements of local memory from which its value was computed.
std::string fileOfAdditions(const LineCosts& costs) {
    for (const LocalWrite& write : costs.writes) {
        if (write.sources.size() > 1) {
            return write.place.file;
        }
    }
    return {};
}

} // namespace

void CodeAndPictures::showStep(const LessonStep& step, const StepOutcome& outcome, bool isRevealed) {
    emptyOut(*grid_);
    for (int row = 0; row < rowCount_; ++row) {
        grid_->setRowStretch(row, 0);
    }
    rowCount_ = 0;
    additions_ = nullptr;
    grid_->setContentsMargins({});
    grid_->setSpacing(space::tight);
    // Column 0 holds the code, and column 1 the pictures. Their widths are as 4 to 5, or as 2 to 5 for a
    // timeline, which needs more room.
    grid_->setColumnStretch(0, step.display == Display::Timeline ? 2 : 4);
    grid_->setColumnStretch(1, 5);
    if (step.display == Display::Timeline) {
        addTimelines(step.runs, isRevealed);
        return;
    }
    for (std::size_t run = 0; run < step.runs.size(); ++run) {
        // The costs are what the simulator saw: each line's requests and writes, and the text of the files.
        const auto costs = outcome.costsOf(run);
        if (!costs) {
            continue;
        }
        if (step.display == Display::Additions) {
            addAdditions(*costs, isRevealed);
            return; // Only one run's additions are drawn.
        }
        addRequest(step.runs[run], *costs, step.showsFindings, isRevealed);
    }
}

void CodeAndPictures::addRow(const QString& title, const std::string& code,
                             const std::set<std::uint64_t>& marked, QWidget* picture) {
    if (!title.isEmpty()) {
        QLabel* label = plainLabel("runTitle");
        label->setText(title);
        grid_->addWidget(label, rowCount_, 0, /*rowSpan=*/1, /*columnSpan=*/2);
        ++rowCount_;
    }
    auto* excerpt = new CodeExcerpt;
    excerpt->showCode(qt(code), marked);
    if (picture == nullptr) {
        grid_->addWidget(excerpt, rowCount_, 0, /*rowSpan=*/1, /*columnSpan=*/2);
    } else {
        grid_->addWidget(excerpt, rowCount_, 0);
        picture->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid_->addWidget(picture, rowCount_, 1);
    }
    grid_->setRowStretch(rowCount_, 1);
    ++rowCount_;
}

void CodeAndPictures::addRequest(const LessonRun& run, const LineCosts& costs, bool showsFinding,
                                 bool isRevealed) {
    // The lesson names the accesses to show with a phrase such as "reads tile". The focus is the most
    // wasteful of them, together with its line.
    const auto focus = accessFocusOf(run, costs);
    if (!focus) {
        return;
    }
    RequestPicture* picture = nullptr;
    if (isRevealed) {
        picture = new RequestPicture;
        if (run.drawsLanes) {
            picture->showLanes(*focus->line, costs.wave);
        } else {
            picture->showRequest(*focus->access, costs.wave);
        }
    }
    const SourceLine& place = focus->line->place;
    QString title = qt(run.label);
    if (showsFinding && isRevealed) {
        for (const LineFinding& finding : findingsOf(costs)) {
            if (finding.place == place && finding.array == focus->access->array) {
                title += qt(": " + finding.text(place.file)).remove('`');
            }
        }
    }
    addRow(title, textOfFile(costs, place.file), {place.line}, picture);
}

void CodeAndPictures::addAdditions(const LineCosts& costs, bool isRevealed) {
    additions_ = new AdditionsPicture;
    additions_->setRounds(additionRoundsOf(costs));
    if (isRevealed) {
        additions_->showUpTo(additions_->rounds().size());
    }
    // Highlight the lines that compute an element of local memory from other elements.
    const std::string file = fileOfAdditions(costs);
    std::set<std::uint64_t> marked;
    for (const LocalWrite& write : costs.writes) {
        if (write.place.file == file && !write.sources.empty()) {
            marked.insert(write.place.line);
        }
    }
    addRow({}, textOfFile(costs, file), marked, additions_);
}

// All timelines show the same length of time, so that they can be compared. It is the time that the slowest
// program needs for a few launches.
// A run's `program` is a recording that comes with the lesson, so nothing is run.
void CodeAndPictures::addTimelines(std::span<const LessonRun> runs, bool isRevealed) {
    constexpr std::int64_t shownLaunches = 3;
    std::int64_t shownLength = 0;
    for (const LessonRun& run : runs) {
        const auto launches =
            static_cast<std::int64_t>(std::max<std::uint64_t>(launchCountOf(*run.program), 1));
        // The steady span leaves out the program's first launch, which is often slow.
        shownLength = std::max(shownLength, steadySpanOf(*run.program).length() * shownLaunches / launches);
    }
    for (const LessonRun& run : runs) {
        const std::string code = run.onGpu.sourceText.value_or("");
        // For a timeline, the run's focus is a piece of the program's code. Its line is highlighted.
        const QString beforeFocus = qt(code.substr(0, code.find(run.focus)));
        const std::uint64_t focusLine = static_cast<std::uint64_t>(beforeFocus.count('\n')) + 1;
        TimelineView* timeline = nullptr;
        if (isRevealed) {
            timeline = new TimelineView;
            const TimeSpan steady = steadySpanOf(*run.program);
            // Start the view a quarter of the way into the part of the steady span that does not fit into it.
            const std::int64_t start =
                steady.start + (std::max<std::int64_t>(steady.length() - shownLength, 0) / 4);
            timeline->setRecording(OpenedRecording::of(*run.program));
            timeline->makeExhibit(); // Simplifies the tracks and their titles for a lesson.
            timeline->setView({start, start + shownLength});
        }
        addRow(qt(run.label), code, {focusLine}, timeline);
    }
}

} // namespace kernelscope
