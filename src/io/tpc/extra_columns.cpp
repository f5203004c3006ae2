#include "io/tpc/extra_columns.hpp"

#include "io/table/builder.hpp"

namespace driftline::io {
namespace {

Table side_by_side(Table left, const Table& right) {
  for (int column = 0; column < right->num_columns(); ++column)
    left = checked(left->AddColumn(left->num_columns(), right->field(column), right->column(column)));
  return left;
}

}  // namespace

Table with_tail_columns(const Table& clusters, const tpc::Result& result) {
  std::vector<std::int64_t> charge(clusters->num_rows());
  std::vector<std::uint32_t> length(clusters->num_rows());
  for (std::size_t first = 0; const auto& row : result.rows) {
    for (const tpc::ClusterTail& tail : row.tails) {
      charge[first + tail.cluster] = static_cast<std::int64_t>(tail.charge);
      length[first + tail.cluster] = tail.length;
    }
    first += row.clusters.size();
  }
  return side_by_side(
      clusters, TableBuilder().add("tail_charge", std::move(charge)).add("tail_length", std::move(length)).table());
}

template <class AnyCluster>
Table with_score_column(const Table& clusters, const tpc::BasicResult<AnyCluster>& result) {
  std::vector<float> scores;
  for (const auto& row : result.rows) scores.insert(scores.end(), row.scores.begin(), row.scores.end());
  return side_by_side(clusters, TableBuilder().add("score", std::move(scores)).table());
}

template Table with_score_column(const Table&, const tpc::Result&);
template Table with_score_column(const Table&, const tpc::PackedResult&);

Table with_position_columns(const Table& clusters, const tpc::Result& result, const tpc::LocalFrame& frame) {
  std::vector<tpc::LocalPosition> positions;
  positions.reserve(clusters->num_rows());
  for (const auto& row : result.rows) {
    for (const tpc::Cluster& cluster : row.clusters) positions.push_back(frame.position_of(row.row, cluster));
  }
  return side_by_side(clusters, TableBuilder()
                                    .add("x", positions, &tpc::LocalPosition::x)
                                    .add("y", positions, &tpc::LocalPosition::y)
                                    .add("z", positions, &tpc::LocalPosition::z)
                                    .table());
}

}  // namespace driftline::io
