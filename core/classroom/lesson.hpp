#pragma once

#include "runs/run_options.hpp"

#include <functional>
#include <vector>

namespace kernelscope {

enum class Display : std::uint8_t { Bars, Curves, Dispatch, Frames, Picture, Check };

template <>
struct EnumNames<Display> {
    static constexpr auto what = "thing to show";
    static constexpr std::array names{"bars", "curves", "dispatch", "frames", "picture", "check"};
};

struct LessonRun {
    std::string name; ///< In conclusions.
    std::string label;
    RunOptions onGpu;
    RunOptions onCpu;
    bool isHost = false;
    bool usesPicture = false;
    bool countsTransfers = false;
    std::vector<std::int32_t> values; ///< The input, where it is typed.
};

struct Conclusion {
    LocatedText when; ///< Not given: always.
    LocatedText text; ///< With expressions in braces.
};

struct LessonStep {
    std::string title;
    std::string text;
    std::string question;
    Display display = Display::Bars;
    bool showsTime = false; ///< In place of throughput.
    std::vector<LessonRun> runs;
    std::vector<Conclusion> conclusions; ///< The first that holds is shown.
};

struct Lesson {
    std::string name;
    std::string title;
    bool isBuiltIn = false;
    std::vector<LessonStep> steps;
    std::vector<Result> recording; ///< Each row's comment is a runTag().
};

/// "2/local": the step from 1, and the run.
std::string runTag(std::size_t step, const LessonRun& run);

/// Reads a file that lies beside the lesson.
using Neighbours = std::function<std::string(const std::string& name)>;

/// Throws InputError.
Lesson parseLesson(std::string_view text, const std::string& name, const Neighbours& neighbours,
                   bool readsRecording = true);

/// In the order in which they are taught.
const std::vector<Lesson>& builtInLessons();
/// A built-in lesson's name, or the path of a lesson file. Throws InputError.
Lesson openLesson(const std::string& nameOrPath, bool readsRecording = true);

/// 8 to 64 whole numbers, separated by spaces or commas. Throws InputError.
std::vector<std::int32_t> parseTypedValues(std::string_view text);

} // namespace kernelscope
