#include "lst/gpu/duplicates.hpp"
#include "lst/gpu/grid.hpp"
#include "lst/rules/chains.hpp"
#include "lst/rules/seed.hpp"

namespace driftline::lst::on_gpu {
namespace {

/// A hit's number is its place in a hash table. That differs from run to run, but numbers are only tested for equality.
DRIFTLINE_RULE SeedHits number_hits(const Seed& seed, Span<std::uint64_t> table) {
  SeedHits own;
  for (int index = 0; index < seed.hit_count; ++index) {
    if (seed.hits[index].index < 0) continue;
    const std::uint64_t entry = std::uint64_t{name_of(seed.hits[index])} + 1;
    auto place = static_cast<int>((entry * 0x9e3779b97f4a7c15 >> 32) * table.size() >> 32);
    for (std::uint64_t held = 0; (held = gpu::replace_if_zero(table[place], entry)) != 0 && held != entry;)
      place = place + 1 == table.size() ? 0 : place + 1;
    bool is_new = true;
    for (const std::int32_t number : own.numbers) is_new = is_new && number != place;
    if (is_new) own.numbers[own.count++] = place;
  }
  return own;
}

List<std::int32_t> choose_seeds(Work& work, Span<const Seed> seeds) {
  gpu::Pass& pass = work.pass;
  const Span<gpu::Status> status = pass.status;
  const float min_pt = work.scene.settings.min_pt;
  const auto used =
      gpu::collect<std::int32_t>(pass, {seeds.size()}, [=] DRIFTLINE_HOST_DEVICE(int index, Sink<std::int32_t>& sink) {
        const Seed& seed = seeds[index];
        if (!is_of_a_used_iteration(seed)) return;
        bool sound = has_sound_hit_count(seed);
        for (const float number : numbers_of(seed)) sound = sound && is_sound(number);
        if (!sound) status[0].stop(gpu::Outcome::refused);
        if (sound && is_used(seed, min_pt)) sink.add(index);
      });
  const gpu::Keyed sorted = gpu::sort_indices(pass, used.count, 64, [=] DRIFTLINE_HOST_DEVICE(int place) {
    const Seed& seed = seeds[used[place]];
    return std::uint64_t{first_key_of(seed)} << 32 | rising_bits(numbers_of(seed)[0]);
  });
  const auto chosen = pass.list<std::int32_t>(used.count);
  pass.for_each(used.count, [=] DRIFTLINE_HOST_DEVICE(int place) {
    const std::int32_t own = used[sorted.values[place]];
    int other = place;
    while (other > 0 && sorted.keys[other - 1] == sorted.keys[place]) --other;
    int rank = other;
    for (; other < used.count.get() && sorted.keys[other] == sorted.keys[place]; ++other)
      rank += other != place && seed_precedes(seeds.view(), used[sorted.values[other]], own) ? 1 : 0;
    chosen[rank] = own;
  });
  return chosen;
}

}  // namespace

void prepare_seeds(Work& work, const EventView& event) {
  gpu::Pass& pass = work.pass;
  const Span<const Seed> seeds = pass.queue.upload(event.seeds);
  const List<std::int32_t> inputs = work.input_seeds = choose_seeds(work, seeds);
  const auto states = pass.list<SeedState<float>>(inputs.count);
  const auto chains = pass.list<Chain>(inputs.count);
  const auto hits = pass.list<SeedHits>(inputs.count);
  const auto table = pass.queue.zeros<std::uint64_t>(std::size_t{6} * inputs.count.bound);
  const Settings settings = work.scene.settings;
  const Cuts cuts = work.scene.cuts;
  pass.for_each(inputs.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    const Seed& seed = seeds[inputs[index]];
    states[index] = state_of(seed, settings, cuts);
    chains[index] = chain_of(seed, states[index], index);
    hits[index] = number_hits(seed, table);
  });
  work.scene.seed_states = states.items.view();
  work.scene.seed_hits = hits.items.view();
  work.seed_hit_count = table.size();
  work.set(ChainKind::seed, chains);
  if (settings.clean_seeds) flag_duplicates(work, ChainKind::seed, settings.duplicate_seed_hits);

  const Span<Tally> tally = work.tally;
  work.seed_directions = make_grid(pass, chains.count, [=] DRIFTLINE_HOST_DEVICE(int index, const GridSink& grid) {
    const Chain& seed = chains[index];
    if (seed.duplicate) return;
    grid.add(direction_of(seed.fit), index);
    const auto impact = std::bit_cast<std::uint32_t>(magnitude(seed.fit.d0));
    if (impact > gpu::peek(tally[0].largest_seed_impact)) gpu::atomic_max(tally[0].largest_seed_impact, impact);
  });
}

}  // namespace driftline::lst::on_gpu
