#include "workspace/command_list.hpp"

#include <algorithm>
#include <array>

namespace kernelscope {

std::span<const CommandSpec> commandSpecs() {
    using enum Command;
    // Each entry has the command, its object name, its menu text, its icon, its keys and its tooltip. In the
    // text, & marks the letter that chooses the entry in an open menu.
    static constexpr auto specs = std::to_array<CommandSpec>({
        {OpenResults, "open", "&Open results…", "folder_open", "Ctrl+O",
         "Open a CSV or JSON file of results"},
        {ExportCsv, "export", "&Export CSV…", "file_download", "Ctrl+S",
         "Save what is shown, for a spreadsheet"},
        {ExportJson, "exportJson", "Export &JSON, with samples…", "data_object", "",
         "Save all runs with their samples and sources"},
        {Report, "report", "Export &report…", "article", "", "Save what the page shows as a web page"},
        {SavePlot, "savePlot", "Save &plot…", "image", "Ctrl+Shift+S", "Save the plot as PNG or PDF"},
        {Clear, "clear", "&Clear results", "delete_sweep", "Ctrl+L", "Remove all runs"},
        {Quit, "quit", "&Quit", "logout", "Ctrl+Q", ""},
        {UndoDeletion, "undoDeletion", "&Bring back deleted run", "undo", "Ctrl+Z",
         "Bring back the run that was deleted last"},
        {CopyRows, "copyRows", "&Copy rows", "content_copy", "Ctrl+C", ""},
        {CopyCommand, "copyCommand", "Copy as command &line", "terminal", "Ctrl+Shift+C",
         "Copy the kernelscope-cli command that does the same"},
        {Filter, "find", "&Filter rows", "filter_list", "Ctrl+F", ""},
        {Run, "run", "&Run", "play_arrow", "F5; Ctrl+R", "Time and validate the ticked cases"},
        // A ladder is a case's variants in order, from the simplest to the most optimised.
        {RunLadder, "runLadder", "Run &ladder", "stairs", "F6", "Run every variant of the ticked cases"},
        {Tune, "tune", "&Tune", "tune", "F7", "Search for the fastest variant, dispatch and parameters"},
        {Survey, "portrait", "&Portrait", "straighten", "F8",
         "Measure the ticked devices' caches, memory, arithmetic and transfers, in about half a minute each"},
        {Overview, "overview", "Measure this de&vice", "speed", "",
         "Run a short suite, and sum it up in words"},
        {CompareDevices, "compareDevices", "Compare &devices…", "compare", "",
         "Time five kernels on two devices or more, and set them side by side"},
        {AddH100, "addH100", "Add H&100", "add", "",
         "Show the recorded results and portrait of an NVIDIA H100"},
        {AddH200, "addH200", "Add H&200", "add", "",
         "Show the recorded results and portrait of an NVIDIA H200"},
        {Cancel, "cancel", "&Cancel", "stop", "Esc", "Stop the run"},
        {AddMachine, "addMachine", "&Add machine…", "add", "",
         "Use the devices of another machine, through SSH or Slurm"},
        {KeptTunings, "keptTunings", "&Kept tunings…", "bookmarks", "", ""},
        {Explain, "explain", "&Explain", "insights", "Ctrl+E", "See where this result's time goes"},
        {EditSource, "editSource", "Edit a &copy", "edit", "",
         "Open the source that gave this result in the editor"},
        {LoadDispatch, "loadDispatch", "&Load dispatch", "input", "",
         "Put this result's variant and dispatch into the setup"},
        {SaveDispatch, "saveDispatch", "&Save dispatch…", "save_alt", "",
         "Save this result's variant and dispatch as a dispatch file"},
        // "auto" is the variant name that selects the fastest known variant. It tries a kept tuning first.
        {Keep, "keep", "&Keep for auto", "bookmark_add", "",
         "Let auto run this variant and dispatch on this device and driver"},
        {ExportTrace, "trace", "Export &trace…", "view_timeline", "",
         "Save the timeline as a Chrome trace, which Perfetto opens"},
        {ExportT4, "t4", "Export search as T&4…", "ios_share", "",
         "Save the search that this result is part of in Kernel Tuner's format"},
        {CopyDefines, "copyDefines", "Copy winner as -&D options", "content_copy", "",
         "Copy the parameters that won at this result's size, as options for the compiler"},
        {ExportHeader, "exportHeader", "Export &header…", "save_alt", "",
         "Save the winners of this search as a C header, with the best over all sizes as its default"},
        {UseWinner, "useWinner", "&Use winner", "emoji_events", "",
         "Run with the settings that won the search, from now on"},
        {ViewOutput, "viewOutput", "View &output", "grid_on", "",
         "Run this result's job once more, to look at its output and save it"},
        {ReadCounters, "readCounters", "Read &hardware counters", "developer_board", "",
         "Measure each line with Nsight Compute. It needs a result from an NVIDIA GPU."},
        {NewKernel, "newKernel", "&New kernel", "note_add", "Ctrl+N",
         "Start from a small kernel that runs and is checked"},
        {OpenKernel, "openKernel", "&Open kernel…", "file_open", "Ctrl+Shift+O",
         "Open an OpenCL source or a job file"},
        {RunKernel, "runKernel", "&Run", "play_arrow", "Ctrl+Return; Ctrl+Enter",
         "Build, validate and time the kernel"},
        {Check, "check", "&Check", "bug_report", "F9",
         "Look for races, stray accesses and uninitialised values, under Oclgrind"},
        // On its own page, this command takes Ctrl+S from ExportCsv. See Commands::assignSaveKey().
        {SaveKernel, "saveKernel", "&Save", "save", "", "Save the source and the job (Ctrl+S)"},
        {SaveKernelAs, "saveKernelAs", "Save &as…", "save_as", "",
         "Save the source and the job under another name"},
        {ShowDiff, "showDiff", "&Diff", "difference", "", "Show what has changed between two edits"},
        {CloseKernel, "closeKernel", "C&lose", "close", "", "Close the kernel"},
        {Record, "record", "Recor&d", "fiber_manual_record", "",
         "Run the program, and record what it does with OpenCL"},
        {OpenRecording, "openRecording", "Open recordin&g…", "folder_open", "",
         "Open the recording of a program"},
        {CompareRecordings, "compareRecordings", "Co&mpare recording…", "compare_arrows", "",
         "Compare this recording with an earlier one"},
        {RunInProgram, "runInProgram", "Run in &program", "published_with_changes", "",
         "Save the edit, and run the program that it was captured from with and without it"},
        {OpenLesson, "openLesson", "&Open a lesson file…", "folder_open", "", ""},
        {Hint, "hint", "&Hint", "lightbulb", "Ctrl+H", "Show the next hint"},
        {Grade, "grade", "&Grade", "grading", "Ctrl+G",
         "Try every size, check for races, and compare the efficiency with the solution's"},
        {MakeExercise, "makeExercise", "&Make an exercise…", "post_add", "",
         "Turn the open kernel into an exercise, with that kernel as its solution"},
        {HandOut, "handOut", "Hand o&ut…", "drive_folder_upload", "",
         "Write a folder for the students, without the solution"},
        {GradeClass, "gradeClass", "Grade a &class…", "groups", "", "Grade a folder of answers"},
        {ExportLesson, "exportLesson", "Export as a &web page…", "ios_share", "",
         "Save the lesson as one web page, with its answers behind a click"},
        {Present, "present", "&Present", "fullscreen", "F11", "Fill the screen, in large type"},
        {EndPresenting, "endPresenting", "Leave full screen", "fullscreen_exit", "Esc", ""},
        {Forward, "forward", "Next", "arrow_forward", "Right; Down; PgDown", ""},
        {Back, "back", "Back", "arrow_back", "Left; Up; PgUp", ""},
        {LargerText, "largerText", "Lar&ger text", "text_increase", "Ctrl++; Ctrl+=", ""},
        {SmallerText, "smallerText", "S&maller text", "text_decrease", "Ctrl+-", ""},
        {UsualText, "usualText", "&Usual text size", "text_fields", "", ""},
        {ResetLayout, "resetLayout", "Reset la&yout", "dashboard", "", ""},
        {ResetZoom, "resetZoom", "Reset &zoom", "zoom_out_map", "Ctrl+0", ""},
        {Manual, "manual", "&Manual", "help_outline", "F1", "Open the manual at the page for what is shown"},
        {About, "about", "&About KernelScope", "info", "", ""},
    });
    return specs;
}

bool leadsToItsPage(Command command) {
    using enum Command;
    constexpr std::array leading{Run,           RunLadder,      Tune,    Survey,      Overview,
                                 RunKernel,     Hint,           Grade,   OpenLesson,  Record,
                                 OpenRecording, Report,         Filter,  CopyCommand, SaveKernel,
                                 CloseKernel,   CompareDevices, AddH100, AddH200,     NewKernel,
                                 SaveKernelAs,  MakeExercise,   HandOut, GradeClass};
    return std::ranges::find(leading, command) != leading.end();
}

} // namespace kernelscope
