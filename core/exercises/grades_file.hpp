#pragma once

#include "exercises/grade.hpp"

namespace kernelscope {

inline constexpr std::uint64_t gradesSchema = 2;

/// The grade of one file of a class, as the table shows it and the CSV file holds it.
struct GradeRow {
    /// In a row of schema 1, `sharePercent` and `bestUs` compare the answer's speed with a built-in
    /// variant's.
    std::uint64_t schema = gradesSchema;
    std::string file;
    std::string exercise;               ///< As findExercise() takes it.
    std::string verdict;                ///< Empty until the file is graded.
    std::optional<double> sharePercent; ///< The efficiency.
    std::optional<double> medianUs;
    std::optional<double> bestUs; ///< The solution's time.
    std::string bestVariant;      ///< The solution's file.
    std::string device;
    std::string seed;
    std::string source;
    std::string message;
    std::string student;
    // The outcomes of the first two stages: "passed", "failed", or empty if grading did not get there.
    std::string sizes;
    std::string check;
    std::string line; ///< The first line at fault.

    /// Fills in what the grade decides.
    void take(const Grade& grade);

    bool operator==(const GradeRow&) const = default;
};

std::string gradesHeader();
/// One line of CSV.
std::string formatGradeRow(const GradeRow& row);
/// The whole file, without the rows that are not graded yet.
std::string formatGrades(std::span<const GradeRow> rows);

// These throw InputError.

/// Takes the text as a spreadsheet may have saved it.
std::vector<GradeRow> parseGrades(std::string_view text);
std::vector<GradeRow> readGrades(const std::string& path);
/// Refuses a path that holds anything but grades.
void requireReplaceableGrades(const std::string& path);

bool isGradesFile(const std::string& path);

} // namespace kernelscope
