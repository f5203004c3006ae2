#pragma once

#include "driftline/lst/track_finder.hpp"
#include "lst/fit_values.hpp"
#include "lst/job.hpp"

namespace driftline::lst {

/// Of one anchor seen from the origin: the second if the chain starts in CMS's first barrel layer or disk.
Direction outer_direction(const Job& job, const Chain& chain);

/// Of a pLS's momentum at its last hit.
Direction seed_direction(const Job& job, const Chain& seed);

std::array<float, classifier_inputs> classifier_features(const Job& job, const Chain& chain);
std::array<float, classifier_inputs> classifier_features(const Job& job, const Track& track);
std::array<float, embedding_inputs> embedding_features(const Fit<float>& fit);

std::vector<Features> features_of(const Job& job, std::span<const Chain> chains);
std::vector<Features> features_of(const Job& job, std::span<const Track> tracks);

}  // namespace driftline::lst
