#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "driftline/setting.hpp"
#include "driftline/silicon/event.hpp"
#include "driftline/truth/silicon/particles.hpp"
#include "driftline/truth/tracker/score.hpp"

namespace driftline::truth {

/// describe() says what each one means.
struct SiliconCuts {
  int min_hits = 4;
  float max_eta = 100;
  float field = 2;
  float beam_x = 0;
  float beam_y = 0;
};

std::vector<Setting> describe(SiliconCuts& cuts);

inline constexpr std::array<const char*, 5> perigee_names{"d0", "z0", "phi", "theta", "qop"};

/// In the order of perigee_names.
struct FittedPerigee {
  std::array<double, 5> value;
  std::array<double, 5> error;
};

/// Any tracker's.
struct ScoredTrack {
  std::vector<std::uint32_t> hits;  ///< Distinct places in the event's columns.
  std::optional<FittedPerigee> fit;
};

/// TrackML's score (arXiv:1904.06778), and rates above 1 and 0.3 GeV, over any number of events.
/// A track matches a particle if more than half of the hits of each are the other's too.
class SiliconScore {
 public:
  using Figure = LstScore::Figure;

  explicit SiliconScore(const SiliconCuts& cuts = {});

  /// Needs only the hits' positions. In the score, a hit that several tracks share counts for the first of them.
  /// Throws InputError if the truth or a track does not fit the hits.
  void add(const silicon::EventView& hits, const SiliconTruth& truth, std::span<const ScoredTrack> tracks);

  /// Always the same names in the same order. What the truth cannot tell has a count of 0.
  [[nodiscard]] std::vector<Figure> figures() const;

 private:
  struct Rates {
    double min_pt;
    std::size_t wanted = 0;
    std::size_t found = 0;
    std::size_t perfect = 0;
    std::size_t with_a_track = 0;
    std::size_t duplicates = 0;
    std::size_t tracks = 0;
    std::size_t fakes = 0;
  };

  struct Claims;

  void count_track(double pt, bool is_fake);
  void count_particle(const SiliconParticle& particle, const Claims& claim);

  SiliconCuts cuts_;
  std::size_t events_ = 0;
  std::size_t weighted_events_ = 0;
  std::size_t tracks_ = 0;
  double scores_ = 0;
  std::array<Rates, 2> rates_{{{1}, {0.3}}};
  std::array<std::vector<double>, perigee_names.size()> pulls_;
};

}  // namespace driftline::truth
