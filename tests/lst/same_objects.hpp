#pragma once

#include "lst/fixtures.hpp"

namespace driftline::lst {

template <class T>
bool same_bytes(const T& a, const T& b) {
  return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
}

template <class T>
void expect_same_bytes(const std::vector<T>& found, const std::vector<T>& expected, std::string_view what) {
  EXPECT_TRUE(std::ranges::equal(found, expected, same_bytes<T>)) << what;
}

inline void expect_same_objects(const Result& found, const Result& expected) {
  expect_same_bytes(found.objects.input_seeds, expected.objects.input_seeds, "input seeds");
  expect_same_bytes(found.objects.mini_doublets, expected.objects.mini_doublets, "mini-doublets");
  expect_same_bytes(found.objects.segments, expected.objects.segments, "segments");
  for (const ChainKind kind : chain_kinds) {
    EXPECT_TRUE(std::ranges::equal(found.objects.of_kind(kind), expected.objects.of_kind(kind),
                                   [](const Chain& a, const Chain& b) {
                                     return a.constituents == b.constituents && a.mini_doublets == b.mini_doublets &&
                                            same_bytes(a.fit, b.fit) && a.score == b.score && a.tight == b.tight &&
                                            a.duplicate == b.duplicate;
                                   }))
        << name_of(kind);
    const auto place = static_cast<std::size_t>(kind);
    expect_same_bytes(found.chain_features[place], expected.chain_features[place], "features");
  }
  for (const auto list : {&Objects::tracks, &Objects::bare_seeds, &Objects::kinked_tracks}) {
    EXPECT_TRUE(std::ranges::equal(found.objects.*list, expected.objects.*list, [](const Track& a, const Track& b) {
      return a.built_as == b.built_as && a.index == b.index && hits_in(a.crossings) == hits_in(b.crossings) &&
             a.holes == b.holes && same_bytes(a.fit, b.fit) && a.score == b.score && a.passed == b.passed;
    }));
  }
  for (const auto list : {&Result::track_features, &Result::bare_seed_features, &Result::kinked_track_features})
    expect_same_bytes(found.*list, expected.*list, "features of tracks");
  EXPECT_TRUE(found.candidates == expected.candidates);
  EXPECT_EQ(found.summary.text(), expected.summary.text());
  EXPECT_TRUE(found.summary.checks == expected.summary.checks);
}

}  // namespace driftline::lst
