#include <gtest/gtest.h>

#include "fuzz/file_parsers.hpp"

namespace driftline::fuzz {
namespace {

/// A changed byte, a changed digit or mark, a lost stretch or a repeated one.
void mutate(std::string& content, std::mt19937& random) {
  constexpr std::string_view marks = "09-.,;e'\"()\n ";
  const std::size_t place = random() % content.size();
  const std::size_t length = 1 + random() % 24;
  switch (random() % 4) {
    case 0: content[place] = static_cast<char>(random()); break;
    case 1: content[place] = marks[random() % marks.size()]; break;
    case 2: content.erase(place, length); break;
    default: content.insert(place, content.substr(place, length));
  }
}

TEST(FileParsers, ReadOrRefuseEveryMutation) {
  constexpr int trials = 300;
  for (const Parser& parser : file_parsers()) {
    SCOPED_TRACE(parser.name);
    const Trial trial(parser);
    ASSERT_TRUE(trial.accepts(trial.sample()));
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    int refused = 0;
    for (int number = 0; number < trials; ++number) {
      std::string content = trial.sample();
      for (int change = 0; change <= number % 3 && !content.empty(); ++change) mutate(content, random);
      ASSERT_NO_THROW(refused += trial.accepts(content) ? 0 : 1) << "trial " << number;
    }
    EXPECT_GT(refused, 0);
  }
}

}  // namespace
}  // namespace driftline::fuzz
