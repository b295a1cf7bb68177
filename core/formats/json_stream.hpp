#pragma once

#include <QIODevice>

#include <functional>
#include <string>
#include <vector>

namespace kernelscope {

/// A parsed JSON value. Numbers stay text, so that all 64 bits of a seed survive.
struct JsonNode {
    std::string key;  ///< In its parent, if that is an object.
    std::string text; ///< Empty for null, a list and an object.
    std::vector<JsonNode> children;

    /// An empty node if there is none of that name.
    [[nodiscard]] const JsonNode& operator[](std::string_view name) const;
};

/// Reads a JSON object without holding it whole, as QJsonDocument would. `onMember` gets each of its members
/// with the key, and of a member that is a list, each element in turn. Throws InputError.
void readJsonObject(QIODevice& file, const std::function<void(const JsonNode&)>& onMember);

} // namespace kernelscope
