#include "tpc/raw/page_writer.hpp"

#include <algorithm>

#include "tpc/raw/fields.hpp"

namespace driftline::tpc::raw {

PageWriter::PageWriter(const Encoding& encoding, int cru, int endpoint)
    : encoding_(encoding),
      page_{.orbit = encoding.first_orbit,
            .cru = static_cast<std::uint16_t>(cru),
            .endpoint = static_cast<std::uint8_t>(endpoint),
            .link_id = static_cast<std::uint8_t>(link_id_of(encoding.format)),
            .format = encoding.format} {
  clear_page();
}

int PageWriter::room() const { return page_bytes - place_ - (page_.format == Format::link_dense ? word_bytes : 0); }

int PageWriter::crossing_of(std::int32_t time) const {
  return static_cast<int>(std::int64_t{time} * crossings_per_time_bin - page_.orbit_start);
}

void PageWriter::begin_orbit(std::int64_t orbit) {
  page_.counter = 0;
  page_.orbit = static_cast<std::uint32_t>(encoding_.first_orbit + orbit);
  page_.orbit_start = orbit * crossings_per_orbit;
  page_.first_crossing = 0;
}

void PageWriter::end_orbit(const TriggerWord& triggers) {
  const bool has_blocks = page_.blocks > 0 || page_.counter > 0;
  if (!has_blocks && triggers == TriggerWord{}) return;
  if (page_.format == Format::link_dense) {
    if (room() < word_bytes) turn_page();
    page_.trigger_word = triggers;
  }
  turn_page();
}

void PageWriter::begin_block(std::int32_t time, int samples) {
  if (page_.blocks++ == 0) {
    page_.first_time = time;
    page_.first_crossing = static_cast<std::uint16_t>(crossing_of(time));
  }
  page_.time_bins = static_cast<std::uint16_t>(time - page_.first_time + 1);
  page_.samples += samples;
}

void PageWriter::append(Bytes bytes) {
  const auto copy = [&](Bytes part) {
    std::ranges::copy(part, buffer_.begin() + place_);
    place_ += static_cast<int>(part.size());
  };
  const std::size_t fitting = std::min<std::size_t>(bytes.size(), room());
  copy(bytes.first(fitting));
  if (fitting == bytes.size()) return;
  page_.spills = true;
  turn_page();
  copy(bytes.subspan(fitting));
  page_.payload_begin = static_cast<std::uint16_t>(place_);
}

void PageWriter::turn_page() {
  int used = (place_ + word_bytes - 1) / word_bytes * word_bytes;
  if (page_.trigger_word) {
    store(&buffer_[used], *page_.trigger_word);
    used += word_bytes;
  }
  const bool header_is_last = page_.format == Format::link_dense;
  write_page_header(&buffer_[header_is_last ? used : rdh_bytes]);
  emit(used + (header_is_last ? word_bytes : 0));
}

void PageWriter::write_empty_page() { emit(rdh_bytes); }

void PageWriter::clear_page() {
  buffer_ = {};
  place_ = rdh_bytes + (page_.format == Format::link_dense ? 0 : header_bytes(page_.format));
  page_.payload_begin = static_cast<std::uint16_t>(place_);
  page_.blocks = page_.samples = page_.time_bins = 0;
  page_.spills = false;
  page_.trigger_word.reset();
}

void PageWriter::write_page_header(std::uint8_t* fields) const {
  const int span = is_link_based(page_.format) ? std::max(page_.time_bins - 1, 0) : page_.time_bins;
  header::version.set(fields, static_cast<int>(page_.format));
  header::span.set(fields, span % (header::max_span + 1));
  header::cru.set(fields, page_.cru);
  header::first_crossing.set(fields, page_.first_crossing);
  header::samples.set(fields, page_.samples);
  if (!is_link_based(page_.format)) return;
  header::blocks.set(fields, page_.blocks);
  header::marker.set(fields, header::marker_value);
  if (page_.format != Format::link_dense) return;
  header::start.set(fields, page_.payload_begin);
  header::flags.set(fields, (page_.trigger_word ? header::trigger_flag : 0) |
                                (span > header::max_span ? header::long_span_flag : 0) |
                                (page_.spills ? header::spill_flag : 0));
}

void PageWriter::emit(int used) {
  const int stride = encoding_.compact ? used : page_bytes;
  std::uint8_t* fields = buffer_.data();
  rdh::version.set(fields, rdh::newest_version);
  rdh::size.set(fields, rdh_bytes);
  rdh::front_end.set(fields, page_.cru << rdh::cru_shift | page_.endpoint << rdh::endpoint_shift | page_.link_id);
  rdh::stride.set(fields, stride);
  rdh::used.set(fields, used);
  rdh::link_id.set(fields, page_.link_id);
  rdh::packet_counter.set(fields, packets_++);
  rdh::orbit.set(fields, page_.orbit);
  rdh::page_counter.set(fields, page_.counter++);
  rdh::detector.set(fields, rdh::zero_suppressed);
  written_.insert(written_.end(), fields, fields + stride);
  clear_page();
}

}  // namespace driftline::tpc::raw
