#include "base/language.hpp"

namespace kernelscope {
namespace {

Language makeOpenclC() {
    Language language{.name = "OpenCL C", .ending = ".cl", .typeName = openclName};
    for (const std::uint64_t width : vectorWidths) {
        for (const ElementType type : builtInElementTypes) {
            language.numberTypes.insert(openclName(type, width));
        }
        language.numberTypes.insert(openclName(ElementType::F16, width));
    }
    // KERNEL is the macro with which the built-in kernels are declared.
    language.keywords = {"size_t", "restrict", "KERNEL"};
    for (const std::string qualifier :
         {"kernel", "global", "local", "constant", "private", "read_only", "write_only"}) {
        language.keywords.push_back(qualifier);
        language.keywords.push_back("__" + qualifier);
    }
    language.commonBuiltIns =
        split("get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups "
              "barrier mem_fence CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE "
              "atomic_add atomic_inc atomic_sub atomic_dec atomic_min atomic_max atomic_xchg atomic_cmpxchg "
              "vload4 vstore4 vload16 vstore16 mad fma min max clamp select printf",
              ' ');
    return language;
}

/// Null if no language has the path's ending.
const Language* findLanguageByEnding(std::string_view path) {
    for (const Language* language : allLanguages()) {
        if (lowerCase(path).ends_with(language->ending)) {
            return language;
        }
    }
    return nullptr;
}

} // namespace

const Language& openclC() {
    static const Language language = makeOpenclC();
    return language;
}

std::vector<const Language*> allLanguages() {
    return {&openclC()};
}

bool hasSourceEnding(std::string_view path) {
    return findLanguageByEnding(path) != nullptr;
}

const Language& languageOfSource(std::string_view path) {
    if (const Language* language = findLanguageByEnding(path)) {
        return *language;
    }
    return openclC();
}

std::vector<std::string> sourcePatterns() {
    std::vector<std::string> patterns;
    for (const Language* language : allLanguages()) {
        patterns.push_back(language->filePattern());
    }
    return patterns;
}

} // namespace kernelscope
