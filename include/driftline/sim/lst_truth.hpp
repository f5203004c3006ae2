#pragma once

// The path and the names of release 0.1.0.
#include "driftline/truth/tracker/particles.hpp"

namespace driftline::sim {

using truth::HitParticles;
using truth::LabelledEvent;
using truth::LstTruth;
using truth::Particle;

}  // namespace driftline::sim
