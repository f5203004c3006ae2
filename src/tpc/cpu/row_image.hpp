#pragma once

#include <span>
#include <vector>

#include "tpc/cpu/layout.hpp"
#include "tpc/rules/sharing.hpp"

namespace driftline::tpc::cpu {

/// The charge and claim maps of one row of a tile. They are small enough to stay in cache through all the stages.
class RowImage {
 public:
  void draw(std::span<const Word> digits, int lines, int pads);
  void mark_candidates(std::span<const Word> candidates);
  /// Each peak claims the cells that it touches, and those of its outer ring that lie behind a lit one.
  void add_claims(std::span<const Word> peaks);
  /// Takes out what was drawn and claimed, which is quicker than clearing the maps if they are sparse.
  void erase(std::span<const Word> digits, std::span<const Word> peaks);

  [[nodiscard]] ImageView view() const { return {cells_.data() + margin_, claims_.data() + margin_, stride_}; }
  [[nodiscard]] int line_of(Word word) const { return static_cast<int>(index_of(word)) / stride_; }
  [[nodiscard]] int pad_of(Word word) const { return static_cast<int>(index_of(word)) % stride_ - line_gap; }
  [[nodiscard]] bool is_candidate(Word word) const { return (cells_[margin_ + index_of(word)] & candidate_mark) != 0; }
  [[nodiscard]] SharedCell<int> shared_cell(Word centre, int dp, int dt) const;
  /// The part of a sorted list that lies in these lines.
  [[nodiscard]] std::span<Word> in_lines(std::span<Word> list, int first_line, int end_line) const;

 private:
  std::vector<ImageCell> cells_;
  std::vector<Claims> claims_;
  std::size_t margin_ = 0;
  std::size_t size_ = 0;
  int stride_ = 0;
  bool is_blank_ = true;
};

}  // namespace driftline::tpc::cpu
