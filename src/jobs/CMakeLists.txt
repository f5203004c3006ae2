# Part of Driftline::io, the target under which they were released.
target_sources(driftline_io PRIVATE
  inspection.cpp
  lst/job.cpp lst/scoring.cpp
  tpc/job.cpp tpc/networks.cpp tpc/scoring.cpp tpc/writers.cpp)
