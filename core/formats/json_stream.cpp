#include "formats/json_stream.hpp"

#include "base/errors.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>

namespace kernelscope {
namespace {

constexpr std::size_t deepest = 32;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON sets the names

class DeviceStream {
public:
    using Ch = char;

    explicit DeviceStream(QIODevice& file) : file_(file) {
        refill();
        next_ += piece_.startsWith("\xEF\xBB\xBF") ? 3 : 0;
    }

    [[nodiscard]] char Peek() const { return *next_; }
    char Take() {
        const char taken = *next_;
        line_ += taken == '\n' ? 1 : 0;
        if (++next_ >= piece_.cend()) {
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

class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    TreeBuilder(const DeviceStream& stream, const std::function<void(const JsonNode&)>& onMember)
        : stream_(stream), onMember_(onMember) {}

    bool Null() { return add(nodeOf(JsonNode::Kind::Null)); }
    bool Bool(bool value) { return add(nodeOf(JsonNode::Kind::Text, value ? "true" : "false")); }
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        return add(nodeOf(JsonNode::Kind::Text, {text, length}));
    }
    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        key_.assign(text, length);
        return true;
    }
    bool StartObject() { return open(false); }
    bool StartArray() { return !open_.empty() && open(true); }
    bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
    bool EndArray(rapidjson::SizeType /*count*/) { return close(); }

private:
    JsonNode nodeOf(JsonNode::Kind kind, std::string text = {}) {
        return {std::move(key_), std::move(text), {}, kind, stream_.Tell()};
    }

    bool open(bool isList) {
        isInTopList_ = open_.size() == 1 ? isList : isInTopList_;
        open_.push_back(nodeOf(isList ? JsonNode::Kind::List : JsonNode::Kind::Object));
        open_.back().children.reserve(open_.size() == 3 ? 64 : 0);
        return open_.size() <= deepest;
    }

    bool close() {
        JsonNode node = std::move(open_.back());
        open_.pop_back();
        return open_.empty() || (open_.size() == 1 && isInTopList_) || add(std::move(node));
    }

    bool add(JsonNode&& node) {
        key_.clear();
        if (open_.size() == 2 && isInTopList_) {
            node.key = open_.back().key;
            onMember_(node);
        } else if (open_.size() == 1) {
            onMember_(node);
        } else if (!open_.empty()) {
            open_.back().children.push_back(std::move(node));
        }
        return !open_.empty();
    }

    const DeviceStream& stream_;
    const std::function<void(const JsonNode&)>& onMember_;
    std::vector<JsonNode> open_;
    std::string key_;
    bool isInTopList_ = false;
};

// NOLINTEND(readability-identifier-naming)

} // namespace

const JsonNode& JsonNode::operator[](std::string_view name) const {
    static const JsonNode none;
    const auto found = std::ranges::find(children, name, &JsonNode::key);
    return found == children.end() ? none : *found;
}

void readJsonObject(QIODevice& file, const std::function<void(const JsonNode&)>& onMember) {
    DeviceStream stream(file);
    TreeBuilder builder(stream, onMember);
    const rapidjson::ParseResult outcome =
        rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, builder);
    if (outcome.IsError()) {
        throw InputError(SourceLine{.line = outcome.Offset()}, "{}",
                         outcome.Code() == rapidjson::kParseErrorTermination
                             ? "this is not the JSON object that was expected"
                             : rapidjson::GetParseError_En(outcome.Code()));
    }
}

} // namespace kernelscope
