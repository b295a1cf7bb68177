#pragma once

#include "base/text.hpp"
#include "formats/json_reader.hpp"

#include <span>

namespace kernelscope::t1 {

/// A value in a T1 file, or the place where one is missing. T1 is the JSON format in which Kernel Tuner and
/// KTT describe a tuning problem. An entry knows its path of keys and its line, for messages. Keys and
/// choices match in any letter case. All methods throw InputError.
class Entry {
public:
    /// `root` must outlive the entry and all that come from it.
    explicit Entry(const JsonNode& root) : node_(&root), line_(1) {}

    /// A null or an empty string counts as missing.
    [[nodiscard]] bool isGiven() const { return node_ != nullptr; }
    [[nodiscard]] bool isList() const { return isGiven() && node_->kind == JsonNode::Kind::List; }
    [[nodiscard]] std::uint64_t line() const { return line_; }

    [[nodiscard]] Entry operator[](std::string_view key) const;
    /// The entries of a list, which may have up to `most`. A missing value gives no entries, and a value that
    /// is not a list gives itself.
    [[nodiscard]] std::vector<Entry> items(std::size_t most) const;

    // These refuse a missing value.
    [[nodiscard]] LocatedText text() const;
    [[nodiscard]] Number number() const;
    /// Returns the entry of `names` that the value matches. A missing value gives `fallback`, unless that is
    /// empty.
    [[nodiscard]] std::string_view choice(std::initializer_list<std::string_view> names,
                                          std::string_view fallback = {}) const;

    /// Refuses all keys other than these and remarks such as Comment, since a misspelt key would silently
    /// change the job.
    void allowOnly(std::initializer_list<std::string_view> keys) const;

    template <typename... Args>
    [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
        std::string message = fmt::format(format, std::forward<Args>(args)...);
        if (!path_.empty()) {
            message = path_ + ": " + message;
        }
        throw InputError(SourceLine{.line = line_}, "{}", message);
    }

    /// Runs `action`, and adds the path and the line to any InputError that it throws.
    template <typename Action>
    auto withLocation(const Action& action) const {
        return onLine(line_, [&] { return inContext(path_, action); });
    }

private:
    Entry(const JsonNode* node, std::string path, std::uint64_t lineOfParent);

    [[nodiscard]] std::span<const JsonNode> members() const;

    const JsonNode* node_;
    std::string path_;
    std::uint64_t line_;
};

} // namespace kernelscope::t1
