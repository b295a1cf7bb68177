#pragma once

#include "model/result.hpp"
#include "report/text_table.hpp"

#include <functional>
#include <span>

namespace kernelscope {

/// Prints results as a table, row by row, with a heading for each device.
class ResultPrinter {
public:
    enum class Layout : std::uint8_t { Run, Tuning };

    /// Chooses the columns and their widths from the jobs in `batches`.
    explicit ResultPrinter(std::span<const Batch> batches, Layout layout = Layout::Run);

    /// Also prints a heading if the device has changed, and the row's message unless it repeats the last one.
    void print(const Result& row);

private:
    /// One column of the table: its heading, and how to get its text from a row.
    struct Field {
        TextTable::Heading heading;
        std::function<std::string(const Result&)> text;
    };

    /// Chooses the columns that say something for these jobs.
    std::vector<Field> fieldsFor(std::span<const Batch> batches, Layout layout) const;
    /// A ladder is the variants of one problem, in the order of the run. This is the row's speed-up over the
    /// step before it: the latest measured row that differs at most in the variant. Empty if there is none.
    [[nodiscard]] std::string gainText(const Result& row) const;
    void printHeadingFor(const Result& row) const;
    static TextTable tableFor(const std::vector<Field>& fields);
    [[nodiscard]] std::vector<std::string> cellsOf(const Result& row) const;

    std::vector<Result> sameProblem_; ///< The measured rows of the latest problem, newest first.
    bool mixesMachines_;              ///< Rows of several machines interleave, so each names its device.
    std::vector<Field> fields_;
    TextTable table_;
    std::optional<Result> previous_; ///< The row that was printed last.
};

} // namespace kernelscope
