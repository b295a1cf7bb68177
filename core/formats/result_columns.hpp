#pragma once

#include "model/result.hpp"

#include <span>
#include <string>
#include <variant>

namespace kernelscope {

/// Describes one field of a Result. Files, tables and plots all use these definitions.
/// Result::Count is an optional whole number, and Result::Real an optional double.
struct Column {
    using Member = std::variant<std::string Result::*, std::uint64_t Result::*, Result::Count Result::*,
                                Result::Real Result::*, bool Result::*, ElementType Result::*,
                                CacheState Result::*, Status Result::*, ParameterList Result::*,
                                AutomaticChoices Result::*, std::optional<Extent> Result::*,
                                std::optional<Clock> Result::*, std::optional<TuningRole> Result::*,
                                std::optional<IntervalKind> Result::*, UnsteadyRatios Result::*>;

    const char* name;  ///< The name used in files.
    const char* title; ///< The heading for people.
    const char* help;
    Member member;

    /// Whether a cell may hold arbitrary text, including text from the user.
    [[nodiscard]] bool isText() const;
    [[nodiscard]] bool isNumeric() const;
    /// Whether parse() accepts an empty cell. `size` is the only number that every row must have.
    [[nodiscard]] bool mayBeEmpty() const {
        return isText() || (isNumeric() && member != Member(&Result::size));
    }

    /// Whether `left` comes before `right` when rows are sorted by this column.
    [[nodiscard]] bool isLess(const Result& left, const Result& right) const;
    /// The value if the column is numeric and the row has one.
    [[nodiscard]] std::optional<double> number(const Result& row) const;

    /// For files: the same in every locale, and empty where there is no value. Real numbers get nine digits.
    [[nodiscard]] std::string text(const Result& row) const;

    /// For people: rounded, and on one line.
    [[nodiscard]] std::string display(const Result& row) const;

    /// The inverse of text(). Throws InputError.
    void parse(std::string_view cell, Result& row) const;
};

std::span<const Column> resultColumns();

/// Null for an unknown name.
const Column* findColumn(std::string_view name);

/// For names that are hard-coded. Throws std::logic_error for an unknown one.
const Column& column(std::string_view name);

// Each parses a non-negative number. An empty cell gives an empty value. Throws InputError.
void parseResultCell(std::string_view cell, Result::Count& value);
void parseResultCell(std::string_view cell, Result::Real& value);

} // namespace kernelscope
