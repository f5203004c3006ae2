#pragma once

#include <algorithm>
#include <random>
#include <tuple>
#include <vector>

#include "driftline/tpc/raw/decoder.hpp"
#include "driftline/tpc/raw/encoder.hpp"
#include "support.hpp"

namespace driftline::tpc::raw {

using File = std::vector<std::uint8_t>;
/// Sector, time, row, pad and charge, which is the decoder's order.
using Listed = std::vector<std::tuple<int, int, int, int, float>>;

inline const ChannelMap& test_map() {
  static const ChannelMap map = ChannelMap::stand_in();
  return map;
}

inline Listed listed(const DigitView& digits) {
  Listed list;
  for (std::size_t i = 0; i < digits.size(); ++i)
    list.emplace_back(digits.sector[i], digits.time[i], digits.row[i], digits.pad[i], digits.charge[i]);
  return list;
}

inline Digits digits_of(const Listed& list) {
  Digits digits;
  for (const auto& [sector, time, row, pad, charge] : list) {
    digits.add(
        {static_cast<std::uint8_t>(sector), static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad), time},
        charge);
  }
  return digits;
}

struct Patch {
  int sector = 3;
  int first_row = 0;
  int rows = 152;
  int first_time = 0;
  int time_bins = 10;
  double occupancy = 0.1;
};

/// Random cells, with charges that `format` holds exactly.
inline Listed random_digits(Format format, const Patch& patch, unsigned seed = 1) {
  const Geometry plane = Geometry::alice();
  std::mt19937 random(seed);
  Listed list;
  for (int time = patch.first_time; time < patch.first_time + patch.time_bins; ++time) {
    for (int row = patch.first_row; row < patch.first_row + patch.rows; ++row) {
      for (int pad = 0; pad < plane.pads(row); ++pad) {
        if (static_cast<double>(random()) >= patch.occupancy * 0x1p32) continue;
        const auto sample = static_cast<float>(random() % (1U << sample_bits(format)));
        list.emplace_back(patch.sector, time, row, pad, sample / static_cast<float>(steps_per_count(format)));
      }
    }
  }
  return list;
}

inline File encoded(const Listed& list, const Encoding& encoding, std::span<const Trigger> triggers = {}) {
  return Encoder(encoding, &test_map()).encode(digits_of(list).view(), triggers);
}

inline Listed decoded(const File& file, const Settings& settings = {}) {
  return listed(decode(file, &test_map(), settings).digits.view());
}

/// The headers of a sound file's pages, in its order.
inline std::vector<Page> pages_of(const File& file) {
  std::vector<Page> pages;
  for (std::size_t offset = 0; offset < file.size(); offset += pages.back().stride) {
    pages.push_back(read_rdh(Bytes(file).subspan(offset), offset));
    read_page_header(pages.back(), Bytes(file).subspan(offset));
  }
  return pages;
}

inline File file_of(const File& source, std::span<const Page> pages) {
  File file;
  for (const Page& page : pages) file.insert(file.end(), &source[page.offset], &source[page.offset] + page.stride);
  return file;
}

class EveryFormat : public testing::TestWithParam<Format> {
 public:
  static auto formats() {
    return testing::Values(Format::row_10bit, Format::row_12bit, Format::link_improved, Format::link_dense);
  }
  static std::string name(const testing::TestParamInfo<Format>& test) { return std::string(name_of(test.param)); }
};

}  // namespace driftline::tpc::raw
