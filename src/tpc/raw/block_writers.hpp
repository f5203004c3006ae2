#pragma once

#include <cstdint>

#include "tpc/raw/page_writer.hpp"
#include "tpc/raw/time_bin_image.hpp"

namespace driftline::tpc::raw {

/// Writes the part of a time bin that belongs to the writer's endpoint, if there is any.
void write_time_bin(const TimeBinImage& image, std::int32_t time, PageWriter& writer);

}  // namespace driftline::tpc::raw
