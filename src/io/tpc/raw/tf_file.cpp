// A raw time frame file of ALICE's data distribution: frames of blocks, each a stack of headers and then a payload.
#include <array>
#include <format>

#include "io/tpc/loaded_pages.hpp"
#include "io/tpc/raw/framing.hpp"
#include "tpc/raw/fields.hpp"

namespace driftline::io {
namespace {

// From O2's DataHeader.h. Every header has the first four, and the first of a stack the rest.
namespace tf {
constexpr std::size_t base_bytes = 32;
constexpr tpc::raw::Field<std::uint32_t> size{4};
constexpr tpc::raw::Field<std::uint32_t> flags{8};
constexpr tpc::raw::Field<std::uint32_t> version{12};
constexpr tpc::raw::Field<std::array<char, 16>> description{32};
constexpr tpc::raw::Field<std::array<char, 4>> origin{48};
constexpr tpc::raw::Field<std::uint64_t> payload_size{72};
constexpr tpc::raw::Field<std::uint32_t> first_orbit{80};  ///< Not in version 1, whose header ends here.
constexpr std::size_t known_bytes = 84;
}  // namespace tf

struct TfBlock {
  std::string origin;
  std::string description;
  std::optional<std::uint32_t> first_orbit;
  std::uint64_t begin;  ///< Of the payload.
  std::uint64_t end;
};

template <std::size_t Size>
std::string name_in(const std::array<char, Size>& letters) {
  return {letters.begin(), std::ranges::find(letters, '\0')};
}

TfBlock block_at(const RawFile& file, const std::uint64_t start, std::uint64_t end) {
  const auto fault = [&](std::string_view cause) {
    return InputError(std::format("block at byte {}: {}", start, cause));
  };
  std::array<std::uint8_t, tf::known_bytes> first{};
  std::uint64_t offset = start;
  for (bool has_next = true; has_next;) {
    std::array<std::uint8_t, tf::known_bytes> header{};
    if (end - offset < tf::base_bytes) throw fault("truncated in its headers");
    read_bytes_at(*file.bytes, offset, std::span(header).first(std::min(header.size(), end - offset)));
    if (!std::equal(header.begin(), header.begin() + 4, "O2O2")) throw fault("a header does not start with O2O2");
    const std::uint32_t size = tf::size.in(header.data());
    if (size < (offset == start ? tf::first_orbit.offset : tf::base_bytes))
      throw fault(std::format("a header claims only {} bytes", size));
    if (size > end - offset) throw fault("truncated in its headers");
    if (offset == start) first = header;
    has_next = tf::flags.in(header.data()) % 2 == 1;
    offset += size;
  }
  const std::uint64_t payload = tf::payload_size.in(first.data());
  if (payload > end - offset) throw fault(std::format("truncated after {} of its {} bytes", end - offset, payload));
  const std::uint32_t orbit = tf::first_orbit.in(first.data());
  const bool has_orbit =
      tf::version.in(first.data()) > 1 && tf::size.in(first.data()) >= tf::known_bytes && orbit != UINT32_MAX;
  return {name_in(tf::origin.in(first.data())), name_in(tf::description.in(first.data())),
          has_orbit ? std::optional(orbit) : std::nullopt, offset, offset + payload};
}

/// Where the blocks after the first begin and end.
std::pair<std::uint64_t, std::uint64_t> extent_of_frame(const RawFile& file, std::uint64_t start) {
  const TfBlock meta = block_at(file, start, file.size);
  std::array<std::uint8_t, 16> fields{};
  if (meta.description != "FILE_STF_META" || meta.end - meta.begin < fields.size())
    throw InputError(std::format("the block at byte {} is not FILE_STF_META, with which a frame starts", start));
  read_bytes_at(*file.bytes, meta.begin, fields);
  const auto [version, size] = tpc::raw::load<std::array<std::uint64_t, 2>>(fields.data());
  if (version != 1) throw InputError(std::format("its format has version {}, and only 1 can be read", version));
  if (size < meta.end - start) throw InputError(std::format("it claims only {} bytes", size));
  if (size > file.size - start)
    throw InputError(std::format("truncated after {} of its {} bytes", file.size - start, size));
  return {meta.end, start + size};
}

RawFrame frame_between(const RawFile& file, std::uint64_t offset, std::uint64_t end, PageScan& scan) {
  RawFrame frame;
  while (offset < end) {
    const TfBlock block = block_at(file, offset, end);
    offset = block.end;
    if (block.origin != "TPC" || block.description != "RAWDATA") {
      if (block.description != "FILE_STF_INDEX") ++scan.foreign_blocks;
      continue;
    }
    if (!frame.first_orbit) frame.first_orbit = block.first_orbit;
    scan.add(file, block.begin, block.end, frame.pages);
  }
  return frame;
}

}  // namespace

RawFrames frames_of_tf_file(const RawFile& file, const tpc::raw::Settings& settings, const Selection& entries) {
  PageScan scan(settings.skip_bad_pages);
  scan.in_payloads = true;
  RawFrames found;
  for (std::uint64_t start = 0, next = 0; start < file.size; start = next) {
    const std::size_t entry = found.frames.size();
    next = file.size;
    try {
      naming(std::format("frame {}", entry), [&] {
        const auto [first_block, end] = extent_of_frame(file, start);
        next = end;
        found.frames.emplace_back();
        if (entries.contains(entry)) found.frames.back() = frame_between(file, first_block, end, scan);
      });
    } catch (const InputError& error) {
      if (!settings.skip_bad_pages || found.frames.empty()) throw;
      found.warnings.push_back(std::format("skipped {} bytes at {}", next - start, error.what()));
    }
  }
  std::ranges::copy(scan.warnings(), std::back_inserter(found.warnings));
  if (settings.orbits_per_frame > 0)
    found.warnings.emplace_back("setting orbits_per_frame is idle: a .tf file states its frames");
  return found;
}

}  // namespace driftline::io
