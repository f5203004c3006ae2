#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/raw/channel_map.hpp"
#include "driftline/tpc/raw/page.hpp"

namespace driftline::tpc::raw {

struct Encoding {
  Format format = Format::link_dense;
  std::uint32_t first_orbit = 0;  ///< The orbit that starts at time bin 0.
  bool compact = false;           ///< A page takes the bytes that it uses, instead of 8192.
};

/// Writes the digits of one time frame of ALICE's pad plane as pages, all at once or piece by piece.
class Encoder {
 public:
  /// `map` may be null unless the format is link-based.
  explicit Encoder(const Encoding& encoding, const ChannelMap* map = nullptr);

  /// Returns pages by CRU and endpoint, to be appended to the file. A piece holds any sectors, and for each of them
  /// whole orbits after those of its earlier pieces: cut at first_time_bin_of(orbit). Any order of digits works; by
  /// sector and then time is fastest. Charges are rounded to the format's step and saturate at its largest sample.
  ///
  /// Only dense pages hold triggers, up to eight per orbit. Every endpoint of the piece's sectors repeats them, or of
  /// sector 0 if there are no digits. After an InputError the encoder is as it was.
  [[nodiscard]] std::vector<std::uint8_t> encode(const DigitView& digits, std::span<const Trigger> triggers = {});

  [[nodiscard]] std::size_t saturated_digits() const { return saturated_digits_; }

 private:
  Encoding encoding_;
  std::vector<std::uint16_t> slots_;                 ///< Of each pad of a sector, in a TimeBinImage.
  std::array<std::int64_t, sectors> next_orbits_{};  ///< The first that each sector may still write.
  std::size_t saturated_digits_ = 0;
};

}  // namespace driftline::tpc::raw
