#pragma once

#include <QIODevice>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace kernelscope {

/// A parsed JSON value. Numbers stay text, so that all 64 bits of a seed survive.
struct JsonNode {
    enum class Kind : std::uint8_t { Null, Text, List, Object }; ///< Text includes numbers, true and false.

    std::string key;  ///< The member's name, if the parent is an object.
    std::string text; ///< Empty for null, a list and an object.
    std::vector<JsonNode> children;
    Kind kind = Kind::Null;
    std::uint64_t line = 0;

    /// Returns an empty node if there is no such member.
    [[nodiscard]] const JsonNode& operator[](std::string_view name) const;
};

/// Streams a JSON object, which QJsonDocument would load whole. Calls `onMember` for each top-level member.
/// For a list, it calls `onMember` for each element instead, with the list's key. Throws InputError.
void readJsonObject(QIODevice& file, const std::function<void(const JsonNode&)>& onMember);

} // namespace kernelscope
