#pragma once

#include "base/host_array.hpp"

namespace kernelscope {

/// A picture's brightness, a byte for each pixel, row by row.
struct GreyPicture {
    std::uint64_t width = 0;
    std::shared_ptr<const HostArray> pixels;
};

/// A landscape that is drawn from formulas, with the wide even areas that make a photograph's histogram
/// skewed.
GreyPicture builtInPicture();

} // namespace kernelscope
