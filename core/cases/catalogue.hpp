#pragma once

#include "cases/built_in_case.hpp"

#include <string_view>
#include <vector>

namespace kernelscope {

/// Every case, in the order in which they are listed.
const std::vector<const BuiltInCase*>& allCases();

/// The names of the cases that run when none is chosen.
std::vector<std::string> defaultCaseNames();

/// Finds a case by name, ignoring letter case. Throws an InputError that lists the names if there is none.
const BuiltInCase& findCase(std::string_view name);

/// The case or the probe that a job's problem belongs to. Throws like findCase().
const BuiltInCase& caseOf(const Problem& problem);

/// Finds a variant by its full name, such as "scan:blelloch". Null if there is none.
const Variant* variantNamed(const std::string& caseAndVariant);

/// The names of the cases that have a variant given as "blelloch" or "scan:blelloch".
std::vector<std::string> casesWithVariant(const std::string& name);

/// The parameters of all cases.
std::vector<ParameterSpec> allParameters();

/// A copy far larger than the device's caches. Its rate is the ceiling that results are measured against.
Job copyCeilingJob(const DeviceInfo& device);

// Each is defined in the file of its case.
const BuiltInCase& squareCase();
const BuiltInCase& reduceCase();
const BuiltInCase& scanCase();
const BuiltInCase& compactCase();
const BuiltInCase& histogramCase();
const BuiltInCase& halveCase();
const BuiltInCase& copyCase();

} // namespace kernelscope
