#pragma once

#include "classroom/conclusions.hpp"
#include "lessons/additions_picture.hpp"

#include <QGridLayout>

#include <set>

namespace kernelscope {

/// Shows each of a lesson step's runs as a row: its code, and beside that a picture of one wave's memory
/// request, of its additions, or of its timeline.
class CodeAndPictures : public QWidget {
public:
    /// Until the answer is revealed, requests and timelines show only their code.
    void showStep(const LessonStep& step, const StepOutcome& outcome, bool isRevealed);

    /// Null unless additions are shown.
    [[nodiscard]] AdditionsPicture* additions() const { return additions_; }

private:
    /// `marked` are the lines of `code` to highlight. `picture` may be null.
    void addRow(const QString& title, const std::string& code, const std::set<std::uint64_t>& marked,
                QWidget* picture);
    void addRequest(const LessonRun& run, const LineCosts& costs, bool showsFinding, bool isRevealed);
    void addAdditions(const LineCosts& costs, bool isRevealed);
    void addTimelines(std::span<const LessonRun> runs, bool isRevealed);

    QGridLayout* grid_ = new QGridLayout(this);
    AdditionsPicture* additions_ = nullptr;
    /// How many rows of `grid_` are in use.
    int rowCount_ = 0;
};

} // namespace kernelscope
