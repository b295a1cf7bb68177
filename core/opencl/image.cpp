#include "opencl/image.hpp"

namespace kernelscope {
namespace {

constexpr std::array<std::size_t, 3> corner{};

cl_channel_type channelTypeOf(ElementType type, bool isNormalised) {
    if (isNormalised) {
        return type == ElementType::U8 ? CL_UNORM_INT8 : CL_UNORM_INT16;
    }
    // In the order of ElementType. There are no channels of 64 bits.
    constexpr auto types = std::to_array<cl_channel_type>(
        {CL_SIGNED_INT8, CL_UNSIGNED_INT8, CL_SIGNED_INT16, CL_UNSIGNED_INT16, CL_SIGNED_INT32,
         CL_UNSIGNED_INT32, 0, 0, CL_FLOAT, 0, CL_HALF_FLOAT});
    return types.at(static_cast<std::size_t>(type));
}

void requireSuccess(cl_int status, const char* call) {
    if (status != CL_SUCCESS) {
        throw cl::Error(status, call);
    }
}

} // namespace

Image::Image(UntypedBuffer pixels, std::uint64_t byteOffset, ElementType type, const ImageFormat& format,
             std::span<const std::uint64_t> shape)
    : pixels_(std::move(pixels)), byteOffset_(byteOffset) {
    const auto lengths = shape.first(shape.size() - (format.channels > 1 ? 1 : 0));
    constexpr auto kinds = std::to_array<cl_mem_object_type>(
        {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D});
    cl_image_desc description{};
    description.image_type = kinds.at(lengths.size() - 1);
    std::ranges::reverse_copy(lengths, region_.begin());
    description.image_width = region_[0];
    description.image_height = lengths.size() > 1 ? region_[1] : 0;
    description.image_depth = lengths.size() > 2 ? region_[2] : 0;
    const cl_channel_order order = format.channels == 1 ? CL_R : format.channels == 2 ? CL_RG : CL_RGBA;
    const cl_image_format channels{order, channelTypeOf(type, format.isNormalised)};

    cl_int status = CL_SUCCESS;
    handle_ = cl::Memory(clCreateImage(pixels_.device().context().get(), CL_MEM_READ_WRITE, &channels,
                                       &description, nullptr, &status),
                         false);
    if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED || status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        status == CL_INVALID_OPERATION) {
        throw Unsupported("the device has no images with {} channels of {}{}", format.channels,
                          format.isNormalised ? "normalised " : "", nameOf(type));
    }
    if (status == CL_INVALID_IMAGE_SIZE) {
        throw Unsupported("an image of the shape [{}] is too large for the device", fmt::join(lengths, ", "));
    }
    requireSuccess(status, "clCreateImage");
}

void Image::enqueueCopyFromBuffer() const {
    requireSuccess(clEnqueueCopyBufferToImage(pixels_.device().queue().get(), pixels_.handle().get(),
                                              handle_.get(), byteOffset_, corner.data(), region_.data(), 0,
                                              nullptr, nullptr),
                   "clEnqueueCopyBufferToImage");
}

void Image::enqueueCopyToBuffer() const {
    requireSuccess(clEnqueueCopyImageToBuffer(pixels_.device().queue().get(), handle_.get(),
                                              pixels_.handle().get(), corner.data(), region_.data(),
                                              byteOffset_, 0, nullptr, nullptr),
                   "clEnqueueCopyImageToBuffer");
}

cl::Sampler makeSampler(const Device& device, const Sampler& sampler) {
    constexpr auto modes =
        std::to_array<cl_addressing_mode>({CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                           CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT});
    return {device.context(), sampler.isNormalised ? cl_bool{CL_TRUE} : cl_bool{CL_FALSE},
            modes.at(static_cast<std::size_t>(sampler.addressing)),
            sampler.isLinear ? cl_filter_mode{CL_FILTER_LINEAR} : cl_filter_mode{CL_FILTER_NEAREST}};
}

} // namespace kernelscope
