#pragma once

#include <charconv>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace validation {

inline constexpr const char* usage = R"(Simulates single collisions in the tracker, for make_geant4_events to read out.

    simulate_collisions WORKLOAD --tracker FILE --events N --seed N --output FILE
    simulate_collisions budget --tracker FILE
    simulate_collisions field

Workloads
  minbias, ttbar, jets       Pythia at 14 TeV: inelastic, top pairs, and dijets of 1.8-2.4 TeV.
                             Geant4 decays whatever has c tau > 1 cm.
  muons, pions, electrons    Ten prompt particles, pT log-uniform in 0.5-50 GeV, |eta| < 2.5.
  displaced                  Ten such muons born at radii of 0.5-50 cm, |eta| < 2.
  budget                     Prints the material against eta.
  field                      Prints the field as a table for Driftline's --field.

Options
  --tracker FILE             From describe_tracker.
  --field cms|steep|uniform  3.8 T at the centre. At |z| = 2.7 m: 3.65 T as in CMS (default), 3.3 T, 3.8 T.
  --energy-loss on|off       Off gives primaries their energy back after each step. For muons only.
  --without PROCESS          Switches one of Geant4's processes off, such as hadElastic.

There is no calorimeter, so no back-splash. Dropped for speed: everything after 60 ns, neutrons under
10 MeV, photons under 0.1 MeV, and electrons under 1 MeV outside modules.
)";

/// The pairs of name and value that follow the workload.
class Options {
 public:
  explicit Options(const std::vector<std::string>& words) {
    for (std::size_t n = 1; n < words.size(); n += 2) {
      if (!values_.contains(words[n])) throw std::runtime_error("unknown option " + words[n] + "; see --help");
      if (n + 1 == words.size()) throw std::runtime_error(words[n] + " needs a value");
      values_[words[n]] = words[n + 1];
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return !values_.at(name).empty(); }

  [[nodiscard]] std::string text(const std::string& name) const {
    if (!has(name)) throw std::runtime_error(name + " is needed");
    return values_.at(name);
  }

  [[nodiscard]] int positive(const std::string& name) const {
    const std::string digits = text(name);
    const char* const last = digits.data() + digits.size();
    int value = 0;
    if (std::from_chars(digits.data(), last, value).ptr != last || value < 1)
      throw std::runtime_error(name + " must be a positive whole number");
    return value;
  }

  [[nodiscard]] bool is_on(const std::string& name) const {
    if (text(name) != "on" && text(name) != "off") throw std::runtime_error(name + " is on or off");
    return text(name) == "on";
  }

 private:
  std::map<std::string, std::string> values_{{"--tracker", ""}, {"--events", ""},   {"--seed", ""},
                                             {"--output", ""},  {"--field", "cms"}, {"--energy-loss", "on"},
                                             {"--without", ""}};
};

}  // namespace validation
