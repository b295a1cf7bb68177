// MainWindow's menus.
#include "kernel/kernel_menus.hpp"
#include "window/main_window.hpp"
#include "window/manual_window.hpp"

#include <QMenuBar>
#include <QMessageBox>

namespace kernelscope {
namespace {

constexpr auto about = "<b>KernelScope " KERNELSCOPE_VERSION
                       "</b><p>Times OpenCL kernels, and validates them against the CPU.</p>"
                       "<p>Built with Qt, QCustomPlot, QScintilla and Material icons.</p>";

} // namespace

void MainWindow::addMenus() {
    using enum Command;
    Commands& commands = workspace_.commands;
    // Adds the commands to the menu, with separators between the sections, and returns the menu.
    const auto fill = [&](QMenu* menu, std::initializer_list<std::initializer_list<Command>> sections) {
        for (const std::initializer_list<Command>& section : sections) {
            menu->addSeparator();
            menu->addActions(commands.actionsOf(section));
        }
        return menu;
    };
    fill(menuBar()->addMenu("&File"), {{NewKernel, OpenKernel, OpenResults, OpenRecording, CompareRecordings},
                                       {ExportCsv, ExportJson, Report, SavePlot},
                                       {Clear},
                                       {Quit}});
    fill(menuBar()->addMenu("&Edit"), {{UndoDeletion}, {CopyRows, CopyCommand, Filter}});
    fill(menuBar()->addMenu("&Run"), {{Run, RunLadder, Tune, Record, Cancel},
                                      {Overview, Survey},
                                      {CompareDevices, AddH100, AddH200},
                                      {AddMachine, KeptTunings}});
    fill(menuBar()->addMenu("Re&sult"), {{Explain, ViewOutput, ReadCounters},
                                         {EditSource, LoadDispatch, UseWinner, Keep},
                                         {SaveDispatch, ExportTrace, ExportT4},
                                         {CopyDefines, ExportHeader}});

    QMenu* kernel = fill(menuBar()->addMenu("&Kernel"), {{NewKernel, OpenKernel}});
    kernel->addMenu(makeCopyMenu(workspace_, kernel)); // lists the built-in variants, to edit a copy of one
    kernel->addMenu(makeExamplesMenu(workspace_, kernel));
    fill(kernel,
         {{RunKernel, Check, RunInProgram, ShowDiff}, {SaveKernel, SaveKernelAs, MakeExercise, CloseKernel}});
    addLessonsMenu();

    QMenu* view = menuBar()->addMenu("&View");
    view->addActions(pages_->pageActions());
    fill(view, {{Present, LargerText, SmallerText, UsualText}, {ResetLayout, ResetZoom}});
    appearance_->addThemeMenu(*view);

    fill(menuBar()->addMenu("&Help"), {{Manual, About}});
    // Say what these two commands do, on every page. The other commands get their handlers elsewhere.
    commands.offer(/*page=*/nullptr, Manual, [this] { ManualWindow::showFor(currentPage().name(), *this); });
    commands.offer(/*page=*/nullptr, About, [this] { QMessageBox::about(this, "About KernelScope", about); });

    // Add the actions to the window itself too, so that their keys work while the menu bar is hidden.
    addActions(pages_->pageActions());
    for (const CommandSpec& spec : commandSpecs()) {
        addAction(commands[spec.command]);
    }
}

void MainWindow::addLessonsMenu() {
    QMenu& menu = *menuBar()->addMenu("&Lessons");
    int number = 0;
    for (const Lesson& lesson : builtInLessons()) {
        ++number;
        const QString title = QString("%1. %2").arg(number).arg(qt(lesson.title));
        QAction* entry = menu.addAction(title, this, [this, &lesson] {
            pages_->showPage(lessons_);
            lessons_->openLesson(lesson);
        });
        entry->setObjectName(qt("lesson " + lesson.name));
    }
    menu.addActions(workspace_.commands.actionsOf({Command::OpenLesson, Command::ExportLesson}));
    menu.addSeparator();
    QMenu& exercises = *menu.addMenu("&Exercises");
    for (const Exercise& exercise : builtInExercises()) {
        QAction* entry = exercises.addAction(qt(exercise.facts.title), this, [this, name = exercise.name] {
            emit workspace_.exerciseWanted(name);
        });
        entry->setObjectName(qt("exercise " + exercise.name));
    }
    menu.addActions(workspace_.commands.actionsOf({Command::Hint, Command::Grade}));
    menu.addSeparator();
    menu.addActions(
        workspace_.commands.actionsOf({Command::MakeExercise, Command::HandOut, Command::GradeClass}));
}

} // namespace kernelscope
