#include "scenarios.hpp"

#include "cases/catalogue.hpp"

namespace kernelscope::bench {

Job Scenario::job() const {
    const BuiltInCase& builtInCase = findCase(caseName);
    const ElementType chosen = type.value_or(builtInCase.facts().defaultType);
    return {BuiltInWorkload{
        .problem =
            {caseName, chosen, size, {data}, builtInCase.resolveParameters(parameters, chosen, {data})},
        .variantIsAutomatic = true}};
}

std::string Scenario::title() const {
    return fmt::format("{} {}{}{}", caseName, nameOf(job().builtIn().problem.type), note.empty() ? "" : ", ",
                       note);
}

std::vector<Scenario> theFive(std::uint64_t size) {
    std::vector<Scenario> five;
    for (const std::string& name : defaultCaseNames()) {
        five.push_back({name, "", size});
    }
    return five;
}

std::vector<Scenario> everyType(std::uint64_t size) {
    using enum ElementType;
    std::vector<Scenario> all;
    for (const ElementType type : {U8, U16, I32, I64, F32, F64}) {
        for (const char* name : {"square", "reduce", "scan", "compact"}) {
            all.push_back({name, "", size, type});
        }
        for (const auto& [bins, range] : {std::pair(256, 256), {100, 256}, {1000, 30000}, {65536, 65536}}) {
            if (type != U8 || range <= 256) {
                all.push_back({"histogram",
                               fmt::format("{} bins over {}", bins, range),
                               size,
                               type,
                               {{"bins", fmt::to_string(bins)}, {"range", fmt::format("0:{}", range)}}});
            }
        }
    }
    return all;
}

std::vector<Scenario> otherData(std::uint64_t size) {
    std::vector<Scenario> all{
        {"histogram", "4096 bins", size, {}, {{"bins", "4096"}}},
        {"histogram", "skewed", size, {}, {}, DataKind::Skewed},
        {"histogram", "all equal", size, {}, {}, DataKind::Constant},
        {"histogram", "65536 bins, skewed", size, {}, {{"bins", "65536"}}, DataKind::Skewed},
        {"compact", "1% kept", size, {}, {{"limit", "3"}}},
        {"compact", "99% kept", size, {}, {{"limit", "253"}}}};
    std::ranges::copy(theFive((size / 3) | 1U), std::back_inserter(all));
    return all;
}

std::vector<Scenario> smallSizes() {
    std::vector<Scenario> all = theFive(16 * MiB);
    std::ranges::copy(theFive(MiB), std::back_inserter(all));
    return all;
}

} // namespace kernelscope::bench
