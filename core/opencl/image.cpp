#include "opencl/image.hpp"

namespace kernelscope {
namespace {

constexpr std::array<std::size_t, 3> imageOrigin{};

/// A normalised channel is stored as an unsigned integer, and kernels see it as a float from 0 to 1.
cl_channel_type channelTypeOf(ElementType type, bool isNormalised) {
    if (isNormalised) {
        return type == ElementType::U8 ? CL_UNORM_INT8 : CL_UNORM_INT16;
    }
    // Indexed by ElementType. The zeros stand for i64, u64 and f64, since there are no channels of 64 bits.
    constexpr auto types = std::to_array<cl_channel_type>(
        {CL_SIGNED_INT8, CL_UNSIGNED_INT8, CL_SIGNED_INT16, CL_UNSIGNED_INT16, CL_SIGNED_INT32,
         CL_UNSIGNED_INT32, 0, 0, CL_FLOAT, 0, CL_HALF_FLOAT});
    return types.at(static_cast<std::size_t>(type));
}

cl_channel_order channelOrderOf(const ImageFormat& format) {
    if (format.channels == 1) {
        return CL_R;
    }
    if (format.channels == 2) {
        return CL_RG;
    }
    return CL_RGBA;
}

} // namespace

Image::Image(UntypedBuffer pixels, std::uint64_t byteOffset, ElementType type, const ImageFormat& format,
             std::span<const std::uint64_t> shape)
    : pixels_(std::move(pixels)), byteOffset_(byteOffset) {
    std::span<const std::uint64_t> lengths = shape;
    if (format.channels > 1) {
        lengths = shape.first(shape.size() - 1); // The last axis counts the channels.
    }
    constexpr auto kinds = std::to_array<cl_mem_object_type>(
        {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D});
    cl_image_desc description{};
    description.image_type = kinds.at(lengths.size() - 1);
    // NumPy's order ends with the width, and OpenCL's starts with it.
    std::ranges::reverse_copy(lengths, region_.begin());
    description.image_width = region_[0];
    if (lengths.size() > 1) {
        description.image_height = region_[1];
    }
    if (lengths.size() > 2) {
        description.image_depth = region_[2];
    }
    const cl_image_format channels{channelOrderOf(format), channelTypeOf(type, format.isNormalised)};

    cl_int status = CL_SUCCESS;
    handle_ = cl::Memory(clCreateImage(pixels_.device().context().get(), CL_MEM_READ_WRITE, &channels,
                                       &description, nullptr, &status),
                         /*retainObject=*/false);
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
                                              handle_.get(), byteOffset_, imageOrigin.data(), region_.data(),
                                              0, nullptr, nullptr),
                   "clEnqueueCopyBufferToImage");
}

void Image::enqueueCopyToBuffer() const {
    requireSuccess(clEnqueueCopyImageToBuffer(pixels_.device().queue().get(), handle_.get(),
                                              pixels_.handle().get(), imageOrigin.data(), region_.data(),
                                              byteOffset_, 0, nullptr, nullptr),
                   "clEnqueueCopyImageToBuffer");
}

cl::Sampler makeSampler(const Device& device, const Sampler& sampler) {
    // In the order of the addressing modes of Sampler.
    constexpr auto modes =
        std::to_array<cl_addressing_mode>({CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                           CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT});
    const cl_addressing_mode addressing = modes.at(static_cast<std::size_t>(sampler.addressing));
    const cl_filter_mode filter = sampler.isLinear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    return {device.context(), static_cast<cl_bool>(sampler.isNormalised), addressing, filter};
}

} // namespace kernelscope
