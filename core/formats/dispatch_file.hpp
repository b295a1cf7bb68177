#pragma once

#include "model/dispatch.hpp"

#include <string>
#include <string_view>

namespace kernelscope {

/// A dispatch file, in the format of the Radeon Asm Tools debugger.
struct DispatchFile {
    Dispatch dispatch; ///< As written: a 0 in Y or Z is kept.
    std::string comment;

    bool operator==(const DispatchFile&) const = default;
};

/// A dispatch file in the making, which may lack lines and break rules.
struct DispatchDraft {
    DispatchRequest values;
    std::string comment;
};

/// Throws InputError for a line that cannot be read.
DispatchDraft parseDispatchDraft(std::string_view text);
std::string formatDispatchDraft(const DispatchDraft& draft);

/// Also throws InputError for a missing line, and for a dispatch that breaks a rule.
DispatchFile parseDispatchFile(std::string_view text);
DispatchFile readDispatchFile(const std::string& path);

std::string formatDispatchFile(const DispatchFile& file);

inline constexpr std::uint64_t maxDispatchFileBytes = 1U << 20U;

} // namespace kernelscope
