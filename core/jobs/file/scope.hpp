#pragma once

#include "jobs/file/expression.hpp"
#include "jobs/file/job_file.hpp"

namespace kernelscope {

/// A job file's expressions by their texts. A sweep evaluates each many times, and parses it once.
using ParsedExpressions = std::map<std::string, Expression>;

/// Evaluates a job file's expressions for one value of each size and parameter. If an evaluation fails, it
/// throws an InputError that names the line.
class Scope {
public:
    /// All three must outlive the scope.
    Scope(const JobFile& file, const JobPoint& point, ParsedExpressions& parsed);

    [[nodiscard]] Number valueOf(const LocatedText& expression) const;
    /// The value rounded up, which must be from 1 to maxElements. `what` names it in the error, such as "the
    /// grid".
    [[nodiscard]] std::uint64_t countOf(const LocatedText& expression, std::string_view what) const;
    /// Applies countOf() to up to three expressions. Missing axes are 1.
    [[nodiscard]] Extent extentOf(const std::vector<LocatedText>& expressions, std::string_view what) const;
    /// The value rounded to the nearest integer, for an offset or a number of bytes. It must be in [0, 2^63).
    [[nodiscard]] std::uint64_t nonNegativeIntegerOf(const LocatedText& expression) const;
    /// The value as the bytes of this type, which must be able to hold it.
    [[nodiscard]] ValueBytes bytesOf(const LocatedText& expression, ElementType type) const;
    /// The value of the parameter that `word` names, or else `word` itself.
    [[nodiscard]] const std::string& substituteParameter(const LocatedText& word) const;
    /// Takes a word that typeNamed() knows, such as "f32" or "float", or a parameter whose value is one.
    [[nodiscard]] ElementType typeOf(const LocatedText& type) const;

    template <typename... Args>
    [[noreturn]] void refuse(std::uint64_t line, fmt::format_string<Args...> format, Args&&... args) const {
        throw InputError(file_.place(line), format, std::forward<Args>(args)...);
    }

    /// The sizes and parameters, for the end of a message: " with n = 1024, GROUP = 64". Empty if there are
    /// none.
    [[nodiscard]] std::string pointSuffix() const;

private:
    const JobFile& file_;
    const JobPoint& point_;
    ParsedExpressions& parsed_;
    Variables variables_;
};

/// The sizes and those parameters that are numbers.
Variables variablesOf(const JobPoint& point);

/// The type that a job file's word stands for: "f32", "float" or "unorm8". Empty for any other word.
std::optional<ElementType> typeNamed(std::string_view word);

} // namespace kernelscope
