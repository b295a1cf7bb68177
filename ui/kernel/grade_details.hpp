#pragma once

#include "exercises/grade.hpp"
#include "kernel/lines_panel.hpp"
#include "lines/additions_picture.hpp"
#include "teaching/failing_case_view.hpp"
#include "widgets/layouts.hpp"
#include "widgets/output_box.hpp"

namespace kernelscope {

/// What a grade shows of the student's own code, in tabs: the failing case, the tree of additions, the memory
/// requests, and what it printed. It takes the place of the plots while an exercise is open.
class GradeDetails : public Panel {
public:
    /// `readCounters` is for the LinesPanel.
    explicit GradeDetails(QAction* readCounters);

    /// Offers only the tabs for which the grade has something. `ownFile` is the answer's name.
    void showGrade(const Grade& grade, const std::string& ownFile);
    /// Draws a request of the line, if it has any.
    void chooseLine(const SourceLine& place);

private:
    QTabWidget* tabs_ = new QTabWidget;
    TextLabel* empty_ =
        remark("Grade shows here what your kernel does: a small case in which it fails, its memory "
               "requests, and its additions in local memory.");
    FailingCaseView* failingCase_ = new FailingCaseView;
    AdditionsPicture* additions_ = new AdditionsPicture;
    LinesPanel* lines_;
    QPlainTextEdit* output_ = outputBox("Output");
};

} // namespace kernelscope
