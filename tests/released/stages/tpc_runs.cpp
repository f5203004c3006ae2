#include "driftline/io/tpc_job.hpp"
#include "stage.hpp"

namespace released {
namespace {

namespace io = driftline::io;
namespace tpc = driftline::tpc;

void add_cell(Hash& hash, const tpc::Cell& cell) { hash(cell.sector, cell.row, cell.pad, cell.time); }

template <class Result, class AddCluster>
Stage cluster_stage(const std::string& name, const Result& result, AddCluster add_cluster) {
  Hash hash;
  std::size_t count = 0;
  for (const auto& row : result.rows) {
    hash(row.sector, row.row, row.clusters.size(), row.labels.offsets, row.labels.values);
    for (const auto& cluster : row.clusters) {
      add_cluster(hash, cluster);
      hash(cluster.pad_packed, cluster.sigma_time_packed, cluster.sigma_pad_packed, cluster.q_max, cluster.q_tot);
    }
    count += row.clusters.size();
  }
  return {name, count, hash.value()};
}

Stage summary_stage(const tpc::Summary& counts) {
  Hash hash;
  hash(counts.digits, counts.clusters, counts.noisy_pads, counts.suppressed_digits, counts.saturated_digits);
  hash(counts.late_digits, counts.wrapped_clusters, counts.rejected_peaks, counts.double_peaks);
  hash(counts.non_finite_outputs);
  return {"summary", counts.digits, hash.value()};
}

template <class Result>
Result clusters_in(const io::TpcJob& job, const io::FramePart& frame, const tpc::Request& request) {
  io::FoundClusters found(std::is_same_v<Result, tpc::PackedResult>);
  job.cluster(frame, request, found);
  return std::get<Result>(found.result);
}

std::vector<Stage> tpc_stages(const io::TpcJob& job, const io::FramePart& frame) {
  const auto steps = clusters_in<tpc::Result>(job, frame, {.digit_states = true, .windows = true});
  const auto plain = clusters_in<tpc::Result>(job, frame, {});
  const auto packed = clusters_in<tpc::PackedResult>(job, frame, {});
  const auto of_digits = [&](const std::string& name, auto add_fields) {
    return stage_of(name, steps.digit_states, add_fields);
  };
  return {
      of_digits("cells", [](Hash& hash, const auto& digit) { add_cell(hash, digit.cell); }),
      of_digits("charges", [](Hash& hash, const auto& digit) { hash(digit.corrected_charge); }),
      stage_of("noisy_pads", steps.noisy_pads,
               [](Hash& hash, const tpc::Pad& pad) { hash(pad.sector, pad.row, pad.pad); }),
      of_digits("peaks", [](Hash& hash, const auto& digit) { hash(digit.candidate); }),
      of_digits("peaks_kept", [](Hash& hash, const auto& digit) { hash(digit.peak); }),
      of_digits("sharing", [](Hash& hash, const auto& digit) { hash(digit.shared_charge, digit.near, digit.split); }),
      stage_of("windows", steps.windows,
               [](Hash& hash, const tpc::PeakWindow& window) {
                 add_cell(hash, window.peak);
                 hash(window.charge, window.inputs);
               }),
      cluster_stage("clusters", plain,
                    [](Hash& hash, const tpc::Cluster& cluster) {
                      hash(cluster.time_packed, cluster.flags);
                      hash(cluster.time(), cluster.pad(), cluster.sigma_time(), cluster.sigma_pad());
                    }),
      cluster_stage("packed_clusters", packed,
                    [](Hash& hash, const tpc::PackedCluster& cluster) { hash(cluster.time_and_flags); }),
      summary_stage(plain.summary)};
}

}  // namespace

std::vector<Run> tpc_runs(driftline::Backend backend) {
  std::vector<Run> runs;
  const auto run = [&](const std::string& file, const std::string& name, io::TpcOptions options) {
    // The frames are short, and would otherwise have no noisy pad and no second fragment.
    options.assignments = {{"noisy_run_length", "12"}, {"fragment_length", "24"}};
    options.channel_map = std::filesystem::path("stand-in");
    options.execution.backend = backend;
    const io::TpcJob job(options);
    io::FrameOptions reading = job.frame_options("", true);
    reading.whole = true;
    io::for_each_part(stored("tpc/" + file), reading, [&](const io::FramePart& frame) {
      runs.push_back({"tpc/" + file + "/" + name, tpc_stages(job, frame)});
    });
  };
  const io::TpcOptions neural{.networks = {.folder = stored("tpc/networks")}};
  run("crowded.parquet", "default", {});
  run("crowded.parquet", "o2-2024", {.preset = "o2-2024"});
  run("crowded.parquet", "neural", neural);
  run("digits.parquet", "default", {});
  for (const char* pages : {"row_10bit.zs.gz", "row_12bit.zs.gz", "link_improved.zs.gz", "link_dense.zs.gz"})
    run(pages, "default", {});
  run("link_dense.zs.gz", "neural", neural);
  return runs;
}

}  // namespace released
