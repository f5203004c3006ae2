#pragma once

#include "driftline/io/table.hpp"
#include "driftline/tpc/raw/channel_map.hpp"

namespace driftline::io {

/// Reads a channel map from one of:
/// - a table with the columns region, link, channel, row and pad;
/// - a folder with O2's TABLE-IROC.txt and TABLE-OROC1.txt to TABLE-OROC3.txt, which may be gzipped;
/// - the path "stand-in", for ChannelMap::stand_in().
tpc::raw::ChannelMap load_channel_map(const TableSource& source);

}  // namespace driftline::io
