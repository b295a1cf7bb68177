#pragma once

#include "channel.hpp"

namespace kernelscope {

/// Serves request::Relay, from `first` on, until the parent closes the connection. Throws ProtocolError.
void relay(Channel& channel, const request::Relay& first);

} // namespace kernelscope
