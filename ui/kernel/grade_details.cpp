#include "kernel/grade_details.hpp"

namespace kernelscope {

GradeDetails::GradeDetails(QAction* readCounters) : lines_(new LinesPanel(readCounters)) {
    tabs_->setObjectName("gradeTabs");
    tabs_->addTab(failingCase_, "Failing case");
    tabs_->addTab(additions_, "Additions");
    tabs_->addTab(lines_, "Requests");
    tabs_->addTab(output_, "Output");
    empty_->setAlignment(Qt::AlignCenter);
    setLayout(columnOf({{tabs_, 1}, {empty_, 1}}));
    showGrade({}, "");
}

void GradeDetails::showGrade(const Grade& grade, const std::string& ownFile) {
    const bool hasCase = grade.failingCase && !grade.failingCase->arrays.empty();
    if (hasCase) {
        failingCase_->showCase(*grade.failingCase);
    }
    additions_->setRounds(grade.additions ? additionRoundsOf(*grade.additions)
                                          : std::vector<AdditionRound>());
    additions_->showUpTo(additions_->rounds().size());
    const bool hasAdditions = std::ranges::any_of(additions_->rounds(), &AdditionRound::additions);
    const bool hasRequests = grade.costs && std::ranges::any_of(grade.costs->lines, [](const LineCost& line) {
                                 return !line.accesses.empty();
                             });
    if (hasRequests) {
        lines_->showCosts(grade.costs, ownFile, /*change=*/{});
    }
    output_->setPlainText(qt(grade.printed));
    const std::array isOffered{hasCase, hasAdditions, hasRequests, !grade.printed.empty()};
    for (std::size_t tab = 0; tab < isOffered.size(); ++tab) {
        setTabOffered(*tabs_, static_cast<int>(tab), isOffered.at(tab));
    }
    const auto* first = std::ranges::find(isOffered, true);
    tabs_->setCurrentIndex(static_cast<int>(first - isOffered.begin()));
    tabs_->setVisible(first != isOffered.end());
    empty_->setVisible(first == isOffered.end());
}

void GradeDetails::chooseLine(const SourceLine& place) {
    // A click into the code must not take away the failing case that the student is working from.
    if (tabs_->currentWidget() == lines_) {
        lines_->chooseLine(place);
    }
}

} // namespace kernelscope
