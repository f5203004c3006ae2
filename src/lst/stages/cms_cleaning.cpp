#include "lst/cms_rules.hpp"
#include "lst/record.hpp"
#include "lst/rules/features.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {
namespace {

/// Only objects that survived their own duplicate removal are ever compared, so only they are embedded.
template <class Object>
void embed(const EventWork& job, const nn::Network& network, std::span<const Chain> chains,
           std::vector<Object>& objects) {
  const std::vector<std::int32_t> survivors = best_first(chains);
  nn::Batch inputs;
  nn::Batch outputs;
  inputs.reshape(embedding_inputs, survivors.size());
  for (std::size_t sample = 0; sample < survivors.size(); ++sample) {
    const auto features = embedding_features(chains[survivors[sample]].fit);
    for (std::size_t index = 0; index < features.size(); ++index) inputs.feature(index)[sample] = features[index];
  }
  job.setup.evaluate(network, inputs, outputs);
  for (std::size_t sample = 0; sample < survivors.size(); ++sample) {
    for (std::size_t axis = 0; axis < embedding_size; ++axis)
      objects[survivors[sample]].embedding[axis] = outputs.feature(axis)[sample];
  }
}

}  // namespace

std::vector<Candidate> clean_as_cms_2025(const EventWork& job) {
  const Workspace& work = job.work;
  const EventColumns scene = job.scene();
  const Models& models = job.setup.models;
  CmsObjects objects{.seed_hit_count = work.seed_hit_count};
  for (const Chain& chain : work.objects.seeds) {
    objects.seeds.push_back(
        {seed_direction(scene, chain), seed_hits_of(scene, chain.seed), chain.score, chain.tight, chain.duplicate});
  }
  for (const Chain& chain : work.objects.quintuplets) {
    objects.quintuplets.push_back(
        {outer_direction(scene, chain), outer_hits_of(scene, chain), chain.score, chain.tight, chain.duplicate});
  }
  for (const Chain& chain : work.objects.seeded_quintuplets)
    objects.seeded_quintuplets.push_back({chain.seed, chain.constituents[1], chain.duplicate});
  for (const Chain& chain : work.objects.seeded_triplets)
    objects.seeded_triplets.push_back({chain.seed, outer_direction(scene, chain), chain.duplicate});
  embed(job, models.seed_embedding, work.objects.seeds, objects.seeds);
  embed(job, models.quintuplet_embedding, work.objects.quintuplets, objects.quintuplets);
  const Selection selection =
      apply_cms_rules(objects, job.setup.settings, models.seed_distances, job.setup.form.exhaustive);
  constexpr std::array kinds{ChainKind::seeded_quintuplet, ChainKind::seeded_triplet, ChainKind::quintuplet,
                             ChainKind::seed};
  std::vector<Candidate> candidates;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const std::int32_t index : selection[kind]) candidates.push_back(candidate_of(job, kinds[kind], index));
  }
  return candidates;
}

}  // namespace driftline::lst
