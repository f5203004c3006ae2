#include "silicon/plan.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "silicon/detector/links.hpp"
#include "tracking/detector/surroundings.hpp"

namespace driftline::silicon {
namespace {

/// Which of a track's layers a seed may begin in, as bits from the innermost.
enum Starts : std::uint32_t {
  first = 1,
  second = 2,
  third = 4,
  first_four = 15,
  any = UINT32_MAX
};  // NOLINT(performance-enum-size)

/// A pass in terms of particles. The detector turns it into links and windows.
struct Aim {
  float min_pt;      ///< In GeV. The settings may raise this,
  float max_impact;  ///< and lower this, in mm.
  bool is_prompt;
  std::uint32_t starts;
  bool skips_layers;
  int seeds_per_hit;
  float min_seed_score;
  float firm_score;
};

constexpr float any_pt = 0;
constexpr float furthest = 1e4;

// Each takes the hits of its tracks away, which is what makes the wider windows of the next affordable.
constexpr std::array quick{
    Aim{1.0F, 0.5F, true, second, false, 1, -3, 3},  Aim{0.35F, 0.5F, true, second, false, 1, -3, 3},
    Aim{any_pt, 0.8F, true, first, false, 1, -2, 3}, Aim{any_pt, 1, true, second | third, false, 1, -2, 1},
    Aim{0.3F, 50, false, any, false, 1, -2, 1},
};
constexpr std::array thorough{
    Aim{1.0F, 0.5F, true, first, false, 1, -3, 3},      Aim{0.35F, 0.5F, true, first, false, 1, -3, 3},
    Aim{any_pt, 0.8F, true, first, false, 2, -3, 3},    Aim{any_pt, 1.5F, true, first_four, true, 2, -4, 1},
    Aim{any_pt, 9, false, first_four, false, 2, -4, 1}, Aim{any_pt, furthest, false, any, false, 2, -4, 0},
};

/// Those that the settings leave something to do.
std::vector<Aim> aims_of(const Settings& settings) {
  constexpr float pt_slack = 0.93F;     // Margin: scattering makes a track at the threshold look softer.
  constexpr float least_displaced = 2;  // In mm. The prompt passes reach about this far.
  std::vector<Aim> aims;
  for (Aim aim : settings.effort > 1 ? std::span<const Aim>(thorough) : quick) {
    aim.min_pt = std::max(aim.min_pt, pt_slack * settings.min_pt);
    if (!aim.is_prompt) aim.max_impact = std::min(aim.max_impact, settings.max_impact);
    if (!aim.is_prompt && aim.max_impact <= least_displaced) continue;
    const auto looks = [](const Aim& own) { return std::tuple(own.min_pt, own.is_prompt, own.starts); };
    if (!aims.empty() && looks(aims.back()) == looks(aim)) aims.pop_back();
    aims.push_back(aim);
  }
  return aims;
}

}  // namespace

Plan::Plan(const Settings& settings, std::span<const Sheet<float>> sheets) {
  constexpr float beam_sigmas = 4;
  constexpr float impact_share = 0.1F;   // Tuned: a prompt pass's spread of impact parameters, over their limit.
  constexpr float displaced_length = 2;  // Tuned: how much further along z displaced tracks may point.
  const auto curvature_at = [&](float pt) { return tracking::gev_per_tesla_cm * std::abs(settings.field) / pt; };
  const float length = cm_per_mm * settings.luminous_length;
  const float beam_width = cm_per_mm * settings.beam_width;
  const LinkSurvey near(sheets, length, curvature_at(settings.min_pt));
  const LinkSurvey far(sheets, displaced_length * length, curvature_at(settings.min_pt));
  for (const Aim& aim : aims_of(settings)) {
    const auto& links = links_.emplace_back((aim.starts == any ? far : near).links(aim.starts, aim.skips_layers));
    auto& starts = starts_.emplace_back(sheets.size() + 1);
    for (const Link& link : links) ++starts[link.middle.value + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const float impact = cm_per_mm * aim.max_impact;
    passes_.push_back({.max_curvature = curvature_at(aim.min_pt),
                       .max_impact = std::max(impact, beam_sigmas * beam_width),
                       .max_z0 = length,
                       .impact_variance = aim.is_prompt ? squared(beam_width) + squared(impact_share * impact) : 0,
                       .seeds_per_hit = aim.seeds_per_hit,
                       .min_seed_score = aim.min_seed_score,
                       .firm_score = aim.firm_score,
                       .links = {column_of<Place>(links), {column_of<LayerId>(starts).read_only()}}});
  }
}

}  // namespace driftline::silicon
