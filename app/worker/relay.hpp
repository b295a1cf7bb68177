#pragma once

#include "channel.hpp"

namespace kernelscope {

/// Makes this worker a relay: it runs no jobs, but starts other workers on its machine and passes their bytes
/// to and from the parent. Serves query::Relay messages, starting with `first`, until the parent closes the
/// connection. Throws ProtocolError.
void relay(Channel& channel, const query::Relay& first);

} // namespace kernelscope
