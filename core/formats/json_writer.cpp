#include "formats/json_writer.hpp"

#include <QByteArrayView>
#include <QString>

#include <fmt/compile.h>
#include <rapidjson/prettywriter.h>

#include <array>
#include <cmath>

namespace kernelscope {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON sets the names

/// Collects what RapidJSON writes.
struct JsonOutput {
    using Ch = char;

    void Put(char byte) {
        // RapidJSON writes a comma together with the value after it, and the line must break between the two.
        if (isLineBreakDue && byte != ',') {
            text.push_back('\n');
            isLineBreakDue = false;
        }
        text.push_back(byte);
    }
    void Flush() {}

    std::string text;
    bool isLineBreakDue = false;
};

// NOLINTEND(readability-identifier-naming)

struct JsonWriter::State {
    explicit State(JsonLayout chosenLayout) : layout(chosenLayout) {}

    /// Calls `action` with the RapidJSON writer that suits the layout, `indenting` or `compact`. It is a
    /// template because the two have no virtual functions to call them through.
    template <typename Action>
    void write(const Action& action) {
        if (layout == JsonLayout::Indented) {
            action(indenting);
        } else {
            action(compact);
        }
    }

    /// Like write(), for an action that begins a value. In LinePerRow, it starts a new line for each row.
    template <typename Action>
    void writeValue(const Action& action) {
        // A row is an element of a list that is a member of the outermost object. At depth 2, only that
        // object and the list are open.
        const bool isRow = depth == 2 && isInOuterList;
        if (layout == JsonLayout::LinePerRow && isRow) {
            output.isLineBreakDue = true;
        }
        write(action);
    }

    /// Call this after an object or a list has ended. It adds the newline at the end of the document.
    void leaveLevel() {
        --depth;
        if (depth == 1) {
            isInOuterList = false;
        } else if (depth == 0) {
            output.Put('\n');
        }
    }

    JsonLayout layout;
    JsonOutput output;
    rapidjson::Writer<JsonOutput> compact{output};
    rapidjson::PrettyWriter<JsonOutput> indenting{output};
    int depth = 0;              ///< How many objects and lists are open.
    bool isInOuterList = false; ///< Whether a list is open that is a member of the outermost object.
};

JsonWriter::JsonWriter(JsonLayout layout) : state_(std::make_unique<State>(layout)) {}

JsonWriter::~JsonWriter() = default;

void JsonWriter::beginObject() {
    state_->writeValue([](auto& writer) { writer.StartObject(); });
    ++state_->depth;
}

void JsonWriter::beginObject(std::string_view name) {
    key(name);
    beginObject();
}

void JsonWriter::endObject() {
    state_->write([](auto& writer) { writer.EndObject(); });
    state_->leaveLevel();
}

void JsonWriter::beginList() {
    state_->writeValue([](auto& writer) { writer.StartArray(); });
    ++state_->depth;
    if (state_->depth == 2) {
        state_->isInOuterList = true;
    }
}

void JsonWriter::beginList(std::string_view name) {
    // Each list of the outermost object starts on a new line too.
    if (state_->layout == JsonLayout::LinePerRow && state_->depth == 1) {
        state_->output.isLineBreakDue = true;
    }
    key(name);
    beginList();
}

void JsonWriter::endList() {
    state_->write([](auto& writer) { writer.EndArray(); });
    state_->leaveLevel();
}

void JsonWriter::memberOrNull(std::string_view name, std::string_view text) {
    key(name);
    if (text.empty()) {
        null();
    } else {
        value(text);
    }
}

void JsonWriter::key(std::string_view name) {
    value(name); // RapidJSON knows from its position that this string is a key
}

void JsonWriter::value(std::string_view text) {
    std::string repaired;
    if (text.empty()) {
        text = ""; // RapidJSON refuses a null pointer
    } else if (!QByteArrayView(text).isValidUtf8()) {
        repaired = QString::fromUtf8(QByteArrayView(text)).toStdString();
        text = repaired;
    }
    state_->writeValue(
        [&](auto& writer) { writer.String(text.data(), static_cast<rapidjson::SizeType>(text.size())); });
}

void JsonWriter::value(bool truth) {
    state_->writeValue([&](auto& writer) { writer.Bool(truth); });
}

void JsonWriter::value(double number) {
    if (!std::isfinite(number)) {
        null();
    } else if (number == 0) {
        literal("0"); // and not -0, which rounding a small negative number gives
    } else {
        std::array<char, 32> digits{};
        const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), number);
        literal({digits.data(), end});
    }
}

void JsonWriter::value(const Extent& extent) {
    beginList();
    for (const std::uint64_t length : extent.normalised().axes()) {
        value(length);
    }
    endList();
}

void JsonWriter::signedValue(std::int64_t number) {
    state_->writeValue([&](auto& writer) { writer.Int64(number); });
}

void JsonWriter::unsignedValue(std::uint64_t number) {
    state_->writeValue([&](auto& writer) { writer.Uint64(number); });
}

void JsonWriter::null() {
    state_->writeValue([](auto& writer) { writer.Null(); });
}

void JsonWriter::literal(std::string_view text) {
    state_->writeValue(
        [&](auto& writer) { writer.RawValue(text.data(), text.size(), rapidjson::kNumberType); });
}

std::string JsonWriter::takeText() {
    // The text is copied and not moved, so that the buffer's memory is reused for the next row.
    std::string text = state_->output.text;
    state_->output.text.clear();
    return text;
}

} // namespace kernelscope
