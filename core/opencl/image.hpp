#pragma once

#include "model/user_workload.hpp"
#include "opencl/buffer.hpp"

namespace kernelscope {

/// An image on one device. Its pixels come and go through a buffer that holds them in row-major order.
class Image : public DeviceImage {
public:
    /// The pixels start at `byteOffset` of `pixels`, which must not be a sub-buffer, since PoCL crashes on a
    /// copy from one. `shape` is in NumPy's order, with a last axis for the channels if there are several.
    /// Throws Unsupported if the device lacks the format or the size.
    Image(UntypedBuffer pixels, std::uint64_t byteOffset, ElementType type, const ImageFormat& format,
          std::span<const std::uint64_t> shape);

    [[nodiscard]] const cl::Memory& handle() const { return handle_; }

    void enqueueCopyFromBuffer() const override;
    void enqueueCopyToBuffer() const override;

private:
    UntypedBuffer pixels_;
    std::uint64_t byteOffset_;
    std::array<std::size_t, 3> region_{1, 1, 1}; ///< The width, the height and the depth.
    cl::Memory handle_;
};

cl::Sampler makeSampler(const Device& device, const Sampler& sampler);

} // namespace kernelscope
