// Pythia 8 collisions through Geant4 (FTFP_BERT) in the CMS Phase-2 tracker.

#include <FTFP_BERT.hh>
#include <G4HadronicParameters.hh>
#include <G4ProcessTable.hh>
#include <G4ProductionCutsTable.hh>
#include <G4RunManager.hh>
#include <G4Transportation.hh>
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "budget.hpp"
#include "options.hpp"
#include "recorder.hpp"
#include "solenoid.hpp"
#include "source.hpp"

namespace validation {
namespace {

void switch_off(const std::string& process) {
  auto* table = G4ProcessTable::GetProcessTable();
  if (std::ranges::count(*table->GetNameList(), process) == 0) throw std::runtime_error("unknown process " + process);
  table->SetProcessActivation(process, false);
}

void simulate(const std::string& workload, const Options& options, const std::string& output) {
  const int events = options.positive("--events");
  const int seed = options.positive("--seed");
  const bool energy_loss = options.is_on("--energy-loss");
  Collision collision;
  G4Random::setTheSeed(seed);
  G4RunManager manager;  // It owns all that it is given.
  auto* tracker = new Tracker(options.text("--tracker"), make_field(options.text("--field")));
  manager.SetUserInitialization(tracker);
  manager.SetUserInitialization(new FTFP_BERT(0));
  G4HadronicParameters::Instance()->SetVerboseLevel(0);
  G4Transportation::SetSilenceLooperWarnings(true);
  G4ProductionCutsTable::GetProductionCutsTable()->SetEnergyRange(0.3 * MeV, 100 * TeV);
  manager.SetUserAction(new Source(workload, seed, collision));
  manager.SetUserAction(new Filter);
  manager.SetUserAction(new Recorder(*tracker, collision, energy_loss));
  manager.SetUserAction(new Writer(output, collision));
  manager.Initialize();
  if (options.has("--without")) switch_off(options.text("--without"));
  manager.BeamOn(events);
}

void run(const std::string& workload, const Options& options) {
  if (workload == "budget") {
    print_budget(Tracker(options.text("--tracker"), nullptr).Construct());
    return;
  }
  if (workload == "field") {
    print_map(*std::unique_ptr<Solenoid>(make_field(options.text("--field"))));
    return;
  }
  // A file that ends between two collisions would pass for a whole one.
  const std::string pending = options.text("--output") + ".part";
  try {
    simulate(workload, options, pending);
  } catch (...) {
    std::filesystem::remove(pending);
    throw;
  }
  std::filesystem::rename(pending, options.text("--output"));
}

}  // namespace
}  // namespace validation

int main(int count, char** values) try {
  const std::vector<std::string> words(values + 1, values + count);
  if (words.empty() || std::ranges::count(words, "--help") > 0) {
    std::fputs(validation::usage, stdout);
    return words.empty() ? 2 : 0;
  }
  validation::run(words[0], validation::Options(words));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "simulate_collisions: %s\n", error.what());
  return 2;
}
