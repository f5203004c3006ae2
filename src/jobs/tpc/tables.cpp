// From digits or pages to tables in memory.
#include "jobs/tpc/parts.hpp"

namespace driftline::jobs {
namespace {

io::Table whole_table_of(PartInHand& held) {
  const auto join_all = [&](auto& result) {
    for (std::size_t row = 0; row < result.rows.size(); ++row) {
      if (held.earlier.clusters_in(row) == 0) continue;
      typename decltype(result.rows)::value_type joined;
      held.earlier.join(result, row, joined);
      result.rows[row] = std::move(joined);
    }
  };
  std::visit(join_all, held.found.result);
  return held.found.table();
}

}  // namespace

ClusterTables cluster_digits(const TpcJob& job, const io::DigitSource& digits, const io::FrameOptions& reading,
                             bool packed, const tpc::Request& request) {
  ClusterTables tables;
  Gathered gathered;
  const auto work = [&](PartInHand& held, const Progress& progress) {
    tpc::Request own = request;
    own.progress = progress;
    find_clusters(job, reading, packed, own, held);
    held.tables["clusters"] = whole_table_of(held);
  };
  const auto take = [&](const PartInHand& held) {
    tables.summary += held.found.summary();
    gathered.append(with_label(held.tables, held.part.file));
  };
  stream_parts(job, {&digits, 1}, with_feeds(reading, job), {work, take},
               {request.progress, [&](const std::string& warning) { tables.warnings.push_back(warning); }});
  tables.stages = gathered.joined();
  tables.clusters = tables.stages.extract("clusters").mapped();
  return tables;
}

io::Table decode_digits(const TpcJob& job, const io::DigitSource& digits, const io::FrameOptions& reading,
                        const Listener& listener) {
  Gathered gathered;
  const auto work = [&](PartInHand& held, const Progress&) { held.tables["digits"] = job.digits_of(held.part); };
  const auto take = [&](const PartInHand& held) { gathered.append(with_label(held.tables, held.part.file)); };
  stream_parts(job, {&digits, 1}, reading, {work, take}, listener);
  return gathered.joined().at("digits");
}

}  // namespace driftline::jobs
