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
    return file != costs.files.end() ? file->text : "";
}

} // namespace

void CodeAndPictures::showStep(const LessonStep& step, const StepOutcome& outcome, bool isRevealed) {
    emptyOut(*grid_);
    for (int row = 0; row < rows_; ++row) {
        grid_->setRowStretch(row, 0);
    }
    rows_ = 0;
    additions_ = nullptr;
    grid_->setContentsMargins({});
    grid_->setSpacing(space::tight);
    grid_->setColumnStretch(0, step.display == Display::Timeline ? 2 : 4);
    grid_->setColumnStretch(1, 5);
    if (step.display == Display::Timeline) {
        return addTimelines(step.runs, isRevealed);
    }
    for (std::size_t run = 0; run < step.runs.size() && additions_ == nullptr; ++run) {
        if (const auto costs = outcome.costsOf(run)) {
            step.display == Display::Additions
                ? addAdditions(*costs, isRevealed)
                : addRequest(step.runs[run], *costs, step.showsFindings, isRevealed);
        }
    }
}

void CodeAndPictures::addRow(const QString& title, const std::string& code,
                             const std::set<std::uint64_t>& marked, QWidget* picture) {
    if (!title.isEmpty()) {
        QLabel* label = plainLabel("runTitle");
        label->setText(title);
        grid_->addWidget(label, rows_++, 0, 1, 2);
    }
    auto* excerpt = new CodeExcerpt;
    excerpt->showCode(qt(code), marked);
    grid_->addWidget(excerpt, rows_, 0, 1, picture != nullptr ? 1 : 2);
    if (picture != nullptr) {
        picture->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid_->addWidget(picture, rows_, 1);
    }
    grid_->setRowStretch(rows_++, 1);
}

void CodeAndPictures::addRequest(const LessonRun& run, const LineCosts& costs, bool showsFinding,
                                 bool isRevealed) {
    const auto focus = accessFocusOf(run, costs);
    if (!focus) {
        return;
    }
    auto* picture = isRevealed ? new RequestPicture : nullptr;
    if (picture != nullptr) {
        run.drawsLanes ? picture->showLanes(*focus->line, costs.wave)
                       : picture->showRequest(*focus->access, costs.wave);
    }
    const SourceLine& place = focus->line->place;
    QString title = qt(run.label);
    for (const LineFinding& finding :
         showsFinding&& isRevealed ? findingsOf(costs) : std::vector<LineFinding>()) {
        title += finding.place == place && finding.array == focus->access->array
                     ? qt(": " + finding.text(place.file)).remove('`')
                     : "";
    }
    addRow(title, textOfFile(costs, place.file), {place.line}, picture);
}

void CodeAndPictures::addAdditions(const LineCosts& costs, bool isRevealed) {
    additions_ = new AdditionsPicture;
    additions_->setRounds(additionRoundsOf(costs));
    additions_->showUpTo(isRevealed ? additions_->rounds().size() : 0);
    const auto first =
        std::ranges::find_if(costs.writes, [](const LocalWrite& each) { return each.sources.size() > 1; });
    const std::string file = first != costs.writes.end() ? first->place.file : "";
    std::set<std::uint64_t> marked;
    for (const LocalWrite& write : costs.writes) {
        if (write.place.file == file && !write.sources.empty()) {
            marked.insert(write.place.line);
        }
    }
    addRow({}, textOfFile(costs, file), marked, additions_);
}

// All timelines have one scale, at which the slowest program shows a few launches.
void CodeAndPictures::addTimelines(std::span<const LessonRun> runs, bool isRevealed) {
    constexpr std::int64_t shownLaunches = 3;
    std::int64_t length = 0;
    for (const LessonRun& run : runs) {
        const auto launches =
            static_cast<std::int64_t>(std::max<std::uint64_t>(launchCountOf(*run.program), 1));
        length = std::max(length, steadySpanOf(*run.program).length() * shownLaunches / launches);
    }
    for (const LessonRun& run : runs) {
        const std::string code = run.onGpu.sourceText.value_or("");
        const QString earlier = qt(code.substr(0, code.find(run.focus)));
        auto* timeline = isRevealed ? new TimelineView : nullptr;
        if (timeline != nullptr) {
            const TimeSpan steady = steadySpanOf(*run.program);
            const std::int64_t start =
                steady.start + (std::max<std::int64_t>(steady.length() - length, 0) / 4);
            timeline->setRecording(OpenedRecording::of(*run.program));
            timeline->makeExhibit();
            timeline->setView({start, start + length});
        }
        addRow(qt(run.label), code, {static_cast<std::uint64_t>(earlier.count('\n')) + 1}, timeline);
    }
}

} // namespace kernelscope
