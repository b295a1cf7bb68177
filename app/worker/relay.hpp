#pragma once

#include "channel.hpp"

namespace kernelscope {

/// Serves query::Relay messages, starting with `first`, until the parent closes the connection. Throws
/// ProtocolError.
void relay(Channel& channel, const query::Relay& first);

} // namespace kernelscope
