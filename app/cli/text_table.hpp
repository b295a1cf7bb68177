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

    void makeRoomFor(const std::vector<std::string>& cells);

    [[nodiscard]] std::string header() const;
    [[nodiscard]] std::string line(const std::vector<std::string>& cells) const;
    /// The header and all rows, for when they are known beforehand.
    std::string whole(const std::vector<std::vector<std::string>>& rows);

private:
    [[nodiscard]] std::vector<std::string> titles() const;

    std::vector<Heading> headings_;
};

/// Without the control characters by which a file's text could steer the terminal. Line breaks stay.
std::string printable(std::string text);

} // namespace kernelscope
