#pragma once

#include "driftline/io/table.hpp"
#include "driftline/lst/conditions.hpp"

namespace driftline::io {

/// From a table with the columns r, z, br and bz, in cm and T.
lst::FieldMap load_field_map(const TableSource& source);
Table field_table(const lst::FieldMap& map);

/// From a table with the columns layer, abs_eta_low, abs_eta_high, module and gap.
lst::Material load_material(const TableSource& source);
Table material_table(const lst::Material& material);

}  // namespace driftline::io
