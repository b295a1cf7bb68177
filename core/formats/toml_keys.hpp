#pragma once

#include "base/text.hpp"
#include "model/dispatch.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

/// Helpers for reading TOML files. All throw an InputError that names the line.
namespace kernelscope::tomlKeys {

inline std::uint64_t lineOf(const toml::node& node) {
    return node.source().begin.line;
}

/// Throws an InputError for this line.
template <typename... Args>
[[noreturn]] void refuse(std::uint64_t line, fmt::format_string<Args...> format, Args&&... args) {
    throw InputError(SourceLine{.line = line}, format, std::forward<Args>(args)...);
}

/// A string, a number or a boolean as text. A boolean gives "1" or "0". `key` is only for the message.
inline LocatedText textOf(const toml::node& node, std::string_view key) {
    std::string text;
    if (const auto* string = node.as_string()) {
        text = trimmed(string->get());
    } else if (const auto* integer = node.as_integer()) {
        text = fmt::to_string(integer->get());
    } else if (const auto* real = node.as_floating_point()) {
        text = fmt::to_string(real->get());
        // An e marks an exponent, and an n marks "inf" or "nan".
        if (text.find_first_of(".en") == std::string::npos) {
            text += ".0"; // so that 2.0 is still a float in a #define
        }
    } else if (const auto* truth = node.as_boolean()) {
        text = truth->get() ? "1" : "0";
    } else {
        refuse(lineOf(node), "{} must be a number or a text in quotes", key);
    }
    return {text, lineOf(node)};
}

/// Reads one TOML table, and rejects unknown keys.
class Keys {
public:
    /// `what` names the table in messages, and `known` lists the keys that it may have.
    Keys(const toml::node& node, std::string_view what, const std::vector<std::string_view>& known)
        : table_(node.as_table()) {
        if (table_ == nullptr) {
            refuse(lineOf(node), "{} must be a table", what);
        }
        for (const auto& [key, value] : *table_) {
            if (std::ranges::count(known, key.str()) == 0) {
                refuse(key.source().begin.line, "{} is not a key of {}; the keys are {}", excerpt(key.str()),
                       what, fmt::join(known, ", "));
            }
        }
    }

    [[nodiscard]] const toml::node* find(std::string_view key) const { return table_->get(key); }

    /// The key's single value. Empty if the key is missing.
    [[nodiscard]] LocatedText one(std::string_view key) const {
        if (const toml::node* node = find(key)) {
            return textOf(*node, key);
        }
        return {};
    }

    /// The value of a key that must be true or false. A missing key gives false.
    [[nodiscard]] bool flag(std::string_view key) const {
        if (find(key) != nullptr && !find(key)->is_boolean()) {
            refuse(lineOf(*find(key)), "{} must be true or false, without quotes", key);
        }
        return one(key).text == "1";
    }

    /// A missing key gives an empty list, and a single value a list of one. Refuses more than `most` values.
    [[nodiscard]] std::vector<LocatedText> list(std::string_view key, std::size_t most = SIZE_MAX) const {
        if (const toml::node* node = find(key)) {
            return listOf(*node, key, most);
        }
        return {};
    }

    /// The tables under the headings `[[key]]`. Empty if there are none.
    [[nodiscard]] std::vector<const toml::node*> tables(std::string_view key) const {
        std::vector<const toml::node*> nodes;
        if (const toml::node* node = find(key)) {
            if (!node->is_array()) {
                refuse(lineOf(*node), "each of the {} starts with a heading in double brackets", key);
            }
            for (const toml::node& table : *node->as_array()) {
                nodes.push_back(&table);
            }
        }
        return nodes;
    }

    /// Like list(), for a node that the caller has found. `key` is only for messages.
    static std::vector<LocatedText> listOf(const toml::node& node, std::string_view key,
                                           std::size_t most = SIZE_MAX) {
        if (!node.is_array()) {
            return {textOf(node, key)};
        }
        std::vector<LocatedText> entries;
        for (const toml::node& element : *node.as_array()) {
            entries.push_back(textOf(element, key));
        }
        if (entries.size() > most) {
            refuse(lineOf(node), "{} has {} values, and takes at most {}", key, entries.size(), most);
        }
        return entries;
    }

private:
    const toml::table* table_;
};

inline std::string joined(const std::vector<LocatedText>& entries, std::string_view separator) {
    std::vector<std::string> texts;
    for (const LocatedText& entry : entries) {
        texts.push_back(entry.text);
    }
    return fmt::to_string(fmt::join(texts, separator));
}

/// Reads a list such as [32, 4]. Empty if the table lacks the key.
inline std::optional<Extent> extentAt(const Keys& keys, const char* key) {
    const std::vector<LocatedText> lengths = keys.list(key, /*most=*/3);
    if (keys.find(key) == nullptr) {
        return std::nullopt;
    }
    // The lengths are parsed as the text "32x4". onLine() adds the key's line to any error.
    return onLine(lineOf(*keys.find(key)), [&] {
        std::vector<Extent> extents;
        if (!lengths.empty()) {
            extents = parseExtents(joined(lengths, "x"));
        }
        if (extents.size() != 1 || std::ranges::count(extents.front().axes(), 0) > 0) {
            throw InputError("{} takes one to three numbers above 0, such as [32, 4]", key);
        }
        return extents.front();
    });
}

/// The value of a key, which must be a whole number of at most `most`. It is 0 if `node` is null.
inline std::uint64_t countAt(const toml::node* node, std::string_view key, std::uint64_t most = INT64_MAX) {
    if (node == nullptr) {
        return 0;
    }
    const std::int64_t count = node->value_exact<std::int64_t>().value_or(-1);
    if (count < 0 || std::cmp_greater(count, most)) {
        refuse(lineOf(*node), "{} must be a whole number from 0 to {}", key, most);
    }
    return static_cast<std::uint64_t>(count);
}

/// Reads the table `headers`, which has a hash for each path. Empty if there is none.
inline std::map<std::string, std::uint32_t> headerHashesIn(const Keys& keys) {
    std::map<std::string, std::uint32_t> hashes;
    if (const toml::node* headers = keys.find("headers")) {
        if (!headers->is_table()) {
            refuse(lineOf(*headers), "headers must be a table");
        }
        for (const auto& [path, hash] : *headers->as_table()) {
            hashes.emplace(path.str(), countAt(&hash, "a header's hash", UINT32_MAX));
        }
    }
    return hashes;
}

/// The text in quotes, for writing a file.
inline std::string tomlString(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

/// Refuses a key such as a.b.c with very many parts. toml++ recurses once for each, and would overflow the
/// stack.
inline void requireShallowKeys(std::string_view text) {
    constexpr std::size_t maxParts = 100;
    std::size_t parts = 0; // the dots outside quotes since the last comma or line end
    std::uint64_t line = 1;
    char quote = 0; // the one that is open, if any
    bool isInComment = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '\n') {
            parts = 0;
            quote = 0;
            isInComment = false;
            ++line;
        } else if (isInComment) {
            continue;
        } else if (quote != 0) {
            const bool escapesNext =
                c == '\\' && quote == '"' && at + 1 < text.size() && text[at + 1] != '\n';
            if (escapesNext) {
                ++at;
            } else if (c == quote) {
                quote = 0;
            }
        } else if (c == '#') {
            isInComment = true;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == ',') {
            parts = 0;
        } else if (c == '.') {
            ++parts;
        }
        if (parts > maxParts) {
            refuse(line, "a key has more than the limit of {} dotted parts", maxParts);
        }
    }
}

/// Parses the text, refuses a schema above `newest`, and returns what `read` makes of its table.
template <typename Read>
auto readToml(std::string_view text, std::int64_t newest, const Read& read) {
    requireShallowKeys(text);
    try {
        const toml::table root = toml::parse(text);
        if (const toml::node* node = root.get("schema")) {
            const std::int64_t schema = node->value<std::int64_t>().value_or(0);
            if (schema > newest) {
                refuse(lineOf(*node), "schema {} is newer than this KernelScope reads (schema {})", schema,
                       newest);
            }
            if (schema < 1) {
                refuse(lineOf(*node), "schema is the format's version; write schema = {}", newest);
            }
        }
        return read(root);
    } catch (const toml::parse_error& error) {
        refuse(error.source().begin.line, "{}", error.description());
    }
}

} // namespace kernelscope::tomlKeys
