#include "tpc/cpu/row_image.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace driftline::tpc::cpu {
namespace {

static_assert(std::endian::native == std::endian::little, "lines of claims are added as integers");
using ClaimLine = std::uint64_t;

/// A peak's claims on one line, by the three lit bits of the line between (for the peak's own, of that line).
constexpr std::array<ClaimLine, 8> claim_lines(int dt) {
  std::array<ClaimLine, 8> lines{};
  for (unsigned lit = 0; lit < 8; ++lit) {
    for (int dp = -2; dp <= 2; ++dp) {
      const ClaimLine claim = is_outer(dp, dt) ? (lit >> (sign(dp) + 1)) & 1 : 1 << near_claim_shift;
      lines[lit] |= claim << (8 * (dp + 2));
    }
  }
  return lines;
}

template <int Dt>
void claim_line(std::span<const Word> peaks, Claims* claims, std::ptrdiff_t stride) {
  static constexpr std::array<ClaimLine, 8> lines = claim_lines(Dt);
  Claims* corner = claims + Dt * stride - 2;
#pragma GCC unroll 4
  for (const Word peak : peaks) {
    ClaimLine line = 0;
    std::memcpy(&line, corner + index_of(peak), sizeof line);
    line += lines[(peak >> (3 * (sign(Dt) + 1))) & 7];
    std::memcpy(corner + index_of(peak), &line, sizeof line);
  }
}

void write_cells(std::span<const Word> digits, ImageCell* cells, Word marks) {
#pragma GCC unroll 4
  for (const Word digit : digits) cells[index_of(digit)] = static_cast<ImageCell>((digit << mark_bits) + marks);
}

}  // namespace

void RowImage::draw(std::span<const Word> digits, int lines, int pads) {
  if (!is_blank_) {  // An exception interrupted the last row.
    cells_.clear();
    claims_.clear();
  }
  is_blank_ = false;
  stride_ = pads + line_gap;
  size_ = static_cast<std::size_t>(lines) * stride_;
  margin_ = std::size_t{3} * stride_ + list_slack;
  claims_.resize(std::max(claims_.size(), size_ + 2 * margin_));
  cells_.resize(claims_.size());
  write_cells(digits, cells_.data() + margin_, digit_mark);
}

void RowImage::mark_candidates(std::span<const Word> candidates) {
  write_cells(candidates, cells_.data() + margin_, digit_mark | candidate_mark);
}

void RowImage::add_claims(std::span<const Word> peaks) {
  // Line by line rather than peak by peak: a load that overlaps a recent store only in part would stall.
  Claims* claims = claims_.data() + margin_;
  claim_line<-2>(peaks, claims, stride_);
  claim_line<-1>(peaks, claims, stride_);
  claim_line<0>(peaks, claims, stride_);
  claim_line<1>(peaks, claims, stride_);
  claim_line<2>(peaks, claims, stride_);
}

void RowImage::erase(std::span<const Word> digits, std::span<const Word> peaks) {
  constexpr std::size_t bytes_cleared_per_store = 32;
  ImageCell* cells = cells_.data() + margin_;
  if (digits.size() * bytes_cleared_per_store > size_ * sizeof(ImageCell)) {
    std::fill_n(cells, size_, 0);
  } else {
    for (const Word digit : digits) cells[index_of(digit)] = 0;
  }
  if (5 * peaks.size() * bytes_cleared_per_store > size_) {
    std::fill_n(claims_.data(), size_ + 2 * margin_, 0);
  } else {
    const std::ptrdiff_t stride = stride_;
    Claims* corner = claims_.data() + margin_ - 2;
    for (const Word peak : peaks) {
      for (int dt = -2; dt <= 2; ++dt) std::memset(corner + index_of(peak) + dt * stride, 0, sizeof(ClaimLine));
    }
  }
  is_blank_ = true;
}

SharedCell<int> RowImage::shared_cell(Word centre, int dp, int dt) const {
  const std::size_t index = margin_ + index_of(centre) + (dt * stride_ + dp);
  const int near_peaks = claims_[index] >> near_claim_shift;
  return share(cells_[index] >> mark_bits, cells_[index] != 0, near_peaks,
               sharers_of(near_peaks, claims_[index] & far_claim_mask));
}

std::span<Word> RowImage::in_lines(std::span<Word> list, int first_line, int end_line) const {
  const auto start_of = [&](int line) {
    return std::ranges::lower_bound(list, static_cast<Word>(line * stride_) << payload_bits);
  };
  return {start_of(first_line), start_of(end_line)};
}

}  // namespace driftline::tpc::cpu
