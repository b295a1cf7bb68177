#pragma once

#include "classroom/lesson.hpp"

#include <QTabWidget>

namespace kernelscope {

/// Edits the kernels of a lesson's step in place of its pictures, with a tab for each source.
class SlideEditor : public QTabWidget {
public:
    SlideEditor();

    [[nodiscard]] static bool canEdit(LessonStep step);
    void edit(LessonStep step);
    /// The step with the texts as they are now.
    [[nodiscard]] const LessonStep& step() const { return step_; }

private:
    LessonStep step_;
};

} // namespace kernelscope
