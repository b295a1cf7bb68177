#pragma once

#include "model/result.hpp"

#include <string>
#include <string_view>

namespace kernelscope {

/// A dispatch file, in the format of the Radeon Asm Tools debugger.
struct DispatchFile {
    Dispatch dispatch; ///< As written: a 0 in Y or Z stays 0.
    std::string comment;
    // KernelScope's extensions to the format, needed to save a tuning winner.
    std::optional<std::uint64_t> items;
    std::string variant; ///< CASE:NAME.

    bool operator==(const DispatchFile&) const = default;
};

/// A dispatch file that is being edited, so it may be incomplete or invalid.
struct DispatchDraft {
    DispatchSettings values;
    std::string comment;
    std::string variant;
};

/// Throws InputError for a line that cannot be read.
DispatchDraft parseDispatchDraft(std::string_view text);
std::string formatDispatchDraft(const DispatchDraft& draft);

/// Like parseDispatchDraft(), but also throws InputError for a missing line or an invalid dispatch.
DispatchFile parseDispatchFile(std::string_view text);
DispatchFile readDispatchFile(const std::string& path);

std::string formatDispatchFile(const DispatchFile& file);

/// Returns a dispatch file that reproduces the launch in `row`. Throws InputError if the row has no dispatch.
DispatchFile dispatchFileOf(const Result& row);

inline constexpr std::uint64_t maxDispatchFileBytes = 1U << 20U;

} // namespace kernelscope
