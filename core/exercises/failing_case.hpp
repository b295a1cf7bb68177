#pragma once

#include "model/job.hpp"
#include "model/profile.hpp"

namespace kernelscope {

/// The values of a job that gave a wrong result: its inputs, and the output as it should be and as it is.
struct FailingCase {
    struct Value {
        std::string text; ///< "?" for an element that was never written.
        bool isWrong = false;
    };
    /// Some or all of an array. A small matrix keeps its rows.
    struct Array {
        std::string title; ///< Such as "x", "expected y", or "your y, from 250".
        std::vector<std::vector<Value>> rows;
        bool isCutShort = false; ///< More elements follow.
    };

    std::string sizes; ///< Such as "n = 5".
    std::vector<Array> arrays;

    /// In aligned columns, with each wrong value in brackets.
    [[nodiscard]] std::string text() const;
};

/// It has the inputs only if the job runs on whole numbers, or has them from files.
FailingCase failingCaseOf(const Job& job, const MismatchMap& map);

} // namespace kernelscope
