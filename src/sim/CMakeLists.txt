driftline_library(sim
  random.cpp
  silicon/detector.cpp silicon/readout.cpp silicon/simulation.cpp silicon/transport.cpp
  tpc/signal.cpp tpc/simulation.cpp tpc/tracks.cpp
  tracker/generator.cpp tracker/inner_tracker.cpp tracker/physics.cpp tracker/readout.cpp tracker/seed_fit.cpp
  tracker/seeding.cpp tracker/sensors.cpp tracker/simulation.cpp tracker/transport.cpp)
target_link_libraries(driftline_sim PUBLIC driftline_silicon driftline_truth)
