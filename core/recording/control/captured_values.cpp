#include "recording/control/captured_values.hpp"

#include <CL/cl.h>
#include <QByteArray>

#include <cmath>
#include <cstring>

namespace kernelscope {
namespace {

/// The T at `bytes` as a decimal number. Empty for a value whose text might not read back as the same bits: a
/// NaN, an infinity, a subnormal number or a negative zero.
template <typename T>
std::string exactText(const char* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    if constexpr (std::is_floating_point_v<T>) {
        const bool isPositiveZero = value == 0 && !std::signbit(value);
        if (!std::isnormal(value) && !isPositiveZero) {
            return "";
        }
        return fmt::to_string(value);
    } else {
        return fmt::to_string(+value); // The plus makes a number of a char.
    }
}

} // namespace

Layout layoutOf(const CapturedLaunch::Memory& memory, const KernelSignature::Parameter& parameter) {
    using enum ElementType;
    if (memory.objectType == CL_MEM_OBJECT_BUFFER) {
        // A buffer of anything but numbers, such as structs, is saved as bytes.
        const ElementType type = parameter.type.element.value_or(U8);
        return {type, nameOf(type)};
    }
    // The rest is for images. These tables list, by OpenCL's constants, all that a job can hold.
    const std::map<std::uint64_t, ElementType> types{
        {CL_UNORM_INT8, U8},    {CL_UNORM_INT16, U16},  {CL_SIGNED_INT8, I8},     {CL_SIGNED_INT16, I16},
        {CL_SIGNED_INT32, I32}, {CL_UNSIGNED_INT8, U8}, {CL_UNSIGNED_INT16, U16}, {CL_UNSIGNED_INT32, U32},
        {CL_HALF_FLOAT, F16},   {CL_FLOAT, F32}};
    const std::map<std::uint64_t, std::string> channelOrders{
        {CL_R, "r"}, {CL_RG, "rg"}, {CL_RGBA, "rgba"}, {CL_BGRA, "rgba"}};
    const std::map<std::uint64_t, std::vector<std::uint64_t>> shapes{
        {CL_MEM_OBJECT_IMAGE1D, {memory.pixels.x}},
        {CL_MEM_OBJECT_IMAGE2D, {memory.pixels.y, memory.pixels.x}},
        {CL_MEM_OBJECT_IMAGE3D, {memory.pixels.z, memory.pixels.y, memory.pixels.x}}};
    if (!shapes.contains(memory.objectType)) {
        throw Unsupported("{} is an image array, an image buffer or a pipe, which a job cannot hold",
                          parameter.name);
    }
    if (!types.contains(memory.channelType) || !channelOrders.contains(memory.channelOrder)) {
        throw Unsupported(
            "the image {} has the channel order {:#x} and the type {:#x}, which a job cannot hold",
            parameter.name, memory.channelOrder, memory.channelType);
    }
    const ElementType type = types.at(memory.channelType);
    const bool isNormalised = memory.channelType == CL_UNORM_INT8 || memory.channelType == CL_UNORM_INT16;
    Layout layout{.type = type,
                  .typeName = nameOf(type),
                  .channels = channelOrders.at(memory.channelOrder),
                  .shape = shapes.at(memory.objectType),
                  .swapsRedAndBlue = memory.channelOrder == CL_BGRA};
    if (isNormalised) {
        layout.typeName = fmt::format("unorm{}", 8 * byteSize(type));
    }
    if (layout.channels.size() > 1) {
        layout.shape.push_back(layout.channels.size());
    }
    return layout;
}

JobArgument valueArgument(const std::string& bytes, const TypeFacts& type) {
    std::vector<LocatedText> values;
    // Only a scalar or a vector can be given as numbers, with one for each of its `width` elements. A half
    // cannot, since visitType(), which supplies the C++ type T of an element, would take it for an integer.
    if (type.element && type.element != ElementType::F16 && type.bytes == bytes.size()) {
        for (std::uint64_t index = 0; index < type.width; ++index) {
            values.push_back({visitType(*type.element, [&]<typename T>(T) {
                return exactText<T>(bytes.data() + (index * sizeof(T)));
            })});
        }
    }
    // isGiven() is false for the empty text by which exactText() declines a value.
    if (!values.empty() && std::ranges::all_of(values, &LocatedText::isGiven)) {
        return JobArgument::ofValues(JobArgument::Kind::Numbers, values);
    }
    return JobArgument::ofText(JobArgument::Kind::Bytes,
                               QByteArray::fromStdString(bytes).toHex().toStdString());
}

JobArgument samplerArgument(const CapturedLaunch::Argument& sampler) {
    const auto [addressing, filter, isNormalised] = sampler.numbers;
    // These are in the order of OpenCL's constants, from CL_ADDRESS_NONE on.
    constexpr std::array modes{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
    std::string text = modes.at(std::min<std::uint64_t>(addressing - CL_ADDRESS_NONE, modes.size() - 1));
    text += filter == CL_FILTER_LINEAR ? " linear" : " nearest";
    if (isNormalised != 0) {
        text += " normalized";
    }
    return JobArgument::ofText(JobArgument::Kind::Sampler, text);
}

} // namespace kernelscope
