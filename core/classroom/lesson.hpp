#pragma once

#include "recording/recording.hpp"
#include "runs/run_options.hpp"

#include <vector>

namespace kernelscope {

/// How a step shows its results.
enum class Display : std::uint8_t {
    Bars,
    Curves,
    Dispatch,
    Frames,
    Picture,
    Check,
    Requests,
    Additions,
    Timeline,
    Slide,
    WorkItem,
    Portrait
};

template <>
struct EnumNames<Display> {
    static constexpr auto what = "thing to show";
    static constexpr std::array names{"bars",     "curves",    "dispatch", "frames", "picture",   "check",
                                      "requests", "additions", "timeline", "slide",  "work-item", "portrait"};
};

/// One of the things that a step runs and compares. "Lesson files" in docs/files.md describes the keys behind
/// the fields of this and the following structs.
struct LessonRun {
    std::string name; ///< The name by which conclusions refer to this run.
    std::string label;
    RunOptions onGpu;
    /// For every device that is not a real GPU. A step that is simulated for its lines' costs uses `onGpu`.
    RunOptions onCpu;
    bool isHost = false;              ///< Run the host baseline instead of a kernel.
    bool usesPicture = false;         ///< The input is the picture's pixels.
    bool countsTransfers = false;     ///< The time includes upload and download.
    std::vector<std::int32_t> values; ///< The input, if it is given as a list of numbers.
    /// What to show: an access such as "reads tile", or for a timeline a piece of the program's code.
    /// For a work-item's view, it is the global id.
    std::string focus;
    bool drawsLanes = false; ///< Show the working lanes of the focused line instead of the addresses.
    std::shared_ptr<const Recording> program; ///< For a timeline, which runs nothing.

    /// False for a source that a slide or a timeline only shows.
    [[nodiscard]] bool isRunnable() const { return !onGpu.cases.empty() || !onGpu.jobFile.empty(); }
    /// The name by which messages and costs know its source. Empty for a built-in variant.
    [[nodiscard]] std::string sourceName() const;
};

struct Conclusion {
    LocatedText when; ///< The condition. If not given, the conclusion always holds.
    LocatedText text; ///< Expressions in braces are replaced by their values.
    LocatedText why;  ///< Small print that goes with the text. It may hold expressions too.
    /// False if the device does not show what the step is about. The recording then gives the headline.
    bool showsEffect = true;
    std::optional<std::size_t> answer; ///< The right choice, counted from 0.
};

struct LessonStep {
    std::string title;
    std::string text;
    std::vector<std::string> points;
    std::string question;
    std::vector<std::string> choices;
    std::string exercise; ///< As findExercise() takes it. It may be empty.
    Display display = Display::Bars;
    bool showsTime = false;             ///< Show time instead of throughput.
    bool showsFlops = false;            ///< Show the arithmetic rate instead.
    Measure measure = Measure::Latency; ///< What a portrait shows.
    bool isEdited = false; ///< The user has changed a kernel, so the conclusions may no longer be true.
    bool showsMemorySpeed = false; ///< Mark the copy rate with a line.
    bool showsFindings = false;    ///< Show each memory request with its finding.
    std::vector<LessonRun> runs;
    std::vector<Conclusion> conclusions; ///< The first that holds is shown.

    /// Whether it ends in figures that depend on the device.
    [[nodiscard]] bool isTimed() const {
        return display == Display::Bars || display == Display::Curves || display == Display::Portrait;
    }
};

struct Lesson {
    std::string name;
    std::string title;
    bool isBuiltIn = false;
    std::vector<LessonStep> steps;
    std::vector<Result> recording; ///< Results that come with the lesson. Each row's comment is a runTag().
};

/// Returns a tag such as "2/local": the step's number and the run's name. `step` counts from 0, and the
/// number in the tag from 1.
std::string runTag(std::size_t step, const LessonRun& run);

/// The files that the lesson names lie beside `path`. Without `readsRecording`, the file of recorded results
/// is not read, and need not exist. Throws InputError.
Lesson parseLesson(std::string_view text, const std::string& name, const std::string& path,
                   bool readsRecording = true);

/// In the order in which they are taught.
const std::vector<Lesson>& builtInLessons();
/// Opens a built-in lesson by name, or a lesson file by path. Throws InputError.
Lesson openLesson(const std::string& nameOrPath, bool readsRecording = true);

/// Parses 8 to 64 integers, separated by spaces, commas or semicolons. Throws InputError.
std::vector<std::int32_t> parseTypedValues(std::string_view text);

} // namespace kernelscope
