#include <format>
#include <set>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/lst/conditions.hpp"
#include "driftline/jobs/silicon/job.hpp"
#include "io/silicon/found_tracks.hpp"

namespace driftline::jobs {

std::vector<truth::SiliconScore::Figure> score_tracks(const io::SiliconInput& events, const io::TableSource& tracks,
                                                      truth::SiliconCuts cuts,
                                                      const std::optional<io::TableSource>& field_map,
                                                      const Listener& listener) {
  if (field_map) cuts.field = io::load_field_map(*field_map).at(0, 0).bz;
  truth::SiliconScore score(cuts);
  io::NamedEventTable found = io::open_found_tracks(tracks);
  io::SiliconReader reader(events, std::nullopt, true);
  std::set<std::size_t> scored;
  std::size_t untracked = 0;
  std::set<std::string> gaps;
  while (const auto pending = reader.next()) {
    const io::SiliconEvent event = pending->load();
    if (!scored.insert(event.number).second)
      throw InputError(std::format("{}: there is a second event {}", event.name, event.number));
    std::vector<truth::ScoredTrack> own;
    if (found.events().has(event.number) || !found.events().is_numbered()) {
      found.use(event.number, [&](io::Columns& columns) {
        if (!found.events().is_numbered() && scored.size() > 1 && columns.size() > 0)
          throw InputError("the hits are of several events, so it needs a column event_id too");
        own = io::found_tracks_in(columns, event);
      });
    } else {
      ++untracked;
    }
    score.add(event.hits.view(), event.truth, own);
    if (!event.hit_id.empty() && event.truth.weight.empty())
      gaps.emplace("the truth has no weights, and so there is no TrackML score");
    if (!event.hit_id.empty() && event.truth.particles.empty())
      gaps.emplace("there is no table of particles, and so there are no efficiencies or pulls");
    if (listener.progress) listener.progress(pending->share_read);
  }
  if (untracked == scored.size()) {
    throw InputError(
        std::format("{} is not among the hits' events, which start at {}, and nor is any other of its events",
                    found.name_of(found.events().numbers().front()), *scored.begin()));
  }
  if (untracked > 0) {
    gaps.insert(std::format("there is no track in {}; if only some were tracked, choose the same --events",
                            counted(untracked, "event")));
  }
  listener.warn(reader.warnings());
  listener.warn({gaps.begin(), gaps.end()});
  return score.figures();
}

}  // namespace driftline::jobs
