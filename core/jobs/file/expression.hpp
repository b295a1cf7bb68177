#pragma once

#include "jobs/file/job_file.hpp"

#include <memory>

namespace kernelscope {

using Variables = std::map<std::string, double>;

/// Throws InputError.
double evaluate(const std::string& expression, const Variables& variables);

/// Evaluates a job file's expressions for one size and one value of each parameter. If an evaluation fails,
/// it throws an InputError that names the line.
class Expressions {
public:
    Expressions(const JobFile& file, std::uint64_t size, const Parameters& parameters);

    [[nodiscard]] const Parameters& parameters() const { return parameters_; }

    [[nodiscard]] Number valueOf(const LocatedText& expression) const;
    /// Rounds up. The result must be from 1 to maxElements.
    [[nodiscard]] std::uint64_t countOf(const LocatedText& expression, std::string_view what) const;
    [[nodiscard]] Extent extentOf(const std::vector<LocatedText>& expressions, std::string_view what) const;
    /// Rounds to the nearest integer. The value must be in [0, 2^63).
    [[nodiscard]] std::uint64_t totalOf(const LocatedText& expression) const;
    /// The value must fit the type.
    [[nodiscard]] ArgumentValue scalarOf(const LocatedText& expression, ElementType type) const;

    /// " with n = 1024, GROUP = 64", for the end of a message.
    [[nodiscard]] std::string circumstances() const;

private:
    const JobFile& file_;
    std::uint64_t size_;
    const Parameters& parameters_;
    Variables variables_;
};

/// Whether `name` appears in the expression as a whole word.
bool mentions(const LocatedText& expression, std::string_view name);

} // namespace kernelscope
