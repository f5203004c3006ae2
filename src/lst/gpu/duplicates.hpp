#pragma once

#include "lst/gpu/work.hpp"

namespace driftline::lst::on_gpu {

/// Flags each chain that shares `hits` hits with a better one that is kept.
void flag_duplicates(Work& work, ChainKind kind, int hits);

}  // namespace driftline::lst::on_gpu
