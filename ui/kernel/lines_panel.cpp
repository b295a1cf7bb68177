#include "kernel/lines_panel.hpp"

#include "answers/lines_report.hpp"
#include "inspect/lines/line_words.hpp"
#include "style/words.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {
namespace {

const AccessCost* accessOfFinding(const LineFinding& finding, const LineCost& line) {
    const AccessCost* worst = worstAccessOf(line);
    const auto named = std::ranges::find(line.accesses, finding.array, &AccessCost::array);
    if (finding.array.empty() || named == line.accesses.end()) {
        return nullptr;
    }
    return worst->array == finding.array ? worst : &*named;
}

} // namespace

LinesPanel::LinesPanel() {
    choice_->setObjectName("linesChoice");
    choice_->setAccessibleName("Finding or access to draw");
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    QWidget* content =
        widgetOf(columnOf({doubt_, summary_, choice_, remark_, {picture_, 1}, origin_}, space::tight));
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
    setDoubt({});
    summary_->showText(notice);
    origin_->showText({});
    drawChoice();
}

void LinesPanel::showCosts(std::shared_ptr<const LineCosts> costs, const std::string& ownFile,
                           const QString& change) {
    const std::vector<LineFinding> findings = findingsOf(*costs);
    if (findings.empty()) {
        showNotice((QString(noFlawFound) + ' ' + change).trimmed());
    } else {
        showNotice(change);
    }
    costs_ = std::move(costs);
    QStringList titles;
    const auto add = [&](const char* mark, const std::string& title, const Choice& choice) {
        const SourceLine& place = choice.line->place;
        titles.append(qt(fmt::format("{}Line {}{}: {}", mark, place.line,
                                     place.file == ownFile ? "" : " of " + place.file, title))
                          .remove('`'));
        choices_.push_back(choice);
    };
    for (const LineFinding& finding : findings) {
        // The editor shows the findings of its own file.
        const LineCost* line = costs_->find(finding.place);
        add("⚠ ", fmt::format("{}, could save {:.0f}%", flawInWords(finding.kind), 100 * finding.weight),
            {line, accessOfFinding(finding, *line),
             finding.place.file == ownFile ? "" : qt(finding.text(ownFile))});
    }
    for (const LineCost& line : costs_->lines) {
        for (const AccessCost& access : line.accesses) {
            add("", describeAccess(access), {&line, &access});
        }
        if (needlessWaves(line.exampleMasks, costs_->wave) > 0) {
            add("", fmt::format("{:.0f}% of the lanes work", 100 * costs_->activeShare(line)), {&line});
        }
    }
    choice_->addItems(titles);
    choice_->setVisible(!titles.empty());
    QStringList origin;
    for (const Note& note : originOf(*costs_).notes) {
        origin += qt(sentenceOf(note.text));
    }
    origin_->showText(origin.join(' '));
}

bool LinesPanel::chooseLine(const SourceLine& place) {
    const auto isThere = [&](const Choice& each) { return each.line->place == place; };
    // Another click on the same line goes on to its next access.
    const auto next = choices_.begin() + choice_->currentIndex() + 1;
    auto found = next != choices_.begin() && isThere(*std::prev(next))
                     ? std::find_if(next, choices_.end(), isThere)
                     : choices_.end();
    found = found != choices_.end() && isVisible() ? found : std::ranges::find_if(choices_, isThere);
    if (found != choices_.end()) {
        choice_->setCurrentIndex(static_cast<int>(found - choices_.begin()));
    }
    return found != choices_.end();
}

void LinesPanel::drawChoice() {
    const auto index = static_cast<std::size_t>(choice_->currentIndex());
    remark_->showText(index < choices_.size() ? choices_[index].remark : "");
    if (index >= choices_.size()) {
        picture_->showNothing();
    } else if (const Choice& choice = choices_[index]; choice.access != nullptr) {
        picture_->showRequest(*choice.access, costs_->wave);
    } else {
        picture_->showLanes(*choice.line, costs_->wave);
    }
}

} // namespace kernelscope

#include "moc_lines_panel.cpp"
