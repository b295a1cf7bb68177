#pragma once

#include "exercises/failing_case.hpp"

#include <QTextBrowser>

namespace kernelscope {

/// The inputs of a job that gave a wrong result, with the expected and the actual output below each other.
class FailingCaseView : public QTextBrowser {
public:
    FailingCaseView();

    void showCase(const FailingCase& failing);
};

} // namespace kernelscope
