#include "classroom/exercise.hpp"

#include "cases/catalogue.hpp"
#include "classroom/material.hpp"
#include "plan/kernel_source.hpp"

namespace kernelscope {

std::string Exercise::task() const {
    // The starter opens with a comment, whose first lines name the variant and the exercise. The task begins
    // after the comment's first empty line, and ends with the comment, at the first blank line.
    constexpr std::string_view emptyCommentLine = "//\n";
    const std::size_t first = starter.find(emptyCommentLine) + emptyCommentLine.size();
    const std::size_t end = starter.find("\n\n");
    std::string text;
    for (const std::string& line : split(starter.substr(first, end - first), '\n')) {
        if (line == "//") {
            text += "\n\n";
            continue;
        }
        if (!text.empty() && !text.ends_with('\n')) {
            text += ' ';
        }
        text += line.substr(3); // Without the "// ".
    }
    return text;
}

// Each case that runs by default has one exercise, which bears the case's name.
std::vector<Exercise> allExercises() {
    std::vector<Exercise> exercises;
    for (const std::string& name : defaultCaseNames()) {
        const std::string starter(classroomFiles().at(fmt::format("exercises/{}.cl", name)));
        const std::string_view hintLines = classroomFiles().at(fmt::format("exercises/{}.hints", name));
        exercises.push_back({name, variantNamedIn(starter), starter, split(trimmed(hintLines), '\n')});
    }
    return exercises;
}

Exercise findExercise(std::string_view caseName) {
    for (const Exercise& exercise : allExercises()) {
        if (exercise.caseName == lowerCase(trimmed(caseName))) {
            return exercise;
        }
    }
    throw InputError("{} is not an exercise; choose from {}", excerpt(caseName),
                     fmt::join(defaultCaseNames(), ", "));
}

std::string exerciseNamedIn(std::string_view text) {
    for (const std::string& name : defaultCaseNames()) {
        if (text.find(fmt::format("// Exercise: {}.", name)) != std::string_view::npos) {
            return name;
        }
    }
    return "";
}

} // namespace kernelscope
