#pragma once

#include "editor/code_editor.hpp"
#include "exercises/class_grader.hpp"
#include "models/grades_model.hpp"
#include "style/list_table.hpp"
#include "style/text_label.hpp"
#include "workspace/page.hpp"

#include <QComboBox>
#include <QSortFilterProxyModel>

namespace kernelscope {

/// Grades a folder of answers, and shows a table of them beside the chosen one's code. The functions that
/// open or save throw InputError.
class ClassView : public QWidget {
    Q_OBJECT

public:
    explicit ClassView(Page& page);

    /// Takes an exercise's name or path. With an empty one, each answer names its own.
    void chooseExercise(const std::string& nameOrPath);
    void askAndGrade();
    void openGrades(const QString& path);
    /// Returns false if the user cancels.
    bool askAndExport();
    /// Asks whether to export grades that are in no file yet. Returns false if the user cancels.
    bool mayDiscard();

    [[nodiscard]] bool isGrading() const { return grader_.isRunning(); }
    [[nodiscard]] bool hasGrades() const;
    void cancel() { grader_.cancel(); }

signals:
    void closeWanted();

private:
    void askForExercise();
    void showRows(std::vector<GradeRow> rows);
    void showSummary();
    /// Null if no row is chosen.
    [[nodiscard]] const GradeRow* chosenRow() const;
    void showChosen();
    void gradingEnded();

    Page& page_;
    ClassGrader grader_;
    GradesModel* model_ = new GradesModel(this);
    QSortFilterProxyModel* sorted_ = new QSortFilterProxyModel(this);
    bool isUnexported_ = false;
    int chosenExercise_ = 0; ///< The entry of `exercises_` to go back to if no file is chosen.

    QComboBox* exercises_ = new QComboBox;
    TextLabel* summary_ = new TextLabel("classSummary");
    CompactTable* table_ = new CompactTable;
    TextLabel* verdict_ = new TextLabel("classVerdict", TextStyle::Subtitle);
    TextLabel* message_ = new TextLabel("classMessage");
    CodeEditor* source_ = new CodeEditor(CodeEditor::Syntax::Kernel);
    QAction* openInEditor_;
};

} // namespace kernelscope
