#include "checks.hpp"
#include "driftline/io/tpc_channel_map.hpp"
#include "driftline/io/tpc_frames.hpp"
#include "driftline/io/tpc_geometry.hpp"
#include "driftline/io/tpc_input.hpp"
#include "driftline/io/tpc_job.hpp"
#include "driftline/io/tpc_output.hpp"
#include "driftline/io/tpc_writers.hpp"

namespace released {
namespace {

static_assert(std::same_as<io::DigitSource, std::variant<std::filesystem::path, io::Table, io::DenseArray>> &&
              std::same_as<io::PartReader, std::function<std::optional<io::FramePart>()>>);

[[gnu::used]] void use(const io::TableSource& source, const io::DigitSource& digits, const std::filesystem::path& path,
                       const io::FrameOptions& reading, std::string_view text) {
  gives<tpc::raw::ChannelMap>(io::load_channel_map(source));
  gives<tpc::Geometry>(io::load_pad_plane(source));
  gives<io::Table>(io::pad_row_table(io::load_pad_plane(source)));
  gives<std::vector<tpc::PadValue>>(io::load_pad_values(source, text));
  gives<io::LoadedDigits>(io::load_digits(digits));
  gives<io::LoadedDigits>(io::load_digits(digits, text));
  gives<std::vector<sim::Crossing>>(io::load_truth(source));
  gives<std::vector<sim::RowPosition>>(io::load_cluster_positions(source));
  gives<io::PartReader>(io::read_in_parts(path, reading));
  gives<std::vector<std::string>>(io::for_each_part(digits, reading, [](const io::FramePart&) {}));
  gives<bool>(io::read_native_clusters(path, [](const io::Table&) {}));
  gives<bool>(io::is_page_file(path));
}

[[gnu::used]] void use(const io::TpcOptions& options, io::TpcJobSettings& settings, const io::FramePart& part,
                       const io::DigitSource& digits, const tpc::Request& request) {
  gives<tpc::Networks>(io::load_networks(options.networks));
  gives<tpc::Networks>(io::load_networks(options.networks, options.execution));
  gives<std::vector<Setting>>(io::describe(settings));
  const io::TpcJob job(options);
  gives<tpc::ClusterFinder>(job.finder_for(part.digits));
  gives<io::TpcJobSettings>(job.settings());
  gives<io::Table>(job.digits_of(part));
  const io::FrameOptions reading = job.frame_options(std::string(), true);
  gives<io::ClusterTables>(io::cluster_digits(job, digits, reading, true));
  gives<io::ClusterTables>(io::cluster_digits(job, digits, reading, true, request));

  io::FoundClusters found(true);
  job.cluster(part, request, found);
  gives<tpc::Summary>(found.summary());
  gives<io::Table>(found.table());
  gives<std::map<std::string, io::Table>>(found.stages());
  gives<std::variant<tpc::Result, tpc::PackedResult>>(found.result);
  gives<bool>(found.has_labels);
  gives<std::optional<std::int64_t>>(found.entry);
  gives<bool>(found.ends_frame);
  gives<std::string>(found.settings);
}

[[gnu::used]] void use(const tpc::Result& result, const tpc::PackedResult& packed, const sim::TpcFrame& frame,
                       const io::FoundClusters& found, const std::filesystem::path& path,
                       const std::optional<io::TableSource>& map) {
  gives<io::Table>(io::cluster_table(result, true));
  gives<io::Table>(io::cluster_table(packed, true));
  gives<std::map<std::string, io::Table>>(io::stage_tables(result.digit_states, result.noisy_pads));
  gives<io::Table>(io::peak_table(result.windows));
  gives<io::Table>(io::digit_table(frame.digits));
  gives<io::Table>(io::truth_table(frame.truth));
  io::ClusterWriter clusters(path, true);
  gives<bool>(clusters.needs_packed());
  clusters.append(found, std::optional(path));
  clusters.commit();
  io::PageWriter pages(path, tpc::raw::Encoding{}, map);
  pages.append(frame.digits.view());
  pages.commit();
}

}  // namespace
}  // namespace released
