#pragma once

#include "base/host_array.hpp"

namespace kernelscope {

/// A greyscale image with one byte per pixel, in row-major order.
struct GreyPicture {
    std::uint64_t width = 0;
    std::shared_ptr<const HostArray> pixels;
};

/// Generates a landscape. Its large, even areas give it a skewed histogram, like a photograph's.
GreyPicture builtInPicture();

} // namespace kernelscope
