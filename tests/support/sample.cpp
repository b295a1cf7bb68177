#include "support/sample.hpp"

#include "cases/catalogue.hpp"

#include <QtGlobal>

namespace kernelscope::test {

bool isThorough() {
    return !qEnvironmentVariableIsEmpty("KERNELSCOPE_TEST_THOROUGH");
}

std::size_t placeInCatalogue(const std::string& caseName, const std::string& variant) {
    std::size_t place = 0;
    for (const BuiltInCase* builtInCase : allCases()) {
        for (const Variant& each : builtInCase->facts().variants) {
            if (builtInCase->name() == caseName && each.name == variant) {
                return place;
            }
            ++place;
        }
    }
    throw Error("there is no variant {}:{}", caseName, variant);
}

} // namespace kernelscope::test
