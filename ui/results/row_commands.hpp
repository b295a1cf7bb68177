#pragma once

#include "workspace/page.hpp"

namespace kernelscope {

/// Lets `page` offer the commands that save or keep something of one result. `selected` returns that result,
/// or null.
void offerRowCommands(Page& page, const std::function<const Result*()>& selected);

inline bool hasDispatch(const Result& row) {
    return row.group() && row.wave;
}

/// Offers `command` for the selected result, if that passes `applies`.
void offerForRow(Page& page, Command command, const std::function<const Result*()>& selected,
                 bool (*applies)(const Result&), const std::function<void(const Result&)>& perform);

} // namespace kernelscope
