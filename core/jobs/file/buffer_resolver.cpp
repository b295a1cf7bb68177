// Turns a JobBuffer, as the job file describes it, into a UserBuffer, which has only numbers. The Scope
// evaluates expressions for one value of each size and parameter. Its refuse() throws an InputError for a
// line, and its pointSuffix() names those values for the message.
//
// A buffer may have two data files: `file` with its starting values, and `expect` with the right results.
// `shapeSource` is the first of them that it has, and gives the type and the shape if the job file does not.
// It has no `values` if the buffer has neither file.
#include "jobs/file/buffer_resolver.hpp"

#include "base/limits.hpp"
#include "formats/npy.hpp"

#include <cmath>

namespace kernelscope {
namespace {

using Shape = std::vector<std::uint64_t>;

/// The number of elements of `type` in each of the file's records, or 1 if it has plain numbers.
std::uint64_t elementsPerRecord(const DataFile& file, ElementType type) {
    // `file.shape` counts whole records. `values` holds their fields or, if those differ in type, raw bytes.
    std::uint64_t elements = file.values->size();
    if (file.isRawBytes) {
        elements = file.values->view().bytes.size() / byteSize(type);
    }
    return elements / productOf(file.shape);
}

/// Empty if the buffer is not an image. The types unorm8 and unorm16 are integers that a kernel reads from an
/// image as floats from 0 to 1.
std::optional<ImageFormat> imageFormatOf(const JobBuffer& buffer, ElementType type, const Scope& scope) {
    const bool isNormalised = lowerCase(scope.substituteParameter(buffer.type)).starts_with("unorm");
    if (isNormalised && !buffer.image.isGiven()) {
        scope.refuse(buffer.type.line, "only an image can have the type {}",
                     scope.substituteParameter(buffer.type));
    }
    if (!buffer.image.isGiven()) {
        return std::nullopt;
    }
    if (byteSize(type) == 8) {
        scope.refuse(buffer.image.line, "OpenCL has no images of {}", nameOf(type));
    }
    // The text is "r", "rg" or "rgba", with one letter for each channel.
    return ImageFormat{.channels = buffer.image.text.size(), .isNormalised = isNormalised};
}

/// The lengths that the job file gives, or else those of the buffer's data file. There is at least one.
Shape givenShapeOf(const JobBuffer& buffer, const DataFile& shapeSource, const Scope& scope) {
    Shape shape;
    for (const LocatedText& length : buffer.shape) {
        shape.push_back(scope.countOf(length, buffer.shape.size() > 1 ? "the length" : "the count"));
    }
    if (shape.empty()) {
        shape = shapeSource.shape;
    }
    if (shape.empty()) {
        shape.push_back(1);
    }
    return shape;
}

/// Adds the channels of a pixel as the last axis, unless a shape from a data file ends with them already.
void addChannels(const JobBuffer& buffer, std::uint64_t channels, const Scope& scope, Shape& shape) {
    const bool hasChannelsFromFile = buffer.shape.empty() && shape.size() > 1 && shape.back() == channels;
    if (channels > 1 && !hasChannelsFromFile) {
        shape.push_back(channels);
    }
    const std::size_t mostAxes = channels > 1 ? 4 : 3;
    if (shape.size() > mostAxes) {
        scope.refuse(buffer.image.line,
                     "an image has up to three lengths, and its channels are not among them");
    }
}

/// For a data file of records (structs), adds the elements of one record as the last axis, unless the job's
/// own shape counts them already.
void addRecordAxis(const DataFile& shapeSource, UserBuffer& resolved) {
    const std::uint64_t fields = elementsPerRecord(shapeSource, resolved.type);
    const bool countsFieldsAlready = fields != 1 && resolved.count() == productOf(shapeSource.shape) * fields;
    if (countsFieldsAlready) {
        return;
    }
    resolved.shape.push_back(fields);
    // The file's description of its records no longer holds once their values are converted.
    if (shapeSource.isRawBytes || shapeSource.storedType == resolved.type) {
        resolved.recordType = shapeSource.compoundType;
    }
    resolved.record = recordLayoutOf(resolved.recordType);
}

void resolveShape(const JobBuffer& buffer, const DataFile& shapeSource, const Scope& scope,
                  UserBuffer& resolved) {
    resolved.shape = givenShapeOf(buffer, shapeSource, scope);
    if (resolved.image) {
        addChannels(buffer, resolved.image->channels, scope, resolved.shape);
    } else if (shapeSource.values && !shapeSource.compoundType.empty()) {
        addRecordAxis(shapeSource, resolved);
    }
    if (resolved.count() > maxElements) {
        scope.refuse(buffer.line, "{} has more than the limit of {} elements{}", buffer.name,
                     formatCount(maxElements), scope.pointSuffix());
    }
}

/// Refuses a file whose values do not fit the buffer. `name` is the file's name in the job. With
/// `mayBeLonger`, the file may have extra rows, but its other axes must still match the buffer's.
void requireFit(const LocatedText& name, const DataFile& file, bool mayBeLonger, const UserBuffer& buffer,
                const Scope& scope) {
    if (!file.values) {
        return;
    }
    Shape given = file.shape;
    Shape wanted = buffer.shape;
    given.push_back(elementsPerRecord(file, buffer.type));
    const std::uint64_t count = productOf(given);
    // Axes of length 1 are ignored. The shapes are compared only if both then have the same number of axes,
    // and more than one. Otherwise only the counts must agree.
    std::erase(given, 1);
    std::erase(wanted, 1);
    const bool areShapesComparable = given.size() > 1 && given.size() == wanted.size();
    if (areShapesComparable && !std::equal(given.begin() + 1, given.end(), wanted.begin() + 1)) {
        scope.refuse(name.line, "{} has the shape [{}], and the buffer [{}]{}", name.text,
                     fmt::join(file.shape, ", "), fmt::join(buffer.shape, ", "), scope.pointSuffix());
    }
    if (count < buffer.count() || (count > buffer.count() && !mayBeLonger)) {
        scope.refuse(name.line, "{} has {} values, and the count is {}{}", name.text, count, buffer.count(),
                     scope.pointSuffix());
    }
}

/// The range of the buffer's generated values. Empty if the job file gives none.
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
    if (buffer.type.isGiven()) {
        resolved.type = scope.typeOf(buffer.type);
    } else {
        resolved.type = files.shapeSource().values->type();
    }
    resolved.image = imageFormatOf(buffer, resolved.type, scope);
    resolveShape(buffer, files.shapeSource(), scope, resolved);
    // The filling says how the starting values are generated. A buffer without `data` or a `file` has none,
    // and starts out as garbage. If `data` is missing or "zero", findEnum() finds no DataKind, and the buffer
    // then holds its file's values, or else zeros.
    if (buffer.isFilled()) {
        resolved.filling = {findEnum<DataKind>(buffer.data.text), rangeOf(buffer, scope), buffer.seedOffset};
    }
    requireFit(buffer.file, files.values, /*mayBeLonger=*/true, resolved, scope);
    if (comparesOutputs) {
        requireFit(buffer.expect, files.expected, /*mayBeLonger=*/false, resolved, scope);
    }
    return resolved;
}

} // namespace kernelscope
