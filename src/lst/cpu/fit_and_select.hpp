#pragma once

#include <vector>

#include "lst/job.hpp"
#include "lst/rules/features.hpp"
#include "lst/rules/fit_values.hpp"

namespace driftline::lst {

/// Scores fitted chains or tracks.
class BatchScorer {
 public:
  BatchScorer(const EventWork& job, const Classifier& classifier) : job_(job), classifier_(classifier) {}

  template <class Object>
  void score(std::span<Object* const> objects) {
    if (!classifier_.network) {
      for (Object* object : objects) object->score = plain_score(*object);
      return;
    }
    const EventColumns scene = job_.scene();
    inputs_.reshape(classifier_inputs, objects.size());
    for (std::size_t sample = 0; sample < objects.size(); ++sample) {
      const auto features = classifier_features(scene, *objects[sample]);
      for (std::size_t index = 0; index < features.size(); ++index) inputs_.feature(index)[sample] = features[index];
    }
    job_.setup.evaluate(*classifier_.network, inputs_, outputs_);
    for (std::size_t sample = 0; sample < objects.size(); ++sample)
      objects[sample]->score = outputs_.feature(0)[sample];
  }

 private:
  const EventWork& job_;
  const Classifier& classifier_;
  nn::Batch inputs_;
  nn::Batch outputs_;
};

/// Fits chains of one kind in batches, and passes on those that the chi-square cut and the classifier accept.
class FitAndSelect {
 public:
  FitAndSelect(const EventWork& job, const Classifier& classifier, std::vector<Chain>& accepted)
      : job_(job), classifier_(classifier), judge_(job, classifier), accepted_(accepted) {}

  void add(const Chain& chain) {
    waiting_.push_back(chain);
    if (waiting_.size() == batch_size) flush();
  }
  /// Must be called after the last chain.
  void flush();

 private:
  static constexpr std::size_t batch_size = 192;

  const EventWork& job_;
  const Classifier& classifier_;
  BatchScorer judge_;
  std::vector<Chain>& accepted_;
  std::vector<Chain> waiting_;
  std::vector<FitTask> tasks_;
  std::vector<Chain*> fitting_;
};

}  // namespace driftline::lst
