# Part of Driftline::io, the target under which they were released.
target_sources(driftline_io PRIVATE
  inspection.cpp options.cpp outputs.cpp provenance.cpp stream.cpp
  lst/batches.cpp lst/files.cpp lst/job.cpp lst/options.cpp lst/scoring.cpp
  silicon/files.cpp silicon/job.cpp silicon/options.cpp silicon/scoring.cpp silicon/toy.cpp
  tpc/cluster_backlog.cpp tpc/fed_sector.cpp tpc/joined_rows.cpp
  tpc/o2_keys.cpp tpc/o2_options.cpp
  tpc/files.cpp tpc/job.cpp tpc/networks.cpp tpc/options.cpp tpc/parts.cpp tpc/scoring.cpp tpc/tables.cpp
  tpc/truth.cpp tpc/writers.cpp
  lst/batch_tables.cpp lst/matching.cpp lst/networks.cpp lst/stored_candidates.cpp)
