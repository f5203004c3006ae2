#include <map>

#include "lst/reference/steps.hpp"
#include "lst/rules/hit.hpp"
#include "lst/rules/seed_state.hpp"

namespace driftline::lst::reference {

void group_hits(Store& event) {
  std::vector<std::vector<HitId>> by_sensor(2 * event.frames.all().size());
  for (const HitId hit : event.x.rows) by_sensor[event.sensors.find(event.sensor_ids[hit])].push_back(hit);
  std::vector<float> across;
  std::vector<float> along;
  for (SensorId sensor{0}; const std::vector<HitId>& hits : by_sensor) {
    for (const HitId hit : hits) {
      const LocalPosition position = local_position_of(event.position_of(hit), event.frames[module_of(sensor)]);
      const Placement placement =
          placement_of(position, sensor, event.frames[module_of(sensor)], event.settings.alignment);
      event.counts().hits_off_sensor += placement != Placement::on_sensor ? 1 : 0;
      event.counts().hits_on_other_sensor += placement == Placement::on_other_sensor ? 1 : 0;
      event.counts().wide_clusters += is_too_wide(event, hit) ? 1 : 0;
      across.push_back(is_too_wide(event, hit) ? out_of_reach(sensor) : position.across);
      along.push_back(position.along);
    }
    ++sensor;
  }
  const auto grouped = event.keep_lists<SensorId, LocalHitId>(by_sensor);
  event.hits_in = grouped.ranges;
  event.input_hit = grouped.items;
  event.across = event.keep<LocalHitId>(std::move(across));
  event.along = event.keep<LocalHitId>(std::move(along));
}

void prepare_seeds(Store& event) {
  const auto& inputs = event.input_seeds;
  std::vector<InputSeedId> used;
  for (const InputSeedId id : inputs.rows) {
    const SeedUse use = use_of(inputs[id], event.settings);
    ++count_of(use, event.counts().seeds);
    if (use == SeedUse::used) used.push_back(id);
  }
  std::ranges::sort(used, [&](InputSeedId a, InputSeedId b) {
    const float first = first_key_of(values_in(inputs[a]));
    const float second = first_key_of(values_in(inputs[b]));
    return first != second ? first < second : seed_precedes(inputs, a, b);
  });

  const std::size_t count = used.size();
  event.input_seed = event.keep<SeedId>(std::move(used));
  event.seed_states = event.keep<SeedId>(std::vector<SeedState<float>>(count));
  event.seed_direction = event.keep<SeedId>(std::vector<Direction>(count));
  event.seed_hits = event.keep<SeedId>(std::vector<SeedHits>(count));
  event.chains(ChainKind::seed) = {event.keep<ChainId>(std::vector<ChainParts>(count)),
                                   event.keep<ChainId>(std::vector<Fit<float>>(count)),
                                   event.keep<ChainId>(std::vector<Grade>(count))};
  for (const SeedId id : event.input_seed.rows) {
    const Seed seed = inputs[event.input_seed[id]];
    describe_seeds<OneLane>(event, &id, 1);
    event.seeds().grades[as_chain(id)] = {score_of(values_in(seed), event), seed.hit_count == 4};
  }
  if (event.settings.clean_seeds) flag_duplicates(event, ChainKind::seed);

  std::map<std::uint32_t, SeedHitId> numbers;
  const auto number_of = [&](std::uint32_t name) {
    return numbers.emplace(name, SeedHitId::at(numbers.size())).first->second;
  };
  for (const SeedId id : event.input_seed.rows) {
    if (!event.seeds().grades[as_chain(id)].duplicate)
      event.seed_hits[id] = numbered(event, names_of(inputs[event.input_seed[id]]), number_of);
  }
}

}  // namespace driftline::lst::reference
