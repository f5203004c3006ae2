#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace driftline::io::root {

inline constexpr const char* digit_tree = "o2sim";
inline constexpr const char* digit_branch = "TPCDigit";
inline constexpr const char* digit_label_branch = "TPCDigitMCTruth";
inline constexpr const char* cluster_tree = "tpcrec";
inline constexpr const char* cluster_branch = "TPCClusterNative";
inline constexpr const char* cluster_label_branch = "TPCClusterNativeMCTruth";

inline constexpr int o2_sectors = 36;
inline constexpr int o2_rows = 152;
/// The start of a buffer of clusters.
using ClusterCounts = std::array<std::array<std::uint32_t, o2_rows>, o2_sectors>;

/// What a sector's branch adds to its name.
inline std::string sector_suffix(int sector) { return "_" + std::to_string(sector); }

/// O2 flattens a list of labels per item into one buffer, and stores that in ten parts to get past ROOT's size limit.
inline constexpr int label_parts = 10;
inline std::string label_part_name(int part) { return "part" + std::to_string(part + 1); }

}  // namespace driftline::io::root
