#include "kernel/lines_panel.hpp"

#include "answers/lines_report.hpp"
#include "inspect/lines/line_words.hpp"
#include "style/words.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {
namespace {

/// The access to draw for a finding. That is the line's worst access if it goes to the finding's array, and
/// otherwise the line's first access to that array. Null if the finding is about no array that the line uses.
const AccessCost* accessOfFinding(const LineFinding& finding, const LineCost& line) {
    const auto named = std::ranges::find(line.accesses, finding.array, &AccessCost::array);
    if (finding.array.empty() || named == line.accesses.end()) {
        return nullptr;
    }
    // The line has at least the access `named`, so this is not null.
    const AccessCost* worst = worstAccessOf(line);
    if (worst->array == finding.array) {
        return worst;
    }
    return &*named;
}

} // namespace

LinesPanel::LinesPanel(QAction* readCounters) {
    choice_->setObjectName("linesChoice");
    choice_->setAccessibleName("Finding or access to draw");
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* button = new ActionButton(readCounters);
    // Most devices have no counters, so the button takes room only while it can be used.
    button->setVisible(readCounters->isEnabled());
    connect(readCounters, &QAction::enabledChanged, button, &QWidget::setVisible);
    QWidget* content = widgetOf(columnOf({caveat_,
                                          rowOf({button, BoxPart::gap()}),
                                          summary_,
                                          counters_,
                                          choice_,
                                          remark_,
                                          {picture_, 1},
                                          origin_},
                                         space::tight));
    setLayout(columnOf({scrolling(content)}));
    connect(choice_, &QComboBox::currentIndexChanged, this, &LinesPanel::drawChoice);
    connect(choice_, &QComboBox::activated, this,
            [this](int index) { emit linePicked(choices_.at(static_cast<std::size_t>(index)).line->place); });
    showNotice({});
}

void LinesPanel::showNotice(const QString& notice) {
    choices_.clear();
    choice_->clear();
    choice_->hide();
    costs_.reset();
    setCaveat({});
    summary_->showText(notice);
    counters_->showText({});
    origin_->showText({});
    drawChoice();
}

void LinesPanel::showCosts(std::shared_ptr<const LineCosts> costs, const std::string& ownFile,
                           const QString& change) {
    const std::vector<LineFinding> findings = findingsOf(*costs);
    // showNotice() also clears the previous costs and their choices.
    if (findings.empty()) {
        showNotice((QString(noFlawFound) + ' ' + change).trimmed());
    } else {
        showNotice(change);
    }
    costs_ = std::move(costs);
    // The list has the findings first, and then each line's accesses and idle lanes. An entry reads like
    // "Line 12: ...", after a `mark` that sets the findings apart.
    QStringList titles;
    const auto addChoice = [&](const char* mark, const std::string& title, const Choice& choice) {
        const SourceLine& place = choice.line->place;
        std::string where = fmt::format("Line {}", place.line);
        if (place.file != ownFile) {
            where += " of " + place.file;
        }
        titles.append(qt(fmt::format("{}{}: {}", mark, where, title)).remove('`'));
        choices_.push_back(choice);
    };
    for (const LineFinding& finding : findings) {
        // Every finding is about one of the costs' lines, so this is not null.
        const LineCost* line = costs_->find(finding.place);
        Choice choice{line, accessOfFinding(finding, *line)};
        // The editor already shows the text of the findings in its own file.
        if (finding.place.file != ownFile) {
            choice.remark = qt(finding.text(ownFile));
        }
        addChoice("⚠ ",
                  fmt::format("{}, could save {:.0f}%", flawInWords(finding.kind), 100 * finding.weight),
                  choice);
    }
    for (const LineCost& line : costs_->lines) {
        for (const AccessCost& access : line.accesses) {
            addChoice("", describeAccess(access), {&line, &access});
        }
        // Offer a picture of the lanes if packing the working ones together would free a wave.
        if (needlessWaves(line.exampleMasks, costs_->wave) > 0) {
            addChoice("", fmt::format("{:.0f}% of the lanes work", 100 * costs_->activeShare(line)), {&line});
        }
    }
    choice_->addItems(titles);
    choice_->setVisible(!titles.empty());
    // Say below the picture where the costs come from.
    QStringList origin;
    for (const Note& note : originOf(*costs_).notes) {
        origin += qt(sentenceOf(note.text));
    }
    origin_->showText(origin.join(' '));
}

void LinesPanel::showCounters(const std::vector<Note>& notes) {
    QStringList paragraphs;
    for (const Note& note : notes) {
        paragraphs.append(qt(note.lead() + ' ' + note.text).trimmed());
    }
    paragraphs.removeAll("");
    counters_->showText(paragraphs.join('\n'));
}

std::optional<std::size_t> LinesPanel::findChoice(const SourceLine& place, std::size_t start) const {
    for (std::size_t index = start; index < choices_.size(); ++index) {
        if (choices_[index].line->place == place) {
            return index;
        }
    }
    return std::nullopt;
}

bool LinesPanel::chooseLine(const SourceLine& place) {
    std::optional<std::size_t> found;
    // Another click on the line that is already shown moves to that line's next choice.
    if (isVisible() && choice_->currentIndex() >= 0) {
        const auto current = static_cast<std::size_t>(choice_->currentIndex());
        if (choices_[current].line->place == place) {
            found = findChoice(place, current + 1);
        }
    }
    if (!found) {
        found = findChoice(place, 0);
    }
    if (!found) {
        return false;
    }
    choice_->setCurrentIndex(static_cast<int>(*found));
    return true;
}

void LinesPanel::drawChoice() {
    const int index = choice_->currentIndex();
    if (index < 0 || index >= std::ssize(choices_)) {
        remark_->showText({});
        picture_->showNothing();
        return;
    }
    const Choice& choice = choices_[static_cast<std::size_t>(index)];
    remark_->showText(choice.remark);
    if (choice.access != nullptr) {
        picture_->showRequest(*choice.access, costs_->wave);
    } else {
        picture_->showLanes(*choice.line, costs_->wave);
    }
}

} // namespace kernelscope

#include "moc_lines_panel.cpp"
