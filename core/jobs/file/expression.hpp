#pragma once

#include "model/job.hpp"

#include <memory>

namespace kernelscope {

using Variables = std::map<std::string, double>;

/// Throws InputError.
double evaluate(const std::string& expression, const Variables& variables);

/// Evaluates a job file's expressions for one size and one value of each parameter. All but the constructor
/// throw an InputError that names the line.
class Expressions {
public:
    Expressions(const JobFile& file, const Problem& problem);

    [[nodiscard]] Number valueOf(const LocatedText& setting) const;
    /// Rounded up, from 1 to maxElements.
    [[nodiscard]] std::uint64_t countOf(const LocatedText& setting, std::string_view what) const;
    [[nodiscard]] Extent extentOf(const std::vector<LocatedText>& settings, std::string_view what) const;
    /// " with n = 1024, GROUP = 64", for the end of a message.
    [[nodiscard]] std::string circumstances() const;

private:
    const JobFile& file_;
    const Problem& problem_;
};

/// Whether `name` stands in the expression as a word of its own.
bool mentions(const LocatedText& setting, std::string_view name);

} // namespace kernelscope
