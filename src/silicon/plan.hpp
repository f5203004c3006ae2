#pragma once

#include <vector>

#include "driftline/silicon/settings.hpp"
#include "silicon/rules/pass.hpp"

namespace driftline::silicon {

/// The passes that some settings call for, from easy tracks to hard ones.
class Plan {
 public:
  Plan(const Settings& settings, std::span<const Sheet<float>> sheets);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  [[nodiscard]] std::span<const Pass> passes() const { return passes_; }

 private:
  std::vector<Pass> passes_;
  std::vector<std::vector<Link>> links_;
  std::vector<std::vector<std::uint32_t>> starts_;
};

}  // namespace driftline::silicon
