// Parses JSON with RapidJSON, which reads characters from a JsonInput and reports each value, key and bracket
// to a TreeBuilder as an event. buildTree() connects the three.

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

    /// Returns the line instead of the byte offset, so that RapidJSON reports an error's line as its offset.
    [[nodiscard]] std::size_t Tell() const { return line_; }

    // Only for parsing in place, which is not used.
    static char* PutBegin() { return nullptr; }
    void Put(char /*byte*/) {}
    static std::size_t PutEnd(char* /*begin*/) { return 0; }

private:
    /// At the end of the file the piece is empty, and its terminating zero stops the parser.
    void refill() {
        constexpr qint64 pieceBytes = 1 << 16;
        piece_ = file_.read(pieceBytes);
        next_ = piece_.constData();
    }

    QIODevice& file_;
    QByteArray piece_;
    const char* next_ = nullptr;
    std::size_t line_ = 1;
};

/// Builds nodes from RapidJSON's events. Given `onMember`, it hands over the outermost object's contents as
/// readJsonObject() describes, and does not store them. An event's handler returns false to stop the parser.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    TreeBuilder(const JsonInput& input, const std::function<void(const JsonNode&)>& onMember)
        : input_(input), onMember_(onMember) {}

    bool Null() { return add(makeNode(JsonNode::Kind::Null)); }
    bool Bool(bool value) { return add(makeNode(JsonNode::Kind::Text, value ? "true" : "false")); }
    /// Numbers arrive here too, because of kParseNumbersAsStringsFlag.
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        return add(makeNode(JsonNode::Kind::Text, {text, length}));
    }
    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        key_.assign(text, length);
        return true;
    }
    bool StartObject() { return open(JsonNode::Kind::Object); }
    /// Refuses a list as the outermost value.
    bool StartArray() { return !open_.empty() && open(JsonNode::Kind::List); }
    bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
    bool EndArray(rapidjson::SizeType /*count*/) { return close(); }

    [[nodiscard]] bool isTooDeep() const { return open_.size() > maxJsonDepth; }
    JsonNode takeRoot() { return std::move(root_); }

private:
    /// Makes a node on the current line, and uses up `key_` as its key.
    JsonNode makeNode(JsonNode::Kind kind, std::string text = {}) {
        JsonNode node{std::move(key_), std::move(text), {}, kind, input_.Tell()};
        key_.clear();
        return node;
    }

    /// Whether the innermost open node is a list whose elements go to `onMember_`.
    [[nodiscard]] bool isInStreamedList() const {
        // Two nodes are open in such a list: the outermost object, and the list itself.
        return open_.size() == 2 && onMember_ && open_.back().kind == JsonNode::Kind::List;
    }

    bool open(JsonNode::Kind kind) {
        JsonNode node = makeNode(kind);
        if (isInStreamedList()) {
            node.children.reserve(64); // enough for a row of results
        }
        open_.push_back(std::move(node));
        return !isTooDeep();
    }

    bool close() {
        if (isInStreamedList()) {
            open_.pop_back(); // Its elements have been handed over, so the list itself is dropped.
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

    /// Stores a complete value in the innermost open node, or hands it to `onMember_`. Returns false for a
    /// value outside any object.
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
    /// The objects and lists that have begun and not ended, the outermost first.
    std::vector<JsonNode> open_;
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
    // The offset is a line number, because that is what JsonInput::Tell() gives.
    const SourceLine place{.line = outcome.Offset()};
    if (builder.isTooDeep()) {
        throw InputError(place, "lists and objects are nested more than {} deep", maxJsonDepth);
    }
    // Apart from the depth, the builder stops the parser only if the outermost value is not an object.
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
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is passed too
    QByteArray bytes = QByteArray::fromRawData(text.data(), std::ssize(text));
    QBuffer file(&bytes);
    file.open(QIODevice::ReadOnly);
    return buildTree(file, /*onMember=*/nullptr);
}

void readJsonObject(QIODevice& file, const std::function<void(const JsonNode&)>& onMember) {
    buildTree(file, onMember);
}

} // namespace kernelscope
