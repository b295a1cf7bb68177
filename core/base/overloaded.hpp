#pragma once

namespace kernelscope {

/// Makes one visitor for std::visit from several lambdas.
template <typename... Handlers>
struct Overloaded : Handlers... {
    using Handlers::operator()...;
};

template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

} // namespace kernelscope
