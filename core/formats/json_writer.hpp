#pragma once

#include "model/dispatch.hpp"

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

enum class JsonLayout : std::uint8_t {
    Indented,   ///< A line for each value, for people to read.
    LinePerRow, ///< A line for each element of the outermost object's lists, for large files.
    OneLine,
};

/// Writes one JSON document, with the members in the order of the calls. The document ends with a newline.
///
///     JsonWriter json;
///     json.beginObject();
///     json.member("name", "scan");
///     json.beginList("sizes");
///     json.value(1024);
///     json.endList();
///     json.endObject();
///     fmt::print("{}", json.takeText());
///
/// The caller must end what it begins, and must not repeat a key within an object.
class JsonWriter {
public:
    explicit JsonWriter(JsonLayout layout = JsonLayout::Indented);
    JsonWriter(const JsonWriter&) = delete;
    JsonWriter& operator=(const JsonWriter&) = delete;
    ~JsonWriter();

    // With a name, the object or list is a member of the object that is open.
    void beginObject();
    void beginObject(std::string_view name);
    void endObject();
    void beginList();
    void beginList(std::string_view name);
    void endList();

    /// Writes one member of the open object, by calling key() and value().
    template <typename Value>
    void member(std::string_view name, const Value& content) {
        key(name);
        value(content);
    }

    /// Writes null in place of an empty text.
    void memberOrNull(std::string_view name, std::string_view text);

    /// Names the value that is written next.
    void key(std::string_view name);

    /// Replaces invalid UTF-8, which a driver's log or a user's source may contain and JSON may not.
    void value(std::string_view text);
    void value(const char* text) { value(std::string_view(text)); }
    void value(bool truth);
    /// Writes the fewest digits that read back as the same number, and 2 for 2.0. Infinity and NaN become
    /// null.
    void value(double number);
    /// Writes every digit, even of a number that a double would round.
    template <std::integral Integer>
    void value(Integer number) {
        if constexpr (std::signed_integral<Integer>) {
            signedValue(number);
        } else {
            unsignedValue(number);
        }
    }
    /// Writes a list of all three axes.
    void value(const Extent& extent);

    /// Writes null if it is empty.
    template <typename Value>
    void value(const std::optional<Value>& optional) {
        if (optional) {
            value(*optional);
        } else {
            null();
        }
    }

    template <typename Value>
    void value(const std::vector<Value>& list) {
        beginList();
        for (const Value& element : list) {
            value(element);
        }
        endList();
    }

    void null();

    /// Writes `text` without quotes. It must be a number, true or false, as JSON spells them.
    void literal(std::string_view text);

    /// Returns what has been written since the last call. To write a large document without holding it in
    /// memory, take the text after each row.
    std::string takeText();

private:
    struct State;

    void signedValue(std::int64_t number);
    void unsignedValue(std::uint64_t number);

    std::unique_ptr<State> state_; ///< Hides RapidJSON from the files that include this one.
};

} // namespace kernelscope
