driftline_library(truth
  silicon/kinematics.cpp silicon/match.cpp silicon/score.cpp
  tpc/deposits.cpp tpc/labels.cpp tpc/response.cpp tpc/score.cpp tpc/track_curve.cpp
  tracker/explanation.cpp tracker/match.cpp tracker/score.cpp)
target_link_libraries(driftline_truth PUBLIC driftline_lst driftline_silicon driftline_tpc)
