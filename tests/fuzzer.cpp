// libFuzzer's way into the target that KERNELSCOPE_FUZZ_TARGET names.

#include "fuzz/targets.hpp"

#include <QByteArray>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    static const auto& target =
        kernelscope::test::fuzzTargets().at(qgetenv("KERNELSCOPE_FUZZ_TARGET").toStdString());
    target({bytes, size});
    return 0;
}
