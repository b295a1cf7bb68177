#include "jobs/file/t1_entry.hpp"

#include <cmath>

namespace kernelscope::t1 {
namespace {

/// The one of `names` that `text` is, in any letter case, or null.
const std::string_view* findName(std::initializer_list<std::string_view> names, std::string_view text) {
    const auto* found = std::ranges::find(names, lowerCase(trimmed(text)), lowerCase);
    if (found == names.end()) {
        return nullptr;
    }
    return found;
}

/// Whether the key only holds a note for people or for other tools, such as "$schema" or "Comment".
bool isRemark(const std::string& key) {
    return key.starts_with('$') || key.starts_with('_') ||
           findName({"Comment", "Description"}, key) != nullptr;
}

bool isBlank(const JsonNode& node) {
    return node.kind == JsonNode::Kind::Null ||
           (node.kind == JsonNode::Kind::Text && trimmed(node.text).empty());
}

} // namespace

// `node` is null for a missing value, which then has the line of its parent. A blank value counts as missing
// too, but keeps its own line.
Entry::Entry(const JsonNode* node, std::string path, std::uint64_t lineOfParent)
    : node_(nullptr), path_(std::move(path)), line_(lineOfParent) {
    if (node == nullptr) {
        return;
    }
    line_ = node->line;
    if (!isBlank(*node)) {
        node_ = node;
    }
}

/// The keys of an object, with their values. A missing value has none.
std::span<const JsonNode> Entry::members() const {
    if (!isGiven()) {
        return {};
    }
    if (node_->kind != JsonNode::Kind::Object) {
        refuse("it must be an object, with keys in braces");
    }
    return node_->children;
}

Entry Entry::operator[](std::string_view key) const {
    std::string path(key);
    if (!path_.empty()) {
        path = fmt::format("{}.{}", path_, key);
    }
    const JsonNode* found = nullptr;
    for (const JsonNode& member : members()) {
        if (findName({key}, member.key) == nullptr) {
            continue;
        }
        if (found != nullptr) {
            Entry(&member, path, line_).refuse("it is given twice");
        }
        found = &member;
    }
    return {found, path, line_};
}

std::vector<Entry> Entry::items(std::size_t most) const {
    if (!isGiven()) {
        return {};
    }
    if (!isList()) {
        return {*this};
    }
    if (node_->children.size() > most) {
        refuse("it has {} entries, and the limit is {}", node_->children.size(), most);
    }
    std::vector<Entry> entries;
    entries.reserve(node_->children.size());
    for (const JsonNode& child : node_->children) {
        entries.push_back({&child, fmt::format("{}[{}]", path_, entries.size()), line_});
    }
    return entries;
}

LocatedText Entry::text() const {
    // Kind::Text also covers numbers, true and false.
    if (isGiven() && node_->kind != JsonNode::Kind::Text) {
        refuse("it must be a single value, not a list or an object");
    }
    if (!isGiven()) {
        refuse("it is missing or empty");
    }
    return {std::string(trimmed(node_->text)), line_};
}

Number Entry::number() const {
    const auto value = parseNumber(text().text);
    if (!value || !std::isfinite(static_cast<double>(*value))) {
        refuse("{} is not a number", excerpt(text().text));
    }
    return *value;
}

std::string_view Entry::choice(std::initializer_list<std::string_view> names,
                               std::string_view fallback) const {
    if (!isGiven() && !fallback.empty()) {
        return fallback;
    }
    const std::string_view* name = findName(names, text().text);
    if (name == nullptr) {
        refuse("{} is not supported; KernelScope takes {}", excerpt(text().text),
               fmt::join(names.begin(), names.end(), ", "));
    }
    return *name;
}

void Entry::allowOnly(std::initializer_list<std::string_view> keys) const {
    for (const JsonNode& member : members()) {
        if (findName(keys, member.key) == nullptr && !isRemark(member.key)) {
            Entry(&member, path_, line_)
                .refuse("KernelScope does not know the key {}; it takes {}", excerpt(member.key),
                        fmt::join(keys.begin(), keys.end(), ", "));
        }
    }
}

} // namespace kernelscope::t1
