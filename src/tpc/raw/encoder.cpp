#include <algorithm>
#include <format>

#include "driftline/tpc/raw/encoder.hpp"
#include "tpc/cell_order.hpp"
#include "tpc/raw/alice_plane.hpp"
#include "tpc/raw/block_writers.hpp"
#include "tpc/raw/encoder_input.hpp"

namespace driftline::tpc::raw {
namespace {

/// Encodes one sector of a piece, whose digits are in time order.
class SectorEncoder {
 public:
  SectorEncoder(const Encoding& encoding, std::span<const std::uint16_t> slots, int sector, std::int64_t next_orbit)
      : format_(encoding.format), slots_(slots), sector_(sector), next_orbit_(next_orbit) {
    for (int i = 0; i < endpoints_per_sector; ++i) writers_.emplace_back(encoding, sector * regions + i / 2, i % 2);
  }

  void encode(const DigitView& digits, std::size_t digit, std::size_t end, const TriggerWords& triggers) {
    for (auto trigger = triggers.begin(); digit < end || trigger != triggers.end();) {
      const std::int64_t orbit = std::min(digit < end ? orbit_of(digits.time[digit]) : INT64_MAX,
                                          trigger != triggers.end() ? trigger->first : INT64_MAX);
      begin_orbit(orbit);
      while (digit < end && orbit_of(digits.time[digit]) == orbit) digit = add_time_bin(digits, digit, end);
      const bool triggered = trigger != triggers.end() && trigger->first == orbit;
      end_orbit(orbit, triggered ? (trigger++)->second : TriggerWord{});
    }
  }

  void append_to(std::vector<std::uint8_t>& pages) const {
    for (const PageWriter& writer : writers_) pages.insert(pages.end(), writer.bytes().begin(), writer.bytes().end());
  }
  [[nodiscard]] std::int64_t next_orbit() const { return next_orbit_; }
  [[nodiscard]] std::size_t saturated_digits() const { return saturated_digits_; }

 private:
  void begin_orbit(std::int64_t orbit) {
    if (orbit < next_orbit_) {
      throw InputError(std::format("sector {} has been encoded up to time bin {}, and a piece cannot go back before it",
                                   sector_, first_time_bin_of(next_orbit_)));
    }
    if (next_orbit_ == 0 && orbit > 0) end_orbit(0, {});
    for (PageWriter& writer : writers_) writer.begin_orbit(orbit);
  }

  void end_orbit(std::int64_t orbit, const TriggerWord& triggers) {
    for (PageWriter& writer : writers_) {
      writer.end_orbit(triggers);
      // Decoders take the frame's start from an endpoint's first page, so the first orbit always has one.
      if (orbit == 0 && writer.bytes().empty()) writer.write_empty_page();
    }
    next_orbit_ = orbit + 1;
  }

  /// Returns the first digit of the next time bin.
  std::size_t add_time_bin(const DigitView& digits, std::size_t digit, std::size_t end) {
    const Geometry& plane = alice_plane();
    const auto steps = static_cast<float>(steps_per_count(format_));
    const auto largest = static_cast<float>((1 << sample_bits(format_)) - 1);
    const std::int32_t time = digits.time[digit];
    for (; digit < end && digits.time[digit] == time; ++digit) {
      const float rounded_up = digits.charge[digit] * steps + 0.5F;
      saturated_digits_ += static_cast<std::size_t>(rounded_up >= largest + 1);
      const std::uint16_t slot = slots_[plane.first_pad(digits.row[digit]) + digits.pad[digit]];
      if (!image_.put(slot, static_cast<std::uint16_t>(std::min(rounded_up, largest)))) {
        throw InputError(std::format("sector {}, row {}, pad {}, time {}: two digits are in this cell", sector_,
                                     digits.row[digit], digits.pad[digit], time));
      }
    }
    for (PageWriter& writer : writers_) write_time_bin(image_, time, writer);
    image_.clear();
    return digit;
  }

  Format format_;
  std::span<const std::uint16_t> slots_;
  int sector_;
  std::int64_t next_orbit_;
  std::size_t saturated_digits_ = 0;
  TimeBinImage image_;
  std::vector<PageWriter> writers_;
};

}  // namespace

Encoder::Encoder(const Encoding& encoding, const ChannelMap* map) : encoding_(encoding), slots_(ChannelMap::channels) {
  require_channel_map(encoding.format, map);
  const Geometry& plane = alice_plane();
  if (is_link_based(encoding.format)) {
    for (const auto& [region, link, channel, row, pad] : map->entries()) {
      slots_[plane.first_pad(row) + pad] = TimeBinImage::slot(links_before[region] + link, channel);
    }
    return;
  }
  for (int row = 0; row < plane.rows(); ++row) {
    for (int pad = 0; pad < plane.pads(row); ++pad) slots_[plane.first_pad(row) + pad] = TimeBinImage::slot(row, pad);
  }
}

std::vector<std::uint8_t> Encoder::encode(const DigitView& digits, std::span<const Trigger> triggers) {
  const TriggerWords words = trigger_words(triggers, encoding_);
  const bool in_order = check_digits(digits);
  const Digits sorted = in_order ? Digits{} : CellOrder(digits).sorted_digits();
  const DigitView ordered = in_order ? digits : sorted.view();

  std::vector<std::uint8_t> pages;
  auto next_orbits = next_orbits_;
  std::size_t saturated = 0;
  std::size_t first = 0;
  do {
    const int sector = ordered.size() == 0 ? 0 : ordered.sector[first];
    const std::size_t end = std::ranges::upper_bound(ordered.sector, sector) - ordered.sector.begin();
    SectorEncoder encoder(encoding_, slots_, sector, next_orbits[sector]);
    encoder.encode(ordered, first, end, words);
    encoder.append_to(pages);
    next_orbits[sector] = encoder.next_orbit();
    saturated += encoder.saturated_digits();
    first = end;
  } while (first < ordered.size());
  next_orbits_ = next_orbits;
  saturated_digits_ += saturated;
  return pages;
}

}  // namespace driftline::tpc::raw
