#pragma once

#include "driftline/lst/networks.hpp"
#include "io/lst/tables.hpp"

// What the tables of object_tables() gain on request, to be learnt from.

namespace driftline::io {

/// Every object gains its particle, and the table "particles" is new.
void add_object_truth(NamedTables& tables, const TrackedEvents& tracked);

/// Mini-doublets and segments gain their geometry, chains their mini-doublets, and quintuplets and seeds what the
/// embeddings among `networks` make of them.
void add_object_features(NamedTables& tables, const TrackedEvents& tracked, std::span<const lst::Module> modules,
                         const lst::Networks& networks);

}  // namespace driftline::io
