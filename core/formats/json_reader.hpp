#pragma once

#include <QIODevice>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// A JSON value that has been read. Numbers stay text, so that all 64 bits of a seed survive.
///
///     const JsonNode root = parseJsonObject(R"({"sizes": [8, 16]})");
///     root["sizes"].children[1].text;  // "16"
///     root["no"]["such"].isNull();     // true
struct JsonNode {
    enum class Kind : std::uint8_t { Null, Text, List, Object }; ///< Text includes numbers, true and false.

    std::string key;  ///< The member's name, if the parent is an object.
    std::string text; ///< Empty for null, a list and an object.
    std::vector<JsonNode> children;
    Kind kind = Kind::Null;
    std::uint64_t line = 0;

    /// Returns a null node without a key if there is no such member.
    [[nodiscard]] const JsonNode& operator[](std::string_view name) const;

    [[nodiscard]] bool isNull() const { return kind == Kind::Null; }
    [[nodiscard]] bool isTrue() const { return text == "true"; }
};

// Both functions accept a byte order mark. They throw an InputError with the line if the text is not one JSON
// object, or is nested more than 32 deep.

JsonNode parseJsonObject(std::string_view text);

/// Reads an object that may be too large for memory, and calls `onMember` for each of its members. A member
/// that is a list comes one element at a time, each with the list's key. So {"a": 1, "b": [2, 3]} gives three
/// calls: a is 1, b is 2, and b is 3.
void readJsonObject(QIODevice& file, const std::function<void(const JsonNode&)>& onMember);

} // namespace kernelscope
