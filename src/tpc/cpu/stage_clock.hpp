#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>

namespace driftline::tpc::cpu {

enum class Stage : std::uint8_t {
  input_order,
  noisy_pads,
  input,
  image,
  peaks,
  noise,
  sharing,
  moments,
  windows,
  networks,
  output
};

inline constexpr std::array<std::string_view, 11> stage_names{"input_order", "noisy_pads",        "input",   "image",
                                                              "peaks",       "noise_suppression", "sharing", "moments",
                                                              "windows",     "networks",          "output"};

/// Books the time since its last use to a stage. Reads no clock unless it is enabled.
class StageClock {
 public:
  StageClock() = default;
  explicit StageClock(bool enabled) : enabled_(enabled) { restart(); }

  void restart() {
    if (enabled_) last_ = std::chrono::steady_clock::now();
  }
  void book(Stage stage) {
    if (!enabled_) return;
    const auto start = last_;
    restart();
    seconds_[static_cast<std::size_t>(stage)] += std::chrono::duration<double>(last_ - start).count();
  }
  StageClock& operator+=(const StageClock& other) {
    for (std::size_t stage = 0; stage < seconds_.size(); ++stage) seconds_[stage] += other.seconds_[stage];
    return *this;
  }
  [[nodiscard]] double seconds(std::size_t stage) const { return seconds_[stage]; }

 private:
  bool enabled_ = false;
  std::chrono::steady_clock::time_point last_;
  std::array<double, stage_names.size()> seconds_{};
};

}  // namespace driftline::tpc::cpu
