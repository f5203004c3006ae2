#pragma once

#include "lst/job.hpp"
#include "lst/rules/record.hpp"

namespace driftline::lst {

Candidate candidate_of(const Record& record, std::span<const Crossing> crossings, const Geometry& geometry);

/// A pT5, pT3, T5 or pLS as it was built.
Candidate candidate_of(const EventWork& job, ChainKind kind, std::int32_t index);
Candidate candidate_of(const EventWork& job, const Track& track);

}  // namespace driftline::lst
