#include "driftline/silicon/summary.hpp"

#include <format>

#include "core/text.hpp"

namespace driftline::silicon {

Summary& Summary::operator+=(const Summary& other) {
  events += other.events;
  hits += other.hits;
  tracks += other.tracks;
  hits_on_tracks += other.hits_on_tracks;
  narrowed_windows += other.narrowed_windows;
  failed_fits += other.failed_fits;
  hits_off_sensor += other.hits_off_sensor;
  barren_events += other.barren_events;
  stiff_tracks += other.stiff_tracks;
  poor_stiff_tracks += other.poor_stiff_tracks;
  if (setup_warnings.empty()) setup_warnings = other.setup_warnings;
  return *this;
}

std::string Summary::text() const {
  std::string text = std::format("{}, {}: {} with {}", counted(events, "event"), counted(hits, "hit"),
                                 counted(tracks, "track"), counted(hits_on_tracks, "hit"));
  if (narrowed_windows > 0) text += std::format("; {} narrowed", counted(narrowed_windows, "crowded search window"));
  if (failed_fits > 0) text += std::format("; {} failed", counted(failed_fits, "fit"));
  return text;
}

std::vector<std::string> Summary::warnings() const {
  constexpr std::size_t enough_tracks = 50;
  std::vector<std::string> all = setup_warnings;
  if (hits_off_sensor * 100 > hits) {
    all.push_back(
        std::format("{} of {} lie over 1 mm off their modules; is the geometry these hits' own, and are both in mm?",
                    hits_off_sensor, counted(hits, "hit")));
  }
  if (barren_events > 0) {
    all.push_back(
        std::format("in {} under a tenth of the hits are on tracks; check the field, the hits' errors, and the "
                    "settings beam_x, beam_y and luminous_length",
                    counted(barren_events, "event")));
  }
  if (stiff_tracks >= enough_tracks && poor_stiff_tracks * 3 > stiff_tracks) {
    all.push_back(
        std::format("{} of {} above 1 GeV have a chi-square of over 3 per degree of freedom; the material or the "
                    "hits' errors are understated, or the field is wrong",
                    poor_stiff_tracks, counted(stiff_tracks, "track")));
  }
  if (narrowed_windows > hits) {
    all.push_back(
        std::format("{} had to be narrowed, so soft and displaced tracks are being lost; a higher min_pt or a "
                    "lower max_impact saves that work",
                    counted(narrowed_windows, "crowded search window")));
  }
  return all;
}

}  // namespace driftline::silicon
