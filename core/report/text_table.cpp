#include "report/text_table.hpp"

#include <QString>
#include <fmt/format.h>

#include <algorithm>

namespace kernelscope {

TextTable::TextTable(std::vector<Heading> headings) : headings_(std::move(headings)) {
    makeRoomFor(titles());
}

std::vector<std::string> TextTable::titles() const {
    std::vector<std::string> titles;
    for (const Heading& heading : headings_) {
        titles.push_back(heading.title);
    }
    return titles;
}

void TextTable::makeRoomFor(const std::vector<std::string>& cells) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
        // Count characters and not bytes, since "µs" has more bytes than it takes columns.
        const auto characters = static_cast<std::size_t>(QString::fromStdString(cells[index]).size());
        headings_.at(index).width = std::max(headings_[index].width, characters);
    }
}

std::string TextTable::header() const {
    return line(titles());
}

std::string TextTable::line(const std::vector<std::string>& cells) const {
    std::string text;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const Heading& heading = headings_.at(index);
        if (heading.alignsRight) {
            text += fmt::format("{:>{}}  ", cells[index], heading.width);
        } else {
            text += fmt::format("{:<{}}  ", cells[index], heading.width);
        }
    }
    text.erase(text.find_last_not_of(' ') + 1);
    return printable(text) + '\n';
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return c != '\n' && c != '\t' && static_cast<unsigned char>(c) < ' '; }, ' ');
    return text;
}

} // namespace kernelscope
