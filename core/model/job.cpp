#include "model/job.hpp"

namespace kernelscope {

std::string CustomSource::label() const {
    std::uint64_t hash = 0;
    for (const char byte : text) {
        hash = scramble(hash + 1 + static_cast<unsigned char>(byte));
    }
    return fmt::format("{}@{:08x}", fileName, hash >> 32U);
}

} // namespace kernelscope
