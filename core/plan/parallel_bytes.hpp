#pragma once

#include "base/host_array.hpp"

namespace kernelscope {

/// Compares on all cores, since one core would take longer than the download from a GPU does.
bool haveSameBytes(ArrayView one, ArrayView other);

/// Copies on all cores, since most of the time goes into the first touch of the pages that it writes.
void copyOnAllCores(std::span<const std::byte> from, std::span<std::byte> to);

} // namespace kernelscope
