#include "lessons/slide_editor.hpp"

#include "classroom/step_code.hpp"
#include "editor/code_editor.hpp"
#include "style/plain_text.hpp"

namespace kernelscope {

SlideEditor::SlideEditor() {
    setObjectName("slideEditor");
}

bool SlideEditor::canEdit(LessonStep step) {
    copyBuiltInSources(step);
    return std::ranges::any_of(step.runs,
                               [](const LessonRun& run) { return run.isRunnable() && run.onGpu.sourceText; });
}

void SlideEditor::edit(LessonStep step) {
    step_ = std::move(step);
    copyBuiltInSources(step_);
    while (count() > 0) {
        delete widget(0);
    }
    for (const StepCode& code : codesOf(step_, /*outcome=*/{})) {
        auto* editor = new CodeEditor(CodeEditor::Syntax::Kernel);
        editor->setText(qt(code.text));
        editor->forgetHistory();
        connect(editor, &CodeEditor::edited, this, [this, name = code.fileName](const QString& text) {
            editSource(step_, name, text.toStdString());
        });
        // A single & would mark a keyboard shortcut.
        setCurrentIndex(
            addTab(editor, qt(code.title.empty() ? code.fileName : code.title).replace('&', "&&")));
        setFocusProxy(editor);
    }
}

} // namespace kernelscope
