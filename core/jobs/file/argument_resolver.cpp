// Turns a job file's argument, whose numbers are still expressions, into the value that a kernel gets. The
// Scope evaluates the expressions for one value of each size and parameter, and its refuse() throws an
// InputError for a line. A JobArgument::Field is a number or a vector with its type: a struct has one for
// each of its fields, and a plain value or a local array has just one.
#include "jobs/file/argument_resolver.hpp"

#include "model/kernel_signature.hpp"

#include <QByteArray>

namespace kernelscope {
namespace {

std::optional<ElementType> givenTypeOf(const JobArgument::Field& field, const Scope& scope) {
    if (!field.type.isGiven()) {
        // The type that the kernel declares will be used.
        return std::nullopt;
    }
    return scope.typeOf(field.type);
}

void requireVectorWidth(const JobArgument::Field& field, std::uint64_t line, const Scope& scope) {
    // vectorWidths includes 1, so a single number passes too.
    if (std::ranges::count(vectorWidths, field.values.size()) == 0) {
        scope.refuse(line, "a vector has 2, 3, 4, 8 or 16 values, not {}", field.values.size());
    }
}

Numbers numbersOf(const JobArgument& argument, const Scope& scope) {
    const JobArgument::Field& field = argument.fields.front();
    requireVectorWidth(field, argument.line, scope);
    Numbers numbers{{}, givenTypeOf(field, scope)};
    for (const LocatedText& value : field.values) {
        numbers.values.push_back(scope.valueOf(value));
        if (numbers.type) {
            // This throws if the value does not fit the type, so the error comes before anything is built.
            std::ignore = scope.bytesOf(value, *numbers.type);
        }
    }
    return numbers;
}

/// Lays the fields out as OpenCL C does: each is aligned to its own size, and the struct is padded to a
/// multiple of its widest field.
ValueBytes structOf(const JobArgument& argument, const Scope& scope) {
    std::vector<std::byte> bytes;
    std::uint64_t alignment = 1;
    for (const JobArgument::Field& field : argument.fields) {
        requireVectorWidth(field, argument.line, scope);
        const ElementType type = scope.typeOf(field.type);
        const std::uint64_t size = TypeFacts::of(type, field.values.size()).bytes;
        alignment = std::max(alignment, size);
        bytes.resize(roundUp(bytes.size(), size));
        for (const LocatedText& value : field.values) {
            const ValueBytes number = scope.bytesOf(value, type);
            bytes.insert(bytes.end(), number.bytes.begin(), number.bytes.end());
        }
        bytes.resize(roundUp(bytes.size(), size)); // A vector of 3 is padded to 4.
    }
    bytes.resize(roundUp(bytes.size(), alignment));
    return {bytes};
}

ValueBytes bytesFromHexadecimal(const JobArgument& argument, const Scope& scope) {
    const QByteArray digits = QByteArray::fromStdString(argument.text).replace(' ', "").toLower();
    const QByteArray decoded = QByteArray::fromHex(digits);
    // fromHex() skips what it cannot read, so the result is encoded again to notice that.
    if (decoded.isEmpty() || decoded.toHex() != digits) {
        scope.refuse(argument.line,
                     R"(bytes takes pairs of hexadecimal digits in the order of memory, such as "0000803f")");
    }
    const auto bytes = std::as_bytes(std::span(decoded));
    return {{bytes.begin(), bytes.end()}};
}

Sampler samplerOf(const JobArgument& argument, const Scope& scope) {
    Sampler sampler;
    for (const std::string& word : split(lowerCase(argument.text), ' ')) {
        if (const auto addressing = findEnum<Addressing>(word)) {
            sampler.addressing = *addressing;
        } else if (word == "linear") {
            sampler.isLinear = true;
        } else if (word == "normalized" || word == "normalised") {
            sampler.isNormalised = true;
        } else if (!word.empty() && word != "nearest" && word != "unnormalized" && word != "unnormalised") {
            scope.refuse(argument.line,
                         "{} is not a word for a sampler; choose from {}; nearest, linear; normalized",
                         excerpt(word), fmt::join(EnumNames<Addressing>::names, ", "));
        }
    }
    // Repeat and MirroredRepeat are the last two kinds of addressing.
    if (sampler.addressing >= Addressing::Repeat && !sampler.isNormalised) {
        scope.refuse(argument.line, "OpenCL has {} only with normalized coordinates",
                     nameOf(sampler.addressing));
    }
    return sampler;
}

} // namespace

UserArgument resolveValue(const JobArgument& argument, const Scope& scope) {
    switch (argument.kind) {
    case JobArgument::Kind::Numbers:
        return {numbersOf(argument, scope), argument.line};
    case JobArgument::Kind::Struct:
        return {structOf(argument, scope), argument.line};
    case JobArgument::Kind::Bytes:
        return {bytesFromHexadecimal(argument, scope), argument.line};
    case JobArgument::Kind::Sampler:
        return {samplerOf(argument, scope), argument.line};
    case JobArgument::Kind::Local:
        return {LocalElements{scope.countOf(argument.fields.front().values.front(), "the count"),
                              givenTypeOf(argument.fields.front(), scope)},
                argument.line};
    default: // Kind::Null, since buffers do not get here.
        return {NullPointer(), argument.line};
    }
}

} // namespace kernelscope
