#pragma once

#include <cstdint>
#include <span>

namespace kernelscope {

/// Everything that the menus, the shortcuts and the pages' buttons can ask for.
enum class Command : std::uint8_t {
    OpenResults,
    ExportCsv,
    ExportJson,
    Report,
    SavePlot,
    Clear,
    Quit,
    UndoDeletion,
    CopyRows,
    CopyCommand,
    Filter,
    Run,
    RunLadder,
    Tune,
    Survey, ///< Makes a portrait.
    Overview,
    CompareDevices,
    AddH100,
    AddH200,
    Cancel,
    AddMachine,
    KeptTunings,
    Explain,
    EditSource,
    LoadDispatch,
    SaveDispatch,
    Keep,
    ExportTrace,
    ExportT4,
    CopyDefines,
    ExportHeader,
    UseWinner,
    ViewOutput,
    ReadCounters,
    NewKernel,
    OpenKernel,
    RunKernel,
    Check,
    SaveKernel,
    SaveKernelAs,
    ShowDiff,
    CloseKernel,
    Record,
    OpenRecording,
    CompareRecordings,
    RunInProgram,
    OpenLesson,
    Hint,
    Grade,
    MakeExercise,
    HandOut,
    GradeClass,
    ExportLesson,
    Present,
    EndPresenting,
    Forward,
    Back,
    LargerText,
    SmallerText,
    UsualText,
    ResetLayout,
    ResetZoom,
    Manual,
    About
};

struct CommandSpec {
    Command command;
    const char* name; ///< The action's object name, by which tests find it.
    const char* text;
    /// The name of a Material icon, for iconNamed().
    const char* icon;
    const char* keys; ///< The shortcuts, separated by "; ".
    const char* help; ///< The tooltip. If it is empty, `text` is used.
};

std::span<const CommandSpec> commandSpecs();

/// Whether the command switches to a page that offers it, if the current page does not. Any other command is
/// disabled while neither the current page nor the window offers it.
bool leadsToItsPage(Command command);

} // namespace kernelscope
