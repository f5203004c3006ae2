#include "checks.hpp"
#include "driftline/lst/candidate.hpp"
#include "driftline/lst/event.hpp"
#include "driftline/lst/geometry.hpp"
#include "driftline/lst/networks.hpp"
#include "driftline/lst/objects.hpp"
#include "driftline/lst/settings.hpp"
#include "driftline/lst/track_finder.hpp"

namespace released {
namespace {

using Type = lst::CandidateType;
using Kind = lst::ChainKind;
static_assert(count_from(4, Type::quintuplet, Type::seeded_triplet));
static_assert(count_from(7, Type::seeded_quintuplet, Type::seed, Type::quadruplet));
static_assert(count_from(0, Kind::seeded_quintuplet, Kind::seeded_triplet, Kind::quintuplet, Kind::triplet,
                         Kind::seed));
static_assert(count_from(0, lst::Cleaning::standard, lst::Cleaning::cms_2025));
static_assert(lst::candidate_types[0] == Type::seeded_quintuplet && lst::candidate_types[1] == Type::seeded_triplet &&
              lst::candidate_types[2] == Type::quintuplet && lst::candidate_types[3] == Type::quadruplet &&
              lst::candidate_types[4] == Type::seed);
static_assert(count_from(0, lst::chain_kinds[0], lst::chain_kinds[1], lst::chain_kinds[2], lst::chain_kinds[3],
                         lst::chain_kinds[4]));
static_assert(lst::name_of(Type::quadruplet) == "T4" && lst::name_of(Kind::triplet) == "T3");
static_assert(lst::max_hits >= 5'000'000 && lst::max_hits_per_sensor >= 20'000 && lst::max_seeds >= 10'000'000);
static_assert(lst::max_modules >= 200'000 && lst::max_layer >= 63 && lst::max_chain_length >= 5);
static_assert(lst::classifier_inputs == 22 && lst::embedding_inputs == 10 && lst::embedding_size == 6);
static_assert(lst::eta_bins == 10 && lst::eta_bin_width == 0.25F);
static_assert(lst::Networks::files.size() >= 6 && lst::Networks::files[0].name == "t3_classifier.onnx" &&
              lst::Networks::files[0].network == &lst::Networks::triplet);
static_assert(std::same_as<lst::Crossing, lst::MiniDoublet>);
static_assert(comparable<lst::ModuleHits, lst::Candidate, lst::SeedHit, lst::Pruned>);
static_assert(copyable<lst::Geometry, lst::TrackFinder, lst::Result, lst::Event, lst::Networks>);

[[gnu::used]] void use(const std::vector<lst::Module>& modules, lst::Settings& settings, const Execution& execution) {
  const lst::Geometry geometry(modules);
  gives<lst::Geometry>(lst::Geometry::builtin());
  gives<std::span<const lst::Module>>(geometry.modules());
  gives<std::vector<Setting>>(lst::describe(settings));
  lst::check(settings);
  const lst::Networks networks = lst::Networks::shipped();
  gives<int>(lst::TrackFinder(geometry).threads());
  gives<int>(lst::TrackFinder(geometry, settings, networks, execution).threads());
}

[[gnu::used]] void use(const lst::TrackFinder& finder, const lst::Event& event, std::span<const lst::EventView> events,
                       const lst::Request& request, const lst::Result& result, lst::Summary& summary) {
  gives<lst::EventView>(event.view());
  gives<lst::Result>(finder.find(event.view()));
  gives<lst::Result>(finder.find(event.view(), request));
  gives<std::vector<lst::Result>>(finder.find_each(events));
  gives<std::vector<lst::Result>>(finder.find_each(events, request, events.size()));
  gives<std::vector<std::array<std::uint32_t, 2>>>(finder.connections());
  gives<lst::Geometry>(finder.geometry());
  gives<lst::Settings>(finder.settings());
  gives<int>(finder.threads());
  gives<std::string>((summary += result.summary).text());
  gives<std::vector<lst::Chain>>(result.objects.of_kind(Kind::seed));
  gives<std::vector<std::int32_t>>(lst::hits_in(result.candidates[0].modules));
  gives<std::vector<std::int32_t>>(lst::hits_in(result.objects.mini_doublets));
}

}  // namespace
}  // namespace released
