#include "formats/json_reader.hpp"

#include "base/errors.hpp"

#include <QBuffer>

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>

namespace kernelscope {
namespace {

/// The parser recurses, so without a limit a file of brackets would overflow the stack.
constexpr std::size_t maxJsonDepth = 32;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON sets the names

/// Gives RapidJSON the bytes of a file, and counts the lines.
class JsonInput {
public:
    using Ch = char;

    explicit JsonInput(QIODevice& file) : file_(file) {
        refill();
        const QByteArrayView byteOrderMark = "\xEF\xBB\xBF";
        if (piece_.startsWith(byteOrderMark)) {
            next_ += byteOrderMark.size();
        }
    }

    [[nodiscard]] char Peek() const { return *next_; }

    char Take() {
        const char taken = *next_;
        if (taken == '\n') {
            ++line_;
        }
        ++next_;
        if (next_ >= piece_.cend()) {
            refill();
        }
        return taken;
    }

    /// RapidJSON reports this value as an error's offset, so return the line number.
    [[nodiscard]] std::size_t Tell() const { return line_; }

    // Only for parsing in place, which is not used.
    static char* PutBegin() { return nullptr; }
    void Put(char /*byte*/) {}
    static std::size_t PutEnd(char* /*begin*/) { return 0; }

private:
    /// At the end of the file the piece is empty, and its terminating zero stops the parser.
    void refill() {
        piece_ = file_.read(1 << 16);
        next_ = piece_.constData();
    }

    QIODevice& file_;
    QByteArray piece_;
    const char* next_ = nullptr;
    std::size_t line_ = 1;
};

/// Builds nodes from RapidJSON's events. Given `onMember`, it hands over the outermost object's contents as
/// readJsonObject() describes, and does not store them.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    TreeBuilder(const JsonInput& input, const std::function<void(const JsonNode&)>& onMember)
        : input_(input), onMember_(onMember) {}

    bool Null() { return add(nodeOf(JsonNode::Kind::Null)); }
    bool Bool(bool value) { return add(nodeOf(JsonNode::Kind::Text, value ? "true" : "false")); }
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        return add(nodeOf(JsonNode::Kind::Text, {text, length}));
    }
    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        key_.assign(text, length);
        return true;
    }
    bool StartObject() { return open(JsonNode::Kind::Object); }
    bool StartArray() { return !open_.empty() && open(JsonNode::Kind::List); }
    bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
    bool EndArray(rapidjson::SizeType /*count*/) { return close(); }

    [[nodiscard]] bool isTooDeep() const { return open_.size() > maxJsonDepth; }
    JsonNode takeRoot() { return std::move(root_); }

private:
    JsonNode nodeOf(JsonNode::Kind kind, std::string text = {}) {
        JsonNode node{std::move(key_), std::move(text), {}, kind, input_.Tell()};
        key_.clear();
        return node;
    }

    /// Whether the innermost open node is a list whose elements go to `onMember_`.
    [[nodiscard]] bool isInStreamedList() const {
        return open_.size() == 2 && onMember_ && open_.back().kind == JsonNode::Kind::List;
    }

    bool open(JsonNode::Kind kind) {
        JsonNode node = nodeOf(kind);
        if (isInStreamedList()) {
            node.children.reserve(64); // enough for a row of results
        }
        open_.push_back(std::move(node));
        return !isTooDeep();
    }

    bool close() {
        if (isInStreamedList()) {
            open_.pop_back();
            return true;
        }
        JsonNode node = std::move(open_.back());
        open_.pop_back();
        if (open_.empty()) {
            root_ = std::move(node);
            return true;
        }
        return add(std::move(node));
    }

    /// Returns false, which stops the parser, for a value outside any object.
    bool add(JsonNode&& node) {
        if (open_.empty()) {
            return false;
        }
        if (isInStreamedList()) {
            node.key = open_.back().key;
            onMember_(node);
        } else if (open_.size() == 1 && onMember_) {
            onMember_(node);
        } else {
            open_.back().children.push_back(std::move(node));
        }
        return true;
    }

    const JsonInput& input_;
    const std::function<void(const JsonNode&)>& onMember_;
    std::vector<JsonNode>
        open_;        ///< The objects and lists that have begun and not ended, the outermost first.
    std::string key_; ///< The key of the value that comes next.
    JsonNode root_;
};

// NOLINTEND(readability-identifier-naming)

JsonNode buildTree(QIODevice& file, const std::function<void(const JsonNode&)>& onMember) {
    JsonInput input(file);
    TreeBuilder builder(input, onMember);
    const rapidjson::ParseResult outcome =
        rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(input, builder);
    if (!outcome.IsError()) {
        return builder.takeRoot();
    }
    const SourceLine place{.line = outcome.Offset()};
    if (builder.isTooDeep()) {
        throw InputError(place, "lists and objects are nested more than {} deep", maxJsonDepth);
    }
    if (outcome.Code() == rapidjson::kParseErrorTermination) {
        throw InputError(place, "this is not the JSON object that was expected");
    }
    throw InputError(place, "{}", rapidjson::GetParseError_En(outcome.Code()));
}

} // namespace

const JsonNode& JsonNode::operator[](std::string_view name) const {
    static const JsonNode none;
    const auto found = std::ranges::find(children, name, &JsonNode::key);
    if (found == children.end()) {
        return none;
    }
    return *found;
}

JsonNode parseJsonObject(std::string_view text) {
    QByteArray bytes = QByteArray::fromRawData(text.data(), std::ssize(text));
    QBuffer file(&bytes);
    file.open(QIODevice::ReadOnly);
    return buildTree(file, nullptr);
}

void readJsonObject(QIODevice& file, const std::function<void(const JsonNode&)>& onMember) {
    buildTree(file, onMember);
}

} // namespace kernelscope
