#pragma once

#include <string>
#include <vector>

namespace kernelscope {

/// Aligned columns for a terminal. Rows can be printed as they come, once the widths are known.
class TextTable {
public:
    struct Heading {
        std::string title;
        bool alignsRight = false;
        std::size_t width = 0;
    };

    explicit TextTable(std::vector<Heading> headings);

    /// Widens the columns to fit this row. Call it for every row before header() or line(), to align them
    /// all.
    void makeRoomFor(const std::vector<std::string>& cells);

    [[nodiscard]] std::string header() const;
    /// One row, padded to the columns' widths, with a newline.
    [[nodiscard]] std::string line(const std::vector<std::string>& cells) const;

private:
    [[nodiscard]] std::vector<std::string> titles() const;

    std::vector<Heading> headings_;
};

/// Replaces control characters other than newline and tab with spaces, so that text from a file cannot send
/// escape sequences to the terminal.
std::string printable(std::string text);

} // namespace kernelscope
