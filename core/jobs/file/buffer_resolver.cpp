#include "jobs/file/buffer_resolver.hpp"

#include "base/limits.hpp"
#include "formats/npy.hpp"

#include <cmath>

namespace kernelscope {
namespace {

using Shape = std::vector<std::uint64_t>;

/// The number of elements of `type` in each of the file's records, or 1 if it has plain numbers.
std::uint64_t elementsPerRecord(const DataFile& file, ElementType type) {
    return (file.isRawBytes ? file.values->view().bytes.size() / byteSize(type) : file.values->size()) /
           productOf(file.shape);
}

std::optional<ImageFormat> imageFormatOf(const JobBuffer& buffer, ElementType type, const Scope& scope) {
    const bool isNormalised = lowerCase(scope.meaningOf(buffer.type)).starts_with("unorm");
    if (isNormalised && !buffer.image.isGiven()) {
        scope.refuse(buffer.type.line, "only an image can have the type {}", scope.meaningOf(buffer.type));
    }
    if (buffer.image.isGiven() && byteSize(type) == 8) {
        scope.refuse(buffer.image.line, "OpenCL has no images of {}", nameOf(type));
    }
    return buffer.image.isGiven() ? std::optional(ImageFormat{buffer.image.text.size(), isNormalised})
                                  : std::nullopt;
}

void resolveShape(const JobBuffer& buffer, const DataFile& model, const Scope& scope, UserBuffer& resolved) {
    Shape& shape = resolved.shape = buffer.shape.empty() ? model.shape : Shape();
    for (const LocatedText& length : buffer.shape) {
        shape.push_back(scope.countOf(length, buffer.shape.size() > 1 ? "the length" : "the count"));
    }
    shape.resize(std::max<std::size_t>(shape.size(), 1), 1);
    const std::uint64_t channels = resolved.image ? resolved.image->channels : 1;
    if (channels > 1 && !(buffer.shape.empty() && shape.size() > 1 && shape.back() == channels)) {
        shape.push_back(channels);
    } else if (model.values && !model.compoundType.empty() && !resolved.image) {
        // The shape counts records, unless it already covers each of their fields.
        const std::uint64_t fields = elementsPerRecord(model, resolved.type);
        if (fields == 1 || productOf(shape) != productOf(model.shape) * fields) {
            shape.push_back(fields);
            resolved.recordType =
                model.isRawBytes || model.storedType == resolved.type ? model.compoundType : "";
            resolved.record = recordLayoutOf(resolved.recordType);
        }
    }
    if (resolved.image && shape.size() > (channels > 1 ? 4U : 3U)) {
        scope.refuse(buffer.image.line,
                     "an image has up to three lengths, and its channels are not among them");
    }
    if (resolved.count() > maxElements) {
        scope.refuse(buffer.line, "{} has more than the limit of {} elements{}", buffer.name,
                     formatCount(maxElements), scope.circumstances());
    }
}

/// Values may be more than needed, as long as they fall into the same rows.
void requireFit(const LocatedText& name, const DataFile& file, bool mayBeLonger, const UserBuffer& buffer,
                const Scope& scope) {
    if (!file.values) {
        return;
    }
    Shape given = file.shape;
    Shape wanted = buffer.shape;
    given.push_back(elementsPerRecord(file, buffer.type));
    const std::uint64_t count = productOf(given);
    std::erase(given, 1);
    std::erase(wanted, 1);
    if (given.size() > 1 && wanted.size() > 1 && given.size() == wanted.size() &&
        !std::equal(given.begin() + 1, given.end(), wanted.begin() + 1)) {
        scope.refuse(name.line, "{} has the shape [{}], and the buffer [{}]{}", name.text,
                     fmt::join(file.shape, ", "), fmt::join(buffer.shape, ", "), scope.circumstances());
    }
    if (count < buffer.count() || (count > buffer.count() && !mayBeLonger)) {
        scope.refuse(name.line, "{} has {} values, and the count is {}{}", name.text, count, buffer.count(),
                     scope.circumstances());
    }
}

std::optional<Interval> rangeOf(const JobBuffer& buffer, const Scope& scope) {
    if (buffer.range.empty()) {
        return std::nullopt;
    }
    const Interval range{static_cast<double>(scope.valueOf(buffer.range[0])),
                         static_cast<double>(scope.valueOf(buffer.range[1]))};
    if (!std::isfinite(range.low) || !std::isfinite(range.high) || range.low >= range.high) {
        scope.refuse(buffer.range[0].line,
                     "a range is two rising numbers, such as [0, 1], and this is [{}, {}]", range.low,
                     range.high);
    }
    return range;
}

} // namespace

UserBuffer resolveBuffer(const JobBuffer& buffer, const BufferFiles& files, const Scope& scope,
                         bool comparesOutputs) {
    UserBuffer resolved{
        .name = buffer.name, .firstName = buffer.name, .title = buffer.title, .role = buffer.role};
    resolved.type = buffer.type.isGiven() ? scope.typeOf(buffer.type) : files.model().values->type();
    resolved.image = imageFormatOf(buffer, resolved.type, scope);
    resolveShape(buffer, files.model(), scope, resolved);
    if (buffer.isFilled()) {
        resolved.filling = {findEnum<DataKind>(buffer.data.text), rangeOf(buffer, scope), buffer.seedOffset};
    }
    requireFit(buffer.file, files.values, true, resolved, scope);
    if (comparesOutputs) {
        requireFit(buffer.expect, files.expected, false, resolved, scope);
    }
    return resolved;
}

} // namespace kernelscope
