#pragma once

#include "model/custom_source.hpp"
#include "model/data_source.hpp"
#include "model/dispatch.hpp"
#include "model/parameters.hpp"

namespace kernelscope {

/// What a job computes, regardless of variant and dispatch. Equal problems have the same correct output.
struct Problem {
    std::string caseName;
    ElementType type = ElementType::F32;
    std::uint64_t size = 0;
    DataSource data;
    Parameters parameters;

    [[nodiscard]] std::uint64_t inputBytes() const { return size * byteSize(type); }

    bool operator==(const Problem&) const = default;
};

/// The best configuration that tuning found. `auto` tries it before its built-in choice.
struct TunedChoice {
    std::string variant;
    DispatchSettings dispatch;
    std::string note; ///< Tells the reader of a result where the choice came from.
};

/// The variant name that selects the fastest known variant that can run the job.
inline constexpr auto automaticVariant = "auto";

/// A problem of one of the built-in cases, and the variant and dispatch that are to solve it.
struct BuiltInWorkload {
    Problem problem;
    std::string variant;
    /// Whether `auto` chose `variant`. It is then only a first guess: planning chooses again among the case's
    /// preferred variants, and takes the first that can run the job.
    bool variantIsAutomatic = false;
    DispatchSettings dispatch;
    std::optional<TunedChoice> tuned; ///< The kept tuning for this problem and device, if there is one.
    std::shared_ptr<const CustomSource> source; ///< An edited copy that replaces the variant's own source.
};

} // namespace kernelscope
