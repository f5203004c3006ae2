#pragma once

#include "lst/cuda/work.hpp"

namespace driftline::lst::cuda {

/// Flags each chain that shares `hits` hits with a better one that is kept.
void flag_duplicates(Work& work, ChainKind kind, int hits);

}  // namespace driftline::lst::cuda
