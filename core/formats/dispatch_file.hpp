#pragma once

#include "model/result.hpp"

#include <string>
#include <string_view>

namespace kernelscope {

/// A dispatch file, in the format of the Radeon Asm Tools debugger.
struct DispatchFile {
    Dispatch dispatch; ///< As written: a 0 in Y or Z is kept.
    std::string comment;
    // KernelScope's own additions, which a tuner's winner needs.
    std::optional<std::uint64_t> items;
    std::string variant; ///< CASE:NAME.

    bool operator==(const DispatchFile&) const = default;
};

/// A dispatch file in the making, which may lack lines and break rules.
struct DispatchDraft {
    DispatchRequest values;
    std::string comment;
    std::string variant;
};

/// Throws InputError for a line that cannot be read.
DispatchDraft parseDispatchDraft(std::string_view text);
std::string formatDispatchDraft(const DispatchDraft& draft);

/// Also throws InputError for a missing line, and for a dispatch that breaks a rule.
DispatchFile parseDispatchFile(std::string_view text);
DispatchFile readDispatchFile(const std::string& path);

std::string formatDispatchFile(const DispatchFile& file);

/// The file that launches what `row` did. Throws InputError for a row without a dispatch.
DispatchFile dispatchFileOf(const Result& row);

inline constexpr std::uint64_t maxDispatchFileBytes = 1U << 20U;

} // namespace kernelscope
