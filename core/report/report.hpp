#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

/// Whether something is a success, a failure, a doubt or a detail. The window shows it as a colour.
enum class Tone : std::uint8_t { Good, Bad, Caution, Neutral };

/// A number that deserves large type, such as "347 µs" with the caption "median of 100".
struct Figure {
    std::string value;
    std::string caption;
};

/// A paragraph, such as a finding and its evidence.
struct Note {
    /// Optional. It is either a short sentence without its full stop ("Fits in cache"), or a label that ends
    /// with a colon ("Winner:").
    std::string headline;
    std::string text;
    std::optional<Tone> tone;
    /// Set if the note holds names or messages from a user or a driver, which Markdown must not interpret.
    bool isVerbatim = false;

    /// The headline with its full stop, unless it is a label.
    [[nodiscard]] std::string lead() const;
};

/// A reason to doubt an answer.
struct Caveat {
    std::string clause; ///< Such as "the GPU was throttled", without a capital letter or a full stop.
    /// What leads to the doubt and how to remove it, as sentences, without the last full stop. A label
    /// with little room leaves them out.
    std::string details;
    bool isVerbatim = false; ///< As in Note.

    /// The clause, and then any details. It has no final full stop.
    [[nodiscard]] std::string text() const;
};

/// Rows of text under titled columns.
struct Table {
    enum class Content : std::uint8_t {
        Names,   ///< Text from a user or a driver, which Markdown must not interpret.
        Words,   ///< Our own words, such as a verdict.
        Numbers, ///< Aligned to the right.
    };
    struct Column {
        std::string title;
        Content content = Content::Names;
    };
    struct Row {
        std::vector<std::string> cells; ///< One for each column.
        /// Marks a row that needs attention, such as a regression.
        bool isHighlighted = false;
    };

    std::vector<Column> columns; ///< If no column has a title, the table has no header.
    std::vector<Row> rows;       ///< A table without rows is not shown.

    [[nodiscard]] bool hasHeader() const;
};

/// An answer to the user, as plain text in named parts. The terminal, the window, Markdown and HTML all show
/// this one value, so they say the same. Each shows the parts in the order below, and leaves out empty ones.
/// A long answer is a list of reports, one for each section.
struct Report {
    std::optional<Tone> tone;
    std::string headline; ///< The conclusion, such as "Passed" or "1 slower, 94 same".
    std::string subject;  ///< What the report is about, such as the job and the device.
    std::vector<Figure> figures;
    Note change; ///< How the figures compare with a baseline.
    std::vector<Caveat> caveats;
    std::vector<Note> notes;
    std::vector<Table> tables;

    /// A report with only a headline and one paragraph.
    static Report saying(std::optional<Tone> tone, std::string headline, std::string text = {});
};

/// Gives a message a capital letter and a full stop.
std::string sentenceOf(const std::string& message);

} // namespace kernelscope
