#pragma once

#include "jobs/file/expression.hpp"
#include "jobs/file/job_file.hpp"
#include "jobs/file/t1_entry.hpp"

namespace kernelscope::t1 {

/// Respells Python's arithmetic so that an Expression gives the same value. Nothing is run as Python.
/// `namesMayBeNegative` says whether a variable may be below 0, which matters for %. Throws InputError.
std::string fromPython(const std::string& text, bool namesMayBeNegative);

/// Turns the Python expressions of a T1 file, the JSON format of Kernel Tuner and KTT, into those of a job
/// file. An Entry is one value in that JSON. Throws InputError.
class Translator {
public:
    Translator(std::span<const JobAxis> parameters, const Entry& problemSize);

    [[nodiscard]] LocatedText expression(const Entry& entry) const;
    /// Like expression(), but drops any fraction, as the tuners do. A job file would otherwise round it up.
    [[nodiscard]] LocatedText count(const Entry& entry) const;

    /// The lengths of ProblemSize. Only Kernel Tuner's files have that key, so for others this is empty.
    [[nodiscard]] const std::vector<LocatedText>& problemSize() const { return problemSize_; }

private:
    [[nodiscard]] std::string extremeOf(const std::string& function, const std::string& parameter) const;
    [[nodiscard]] std::string withListsResolved(const std::string& text) const;

    Variables lowest_; ///< Of each parameter whose values are all numbers.
    Variables highest_;
    bool hasNegativeValues_ = false;
    std::vector<LocatedText> problemSize_;
};

} // namespace kernelscope::t1
