#pragma once

#include "channel.hpp"

namespace kernelscope {

/// Serves request::Relay messages, starting with `first`, until the parent closes the connection. Throws
/// ProtocolError.
void relay(Channel& channel, const request::Relay& first);

} // namespace kernelscope
