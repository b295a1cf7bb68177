#include "classroom/step_code.hpp"

#include "cases/catalogue.hpp"
#include "classroom/focus.hpp"
#include "plan/kernel_source.hpp"

namespace kernelscope {

StepCode codeOfRun(const LessonStep& step, const LessonRun& run, const LineCosts* costs) {
    StepCode code{run.label, run.sourceName(), run.onGpu.sourceText.value_or("")};
    std::vector<SourceLine> places;
    if (step.display == Display::Timeline) {
        const std::string before = code.text.substr(0, code.text.find(run.focus));
        places.push_back({code.fileName, static_cast<std::uint64_t>(std::ranges::count(before, '\n')) + 1});
    } else if (costs != nullptr && step.display == Display::Additions) {
        // These are the lines that compute an element of local memory from other elements.
        for (const LocalWrite& write : costs->writes) {
            if (write.sources.size() > 1) {
                places.push_back(write.place);
            }
        }
    } else if (costs != nullptr && step.display == Display::Requests) {
        if (const auto focus = accessFocusOf(run, *costs)) {
            places.push_back(focus->line->place);
        }
    }
    // The lines of a built-in variant may lie in any of the files that it includes.
    if (costs != nullptr && !places.empty()) {
        const auto file = std::ranges::find(costs->files, places.front().file, &SourceFile::fileName);
        if (file != costs->files.end() && file->fileName != code.fileName) {
            code.fileName = file->fileName;
            code.text = file->text;
        }
    }
    for (const SourceLine& place : places) {
        if (place.file == code.fileName) {
            code.marked.insert(place.line);
        }
    }
    return code;
}

std::vector<StepCode> codesOf(const LessonStep& step, const StepOutcome& outcome) {
    std::vector<StepCode> codes;
    for (std::size_t index = 0; index < step.runs.size(); ++index) {
        StepCode code = codeOfRun(step, step.runs[index], outcome.costsOf(index).get());
        if (code.text.empty()) {
            continue;
        }
        const auto same = std::ranges::find(codes, code.fileName, &StepCode::fileName);
        if (same == codes.end()) {
            codes.push_back(std::move(code));
        } else {
            same->title += "; " + code.title;
            same->marked.merge(code.marked);
        }
    }
    if (codes.size() == 1) {
        codes.front().title.clear();
    }
    return codes;
}

void copyBuiltInSources(LessonStep& step) {
    for (LessonRun& run : step.runs) {
        const Variant* variant = variantNamed(fmt::format("{}:{}", run.onGpu.cases, run.onGpu.variants));
        if (variant != nullptr && !run.onGpu.sourceText && !run.isHost &&
            run.onCpu.variants == run.onGpu.variants) {
            run.onGpu.source = run.onCpu.source =
                fmt::format("{}-{}.cl", run.onGpu.cases, run.onGpu.variants);
            run.onGpu.sourceText = run.onCpu.sourceText = editableSource(run.onGpu.cases, *variant);
        }
    }
}

void editSource(LessonStep& step, const std::string& fileName, const std::string& text) {
    for (LessonRun& run : step.runs) {
        if (run.sourceName() == fileName && run.onGpu.sourceText != text) {
            run.onGpu.sourceText = run.onCpu.sourceText = text;
            step.isEdited = true;
        }
    }
}

} // namespace kernelscope
