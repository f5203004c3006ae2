#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "driftline/lst/track_finder.hpp"
#include "driftline/truth/tracker/score.hpp"

namespace driftline::truth {

/// Where the finder loses particles and where its fakes are born, summed over events. docs/lst.md names the stages.
class LstExplanation {
 public:
  /// `result` must hold the objects.
  void add(const lst::Geometry& geometry, const LabelledEvent& event, const lst::Result& result);

  /// Shares of the central particles above 0.9 GeV, prompt and displaced, and of the candidates above 0.9 GeV.
  [[nodiscard]] std::vector<LstScore::Figure> figures() const;

 private:
  std::array<std::array<std::size_t, 8>, 2> fates_{};
  std::array<std::size_t, 8> births_{};
};

}  // namespace driftline::truth
