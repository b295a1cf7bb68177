#pragma once

#include "recording/recording.hpp"
#include "runs/run_options.hpp"

#include <functional>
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
    Timeline
};

template <>
struct EnumNames<Display> {
    static constexpr auto what = "thing to show";
    static constexpr std::array names{"bars",  "curves",   "dispatch",  "frames",  "picture",
                                      "check", "requests", "additions", "timeline"};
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
    std::string focus;
    bool drawsLanes = false; ///< Show the working lanes of the focused line instead of the addresses.
    std::shared_ptr<const Recording> program; ///< For a timeline, which runs nothing.
};

struct Conclusion {
    LocatedText when; ///< The condition. If not given, the conclusion always holds.
    LocatedText text; ///< Expressions in braces are replaced by their values.
    LocatedText why;  ///< Small print that goes with the text. It may hold expressions too.
};

struct LessonStep {
    std::string title;
    std::string text;
    std::string question;
    Display display = Display::Bars;
    bool showsTime = false;        ///< Show time instead of throughput.
    bool showsMemorySpeed = false; ///< Mark the copy rate with a line.
    bool showsFindings = false;    ///< Show each memory request with its finding.
    std::vector<LessonRun> runs;
    std::vector<Conclusion> conclusions; ///< The first that holds is shown.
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

/// Reads a file from the lesson's folder: a .ksr file as it is, and any other as text.
using LessonFileReader = std::function<std::string(const std::string& name)>;

/// `readFile` supplies the files that the lesson names. Without `readsRecording`, the file of recorded
/// results is not read, and need not exist. Throws InputError.
Lesson parseLesson(std::string_view text, const std::string& name, const LessonFileReader& readFile,
                   bool readsRecording = true);

/// In the order in which they are taught.
const std::vector<Lesson>& builtInLessons();
/// Opens a built-in lesson by name, or a lesson file by path. Throws InputError.
Lesson openLesson(const std::string& nameOrPath, bool readsRecording = true);

/// Parses 8 to 64 integers, separated by spaces, commas or semicolons. Throws InputError.
std::vector<std::int32_t> parseTypedValues(std::string_view text);

} // namespace kernelscope
