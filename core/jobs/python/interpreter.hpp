#pragma once

#include "model/result.hpp"

#include <QString>

#include <stop_token>

namespace kernelscope {

/// A job's Python did not give an answer, or its answer is that the job failed.
class PythonFailure : public Error {
public:
    PythonFailure(Status outcome, const std::string& cause) : Error("{}", cause), status(outcome) {}
    Status status;
};

/// The files in script/, which are embedded at build time.
const std::map<std::string_view, std::string_view>& pythonScripts();

/// The limits for a Python process, and what the process printed.
struct PythonRun {
    double timeoutSeconds = 0;
    std::stop_token stop;
    std::string printed;
    /// How often the next process calls the function. Each call may take `timeoutSeconds`.
    std::int64_t calls = 1;
};

/// Runs call_function.py on `exchangeFolder`, and waits for it. It uses the Python that KERNELSCOPE_PYTHON
/// names, or else the first python3 on the PATH that has NumPy. Throws InputError if there is none, and
/// PythonFailure if Python crashes or times out. A stop request is reported as a timeout too. If the function
/// itself raises an exception, this returns normally: the script reports that in the folder's reply.json.
void runPython(const PythonFunction& function, const QString& exchangeFolder, PythonRun& run);

} // namespace kernelscope
