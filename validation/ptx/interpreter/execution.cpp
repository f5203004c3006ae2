// Runs one launch: blocks of warps of 32 lanes, which diverge, meet again and wait at barriers. Every instruction is
// counted.

#include <algorithm>
#include <cinttypes>
#include <numeric>

#include "issue.hpp"

namespace ptxsim {
namespace {

class Interpreter {
 public:
  explicit Interpreter(const Launch& launch) : launch_(launch), kernel_(*launch.kernel) {}

  void run() {
    std::vector<Block> resident = make_blocks(std::min(launch_.blocks, gpu_.chaos ? 4 : 1));
    std::vector<int> order(launch_.blocks);
    std::iota(order.begin(), order.end(), 0);
    if (gpu_.chaos && kernel_.is_ours) std::shuffle(order.begin(), order.end(), gpu_.random);

    for (int started = 0, finished = 0; finished < launch_.blocks;) {
      for (Block& block : resident) {
        if (!block.running) {
          if (started == launch_.blocks) continue;
          start(block, order[started++]);
        }
        if (!give_turns(block)) pass_barrier_or_finish(block);
        finished += !block.running;
      }
    }
    if (gpu_.log) {
      std::fprintf(gpu_.log,
                   "launch\t%s\t%d\t%d\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\n",
                   kernel_.name.c_str(), launch_.blocks, launch_.threads, warp_instructions_, lane_instructions_,
                   longest_.instructions, longest_.loads, run_.sectors, run_.atomics);
    }
  }

 private:
  [[noreturn]] void fail(const std::string& what, const Instruction& in) const {
    fault(what + " in " + kernel_.name + " | " + in.text);
  }
  void note(const char* kind, const Instruction& in) { gpu_.note(kind, kernel_, in); }

  // ---- Blocks

  /// Registers, stacks and shared memory all start as rubbish.
  [[nodiscard]] std::vector<Block> make_blocks(int count) const {
    static auto& registers = *new std::vector<u64>;
    static auto& stacks = *new std::vector<u8>;
    const int warps = (launch_.threads + 31) / 32;
    const std::size_t lanes = std::size_t(count) * warps * 32;
    registers.resize(std::max(registers.size(), lanes * kernel_.registers), 0xDEADBEEFDEADBEEF);
    stacks.assign(lanes * kernel_.local_bytes + 32, 0xCB);

    std::vector<Block> blocks(count);
    std::size_t first_lane = 0;
    for (Block& block : blocks) {
      for (int index = 0; index < warps; ++index, first_lane += 32) {
        const int threads = launch_.threads - index * 32;
        const Warp warp{.index = index,
                        .launched = threads >= 32 ? ~0U : (1U << threads) - 1,
                        .registers = reinterpret_cast<Register*>(&registers[first_lane * kernel_.registers]),
                        .local = &stacks[first_lane * kernel_.local_bytes]};
        for (const auto& [place, value] : kernel_.constants) std::fill_n(warp.registers[place], 32, value);
        block.warps.push_back(warp);
      }
    }
    return blocks;
  }

  void start(Block& block, int index) const {
    block.running = true;
    block.index = index;
    block.barriers = 0;
    block.any = false;
    block.shared.assign(run_.shared_bytes + 16, 0xC7);
    if (gpu_.race) block.shadow.assign(run_.shared_bytes, {});
    for (Warp& warp : block.warps) {
      warp.live = warp.launched;
      warp.paths = {{0, warp.live}};
      warp.length = {};
      for (u32 lane = 0; lane < 32; ++lane) {
        const u32 below = (1U << lane) - 1;
        const u32 up_to = below | 1U << lane;
        const u64 values[] = {
            warp.index * 32 + lane, u64(index), lane, ~below, up_to, below, ~up_to, u64(launch_.blocks),
            u64(launch_.threads),   0,          0,    0,      0,     1,     1};
        static_assert(std::size(values) == std::size(special_registers));
        for (std::size_t place = 0; place < std::size(values); ++place) warp.registers[place][lane] = values[place];
      }
    }
  }

  /// False if no warp could move.
  bool give_turns(Block& block) {
    const std::size_t warps = block.warps.size();
    const std::size_t first = gpu_.chaos ? gpu_.random() % warps : 0;
    bool moved = false;
    for (std::size_t turn = 0; turn < warps; ++turn)
      moved |= advance(block, block.warps[(first + turn) % warps], gpu_.chaos ? 1 + gpu_.random() % 200 : 100'000);
    return moved;
  }

  /// For a block in which nothing can move.
  void pass_barrier_or_finish(Block& block) {
    int pc = -1;
    bool some_left = false;
    Length longest;
    for (const Warp& warp : block.warps) {
      if (warp.length.instructions > longest.instructions) longest = warp.length;
      some_left |= warp.live != warp.launched;
      for (const Path& path : warp.paths) {
        if (path.wait != Wait::for_block) fail("deadlock", kernel_.code[path.pc]);
        if (pc >= 0 && pc != path.pc) fail("threads at different barriers", kernel_.code[path.pc]);
        pc = path.pc;
      }
    }
    if (pc < 0) {
      block.running = false;
      if (longest.instructions > longest_.instructions) longest_ = longest;
      return;
    }
    const Instruction& barrier = kernel_.code[pc];
    if (some_left && kernel_.is_ours) note("barrier after some threads left", barrier);
    for (Warp& warp : block.warps) {
      if (barrier.op == Op::barrier_or) std::fill_n(warp.registers[barrier.operands[0][0]], 32, block.any);
      for (Path& path : warp.paths) path = {path.pc + 1, path.mask};
      warp.length = longest;
    }
    block.any = false;
    ++block.barriers;
  }

  // ---- Warps

  /// Joins the paths that are at the same instruction. Chaos joins only half of those that are free to go on.
  void merge_paths(Warp& warp) {
    std::vector<Path>& paths = warp.paths;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      for (std::size_t j = paths.size(); --j > i;) {
        Path& kept = paths[i];
        const Path& other = paths[j];
        if (kept.pc != other.pc || (kept.wait == Wait::for_block) != (other.wait == Wait::for_block)) continue;
        if (gpu_.chaos && (kept.wait == Wait::no || other.wait == Wait::no) && gpu_.random() % 2 == 0) continue;
        kept.mask |= other.mask;
        if (kept.wait == Wait::for_warp) kept.wait = Wait::no;
        paths.erase(paths.begin() + j);
      }
    }
  }

  /// The earliest path that can move, so that it catches up with the others; or -1.
  int choose_path(const Warp& warp) {
    int chosen = -1;
    for (int i = 0; i < std::ssize(warp.paths); ++i) {
      if (warp.paths[i].wait != Wait::no) continue;
      if (chosen < 0 || (gpu_.chaos ? gpu_.random() % 2 : warp.paths[i].pc < warp.paths[chosen].pc)) chosen = i;
    }
    return chosen;
  }

  /// Runs a warp for up to `budget` instructions. False if it could not move.
  bool advance(Block& block, Warp& warp, i64 budget) {
    bool moved = false;
    while (budget > 0) {
      merge_paths(warp);
      const int chosen = choose_path(warp);
      if (chosen < 0) break;
      moved |= follow(block, warp, chosen, budget);
    }
    return moved;
  }

  /// Runs one path until it splits, waits, ends or reaches another.
  bool follow(Block& block, Warp& warp, int chosen, i64& budget) {
    int pc = warp.paths[chosen].pc;
    const u32 active = warp.paths[chosen].mask;
    const int active_lanes = std::popcount(active);
    int meeting = INT32_MAX;
    for (const Path& path : warp.paths)
      if (path.pc > pc && path.wait != Wait::for_block) meeting = std::min(meeting, path.pc);

    bool moved = false;
    for (bool go_on = true; go_on && budget > 0 && pc < meeting; --budget) {
      const Instruction& in = kernel_.code[pc];
      const u32 mask = guarded(warp, in, active);
      const Issue issue(run_, block, warp, in, mask);
      int next = pc + 1;
      switch (in.op) {
        case Op::bra:
          if (mask == active) {
            next = in.target;
            go_on = warp.paths.size() == 1;
          } else if (mask) {
            warp.paths[chosen].mask &= ~mask;
            warp.paths.push_back({in.target, mask});
            go_on = false;
          }
          break;
        case Op::ret:
          if (!mask) break;
          warp.live &= ~mask;
          warp.paths[chosen].mask &= ~mask;
          for (Path& path : warp.paths)
            if (path.wait == Wait::for_warp) path.wait = Wait::no;
          go_on = false;
          break;
        case Op::barrier_or:
          for (const int l : issue.lanes) block.any |= issue.b[l] & 1;
          [[fallthrough]];
        case Op::barrier:
          warp.paths[chosen].wait = Wait::for_block;
          next = pc;
          go_on = false;
          break;
        case Op::match:
        case Op::shfl:
        case Op::vote:
        case Op::redux:
        case Op::mma:
        case Op::warp_barrier:
          if (!all_have_arrived(issue)) {
            warp.paths[chosen] = {pc, active, Wait::for_warp};
            return moved;
          }
          exchange(issue);
          break;
        case Op::ld:
        case Op::st: load_or_store(issue); break;
        case Op::atom: atomic(issue); break;
        case Op::trap:
          if (mask) fail("trap", in);
          break;
        case Op::nanosleep: budget = 0; break;
        case Op::fence: break;
        default: compute(issue);
      }
      moved = true;
      warp_instructions_ += in.cost;
      lane_instructions_ += active_lanes * in.cost;
      warp.length.instructions += in.cost;
      pc = next;
    }
    warp.paths[chosen].pc = pc;
    if (!warp.paths[chosen].mask) warp.paths.erase(warp.paths.begin() + chosen);
    return moved;
  }

  /// Those of the active lanes whose predicate lets them take part.
  static u32 guarded(const Warp& warp, const Instruction& in, u32 active) {
    if (in.guard < 0) return active;
    u32 mask = 0;
    for (const int l : Lanes{active}) mask |= u32((warp.registers[in.guard][l] & 1) != in.guard_negated) << l;
    return mask;
  }

  Device& gpu_ = device();
  const Launch& launch_;
  const Kernel& kernel_;
  Run run_{launch_};
  u64 warp_instructions_ = 0;
  u64 lane_instructions_ = 0;
  Length longest_;
};

}  // namespace

void execute(const Launch& launch) {
  device().launch_number = device().launch_number % 65535 + 1;
  Interpreter(launch).run();
  ++launch.kernel->launches;
}

}  // namespace ptxsim
