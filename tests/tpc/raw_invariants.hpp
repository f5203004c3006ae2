#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "driftline/tpc/raw/decoder.hpp"
#include "driftline/tpc/raw/walk.hpp"

// What must hold for any bytes at all. The fuzzer and the tests share it.

namespace driftline::tpc::raw {

inline bool has_distinct_real_cells(const Digits& digits) {
  static const Geometry plane = Geometry::alice();
  const auto key = [&](std::size_t i) {
    return std::tuple(digits.sector[i], digits.time[i], digits.row[i], digits.pad[i]);
  };
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits.row[i] >= plane.rows() || digits.pad[i] >= plane.pads(digits.row[i]) || digits.time[i] < 0) return false;
    if (i > 0 && key(i - 1) >= key(i)) return false;
  }
  return true;
}

/// Each page gets memory of its own, which ends with it and goes with the next, so that a sanitizer sees a stray read.
inline std::size_t count_samples(const PageIndex& index, Bytes file) {
  std::vector<std::uint8_t> copy;
  const auto bytes_of = [&](const Page& page) {
    copy = std::vector(&file[page.offset], &file[page.offset] + page.used);
    return Bytes(copy);
  };
  std::size_t samples = 0;
  for (const PageIndex::Stream& pages : index.streams) {
    walk_pages(pages, bytes_of, [&](const auto& block) {
      [[maybe_unused]] const volatile auto last_of_slack =
          block.samples[packed_bytes(block.count, block.bits) + sample_slack - 1];
      samples += block.count;
    });
  }
  return samples;
}

/// With skip_bad_pages nothing may throw either.
inline std::optional<std::string_view> broken_invariant(Bytes file, const ChannelMap& map) {
  const Decoded lenient = decode(file, &map, {.skip_bad_pages = true});
  if (!has_distinct_real_cells(lenient.digits)) return "a digit is out of order, doubled or off the pad plane";
  if (count_samples(index_pages(file, {.skip_bad_pages = true}), file) != lenient.digits.size()) {
    return "the walkers and the decoder disagree";
  }
  const bool reported = !lenient.report.bad_pages.empty() || !lenient.report.lost_blocks.empty();
  try {
    const Decoded strict = decode(file, &map);
    if (reported) return "a fault is reported when skipping, and passes otherwise";
    if (strict.digits.charge != lenient.digits.charge) return "skipping changes a sound file's digits";
  } catch (const PageError& error) {
    if (!reported) return "a fault is skipped in silence";
    if (error.fault.offset >= file.size()) return "an error names a place outside the file";
  }
  return std::nullopt;
}

}  // namespace driftline::tpc::raw
