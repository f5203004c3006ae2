#pragma once

#include "lst/job.hpp"

namespace driftline::lst {

/// A pT5, pT3, T5 or pLS as it was built.
Candidate record_of(const Job& job, ChainKind kind, std::int32_t index);
Candidate record_of(const Job& job, const Track& track);

}  // namespace driftline::lst
