#include "jobs/lst/stored_candidates.hpp"

#include <format>
#include <numeric>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "io/table/frame_columns.hpp"
#include "io/table/load.hpp"
#include "jobs/lst/own_file.hpp"

namespace driftline::jobs {
namespace {

std::map<std::int32_t, EventCandidates> candidates_in(io::Columns columns, const std::string& events_file) {
  const std::vector<bool> is_own = rows_of_file(columns, events_file);
  const auto event = columns.get<std::int32_t>("event");
  const std::vector<std::string> type = columns.get_text("type");
  const auto seed = columns.get<std::int32_t>("seed");
  const tpc::LabelLists& hits = columns.get_lists("hits");
  const auto pt = columns.get<double>("pt");
  const auto eta = columns.get<double>("eta");
  const auto phi = columns.get<double>("phi");
  std::map<std::int32_t, EventCandidates> by_event;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!is_own[i]) continue;
    EventCandidates& own = by_event[event[i]];
    own.rows.push_back(static_cast<std::int64_t>(i));
    truth::ScoredCandidate& candidate =
        own.candidates.emplace_back(type[i], seed[i], std::vector<std::int32_t>{}, pt[i], eta[i], phi[i]);
    for (const std::int64_t hit : hits[i])
      candidate.hits.push_back(std::in_range<std::int32_t>(hit) ? static_cast<std::int32_t>(hit) : -1);
  }
  return by_event;
}

/// Finds each event's entry by the momenta of its hard scatter. Of several alike, the earliest goes first.
class UnclaimedEntries {
 public:
  explicit UnclaimedEntries(const std::optional<io::Ntuple>& ntuple) {
    if (!ntuple) return;
    for (const io::Ntuple::Entry& entry : ntuple->entries) entries_.emplace(key_of(entry.hard_scatter_pt), &entry);
  }

  EventCandidates claim(const truth::LstTruth& truth) {
    std::vector<float> pt;
    for (const std::int32_t particle : io::hard_scatter_of(truth)) pt.push_back(truth.particles[particle].pt);
    const auto [found, end] = entries_.equal_range(key_of(pt));
    if (found == end)
      throw InputError("no entry has its particles in sim_pt; give the events that LST read, and choose with --events");
    const io::Ntuple::Entry& entry = *entries_.extract(found).mapped();
    EventCandidates own{entry.candidates, std::vector<std::int64_t>(entry.candidates.size())};
    std::iota(own.rows.begin(), own.rows.end(), entry.first_row);
    for (const truth::ScoredCandidate& candidate : own.candidates) {
      for (const std::int32_t particle : candidate.particles.value_or(std::vector<std::int32_t>{})) {
        if (particle < 0 || particle >= std::ssize(truth.particles))
          throw InputError(std::format("a candidate matches particle {} of {}", particle, truth.particles.size()));
      }
    }
    return own;
  }

 private:
  /// The bytes, which unlike a NaN can be ordered.
  static std::vector<std::byte> key_of(std::span<const float> pt) {
    const auto bytes = std::as_bytes(pt);
    return {bytes.begin(), bytes.end()};
  }

  std::multimap<std::vector<std::byte>, const io::Ntuple::Entry*> entries_;
};

}  // namespace

StoredCandidates::StoredCandidates(const io::EventInput& events, const io::TableSource& candidates)
    : events_(events), ntuple_(io::read_ntuple(candidates)) {
  const auto* path = std::get_if<std::filesystem::path>(&candidates);
  name_ = path != nullptr ? path->string() : "the candidates";
  if (ntuple_) return;
  constexpr auto text = io::WantedColumn::Type::text;
  by_event_ =
      io::load(candidates,
               {{"event"},
                {"type", true, text},
                {"seed"},
                {"hits", true, text},
                {"pt"},
                {"eta"},
                {"phi"},
                io::frame_columns[0],
                io::frame_columns[1]},
               "candidate", [&](io::Columns columns) { return candidates_in(std::move(columns), events.name()); });
}

void StoredCandidates::for_each_event(const Listener& listener, const Take& take) const {
  // Of so many seeds some become candidates, if the event is tracked at all.
  constexpr std::size_t telling_seeds = 8;
  io::EventReader reader(events_, true);
  for (const auto& [number, own] : by_event_) {
    if (number >= 0 && std::cmp_less(number, reader.size())) continue;
    throw InputError(
        std::format("a candidate names event {}, but there are {} events, numbered from 0", number, reader.size()));
  }
  UnclaimedEntries entries(ntuple_);
  const EventCandidates none;
  std::size_t untracked = 0;
  for (;;) {
    const std::size_t number = reader.next_number().value_or(0);
    const std::optional<truth::LabelledEvent> event = reader.next();
    if (!event) break;
    const auto own = by_event_.find(static_cast<std::int32_t>(number));
    if (!ntuple_ && own == by_event_.end() && event->event.seeds.size() >= telling_seeds) ++untracked;
    naming(std::format("{}: event {}", name_, number), [&] {
      if (ntuple_) {
        take(number, *event, entries.claim(event->truth));
      } else {
        take(number, *event, own == by_event_.end() ? none : own->second);
      }
    });
    if (listener.progress) listener.progress(static_cast<double>(number + 1) / static_cast<double>(reader.size()));
  }
  if (untracked == 0) return;
  listener.warn(
      {std::format("there is no candidate in {} with seeds; if only some were tracked, choose the same --events",
                   counted(untracked, "event"))});
}

}  // namespace driftline::jobs
