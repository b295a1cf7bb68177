#include "teaching/grading_setup.hpp"

#include "runs/input_files.hpp"
#include "style/dialogs.hpp"
#include "style/plain_text.hpp"

namespace kernelscope {

GradingOptions gradingOptionsFor(const Exercise* exercise, Page& page) {
    Workspace& workspace = page.workspace();
    const auto device = workspace.devices.firstOpenclDevice();
    if (!device) {
        throw InputError("Tick an OpenCL device, to grade on it.");
    }
    if (exercise != nullptr && (exercise->job.hasPythonReference() || exercise->job.verify.isGiven())) {
        const Sweep sweep{.jobFile = std::make_shared<JobFile>(exercise->job),
                          .jobInputs = std::make_shared<JobInputs>(
                              readInputsOfJob(exercise->job, exercise->path, /*source=*/{}))};
        for (const std::string& path : pythonFilesOf(sweep)) {
            if (!workspace.isUnattended && !workspace.allowedPython.contains(path) &&
                !askToRunPython(page, qt(path))) {
                throw InputError("The exercise cannot be graded without running {}.", path);
            }
            workspace.allowedPython.insert(path);
        }
    }
    return {*device};
}

} // namespace kernelscope
