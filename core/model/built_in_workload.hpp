#pragma once

#include "model/custom_source.hpp"
#include "model/data_source.hpp"
#include "model/dispatch.hpp"
#include "model/parameters.hpp"

namespace kernelscope {

/// The question that a job asks. Jobs with equal problems have the same right answer.
struct Problem {
    std::string caseName;
    ElementType type = ElementType::F32;
    std::uint64_t size = 0;
    DataSource data;
    Parameters parameters;

    [[nodiscard]] std::uint64_t inputBytes() const { return size * byteSize(type); }

    bool operator==(const Problem&) const = default;
};

/// A tuner's winner, which `auto` tries before its own choice.
struct TunedChoice {
    std::string variant;
    DispatchRequest dispatch;
    std::string note; ///< Tells the reader of a result where the choice came from.
};

/// In place of a variant's name: the fastest known that suits the job.
inline constexpr auto automaticVariant = "auto";

/// A problem of one of the built-in cases, and the variant and dispatch that are to solve it.
struct BuiltInWorkload {
    Problem problem;
    std::string variant;
    bool variantIsAutomatic = false; ///< If the driver turns `variant` down, the next best may run.
    DispatchRequest dispatch;
    std::optional<TunedChoice> tuned;
    std::shared_ptr<const CustomSource> source; ///< An edited copy that replaces the variant's own source.
};

} // namespace kernelscope
