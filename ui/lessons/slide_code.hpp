#pragma once

#include "classroom/step_code.hpp"
#include "editor/code_editor.hpp"

namespace kernelscope {

/// A source on a slide, in colour and as large as it fits.
class SlideCode : public CodeEditor {
public:
    /// Shows all of a source that fits a slide. Of a longer one, or with a `context`, it shows that many
    /// lines around the marked ones.
    explicit SlideCode(const StepCode& code, std::optional<std::uint64_t> context = {});

    /// Shows the notes under their lines, and makes room for them.
    void showNotes(std::multimap<std::uint64_t, QString> notes);
    /// Gives both the same size of type, if they have the same room.
    void matchWith(SlideCode& other);

private:
    void fit();
    void resizeEvent(QResizeEvent* event) override;

    std::uint64_t firstLine_ = 1;
    std::uint64_t rows_ = 1;
    qsizetype columns_ = 1;
    std::multimap<std::uint64_t, QString> notes_;
};

} // namespace kernelscope
