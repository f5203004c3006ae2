// From a row's image to its peaks and their windows.
#if defined(DRIFTLINE_TPC_NEURAL_WINDOWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_WINDOWS_INL
#undef DRIFTLINE_TPC_NEURAL_WINDOWS_INL
#else
#define DRIFTLINE_TPC_NEURAL_WINDOWS_INL
#endif

#include "tpc/cpu/measure-inl.hpp"
#include "tpc/neural/cpu/kernels.hpp"
#include "tpc/neural/rules.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

HWY_FLATTEN inline void describe_peaks(std::span<Word> words, const RowTask& task, Peak* out) {
  const Thresholds thresholds = task.setup.thresholds;
  const NeuralSettings settings = task.setup.settings.neural;
  const ImageView image = task.image;
  const float lines_per_cell = 1 / static_cast<float>(image.stride);
  pad_list(words);
  for (std::size_t first = 0; first < words.size(); first += Batch::size) {
    const Batch batch(words, first);
    const auto shared = gather_shared(batch, image);
    Neighbourhood<Shorts, 1, 1> charge;
    DRIFTLINE_UNROLL
    for (int dt = -1; dt <= 1; ++dt) {
      const auto cells = batch.line(image.cells + (std::ptrdiff_t{dt} * image.stride - 2));
      DRIFTLINE_UNROLL
      for (int dp = -1; dp <= 1; ++dp)
        charge(dp, dt) = settings.share_charges ? shared(dp, dt).charge : charge_in(cells[dp + 2]);
    }
    const Ints lines[2] = {truncate_to_int(to_float(batch.indices(0)) * lines_per_cell),
                           truncate_to_int(to_float(batch.indices(1)) * lines_per_cell)};
    const Shorts pad =
        narrow(batch.indices(0) - lines[0] * image.stride, batch.indices(1) - lines[1] * image.stride) - line_gap;

    std::array<std::array<std::int16_t, Batch::size>, 4> fields;
    narrow(lines[0], lines[1]).store(fields[0].data());
    pad.store(fields[1].data());
    charge(0, 0).store(fields[2].data());
    marks_of(shared, charge, pad, image.stride - line_gap, settings.flags_from_sharing, thresholds)
        .store(fields[3].data());
    for (std::size_t lane = 0; lane < std::min(Batch::size, words.size() - first); ++lane) {
      out[first + lane] = {task.first_line_time + fields[0][lane], static_cast<std::uint16_t>(task.row),
                           static_cast<std::uint16_t>(fields[1][lane]), static_cast<std::uint16_t>(fields[2][lane]),
                           static_cast<std::uint8_t>(fields[3][lane])};
    }
  }
}

HWY_FLATTEN inline void copy_charges(const RowTask& task, int lines, std::int16_t* to, int stride) {
  const ImageView image = task.image;
  const std::size_t pads = image.stride - line_gap;
  const bool shares = task.setup.settings.neural.share_charges;
  const auto charges_at = [&](std::size_t index) HWY_ATTR {
    const Shorts charge = charge_in(same_bits<Shorts>(Lanes<ImageCell>::load(image.cells + index)));
    if (!shares) return charge;
    const Shorts claims =
        hn::PromoteTo(Shorts::Tag{}, hn::LoadU(hn::Rebind<Claims, Shorts::Tag>{}, image.claims + index));
    return divide_among(charge, sharers_of(claims >> near_claim_shift, claims & far_claim_mask));
  };
  const std::size_t whole = pads / Shorts::count * Shorts::count;
  const Shorts::Mask rest = Shorts::first(pads - whole);
  for (std::size_t index = line_gap; lines > 0; --lines, index += image.stride, to += stride) {
    for (std::size_t pad = 0; pad < whole; pad += Shorts::count) charges_at(index + pad).store(to + pad);
    where(rest, charges_at(index + whole), 0).store(to + whole);
  }
}

HWY_FLATTEN inline void gather_windows(std::span<const Peak> peaks, const WindowSource& given, PeakGroup& group) {
  constexpr std::size_t blocks_per_vector = Shorts::count / WindowShape::block_pads;
  const WindowSource source = given;
  const std::size_t most_entries = source.block_offsets.size() * WindowShape::block_pads / 2;
  const std::size_t room = group.entries + peaks.size() * most_entries + Ints::count;
  std::int32_t* charges = group.charges.reserve(room, group.entries);
  std::int32_t* pairs = group.pairs.reserve(room, group.entries);
  group.windows.resize(group.windows.size() + peaks.size());
  auto window = group.windows.end() - std::ssize(peaks);
  std::size_t end = group.entries;
  for (const Peak& peak : peaks) {
    const std::size_t first = end;
    const std::int16_t* origin = source.charges + ((peak.time - source.first_line_time) * source.stride + peak.pad);
    const auto block_at = [&](std::size_t block) HWY_ATTR {
      return same_bits<Ints>(Shorts(hn::LoadDup128(Shorts::Tag{}, origin + source.block_offsets[block])));
    };
    Ints pair = Ints::counting_from(0);
    Ints totals = 0;
    for (std::size_t block = 0; block < source.block_offsets.size(); block += blocks_per_vector) {
      Ints cells = block_at(block);
      DRIFTLINE_UNROLL
      for (std::size_t k = 1; k < blocks_per_vector; ++k)
        cells = where(!Ints::first(4 * k), block_at(block + k), cells);
      cells = cells & same_bits<Ints>(Shorts::load(source.masks + block * WindowShape::block_pads));
      const auto has_charge = cells != 0;
      cells.append(has_charge, charges + end);
      pair.append(has_charge, pairs + end);
      end += count_true(has_charge);
      pair = pair + static_cast<int>(Ints::count);
      totals = totals + hn::WidenMulPairwiseAdd(Ints::Tag{}, same_bits<Shorts>(cells).raw, Shorts(1).raw);
    }
    std::fill_n(charges + end, nn::sparse_step, 0);
    std::fill_n(pairs + end, nn::sparse_step, 0);
    end = hwy::RoundUpTo(end, nn::sparse_step);
    *window++ = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end - first),
                 hn::ReduceSum(Ints::Tag{}, totals.raw)};
  }
  group.entries = end;
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
