// Turns the text of PTX into instructions on numbered registers. It knows what nvcc emits for this project, and faults
// on every other instruction, modifier, type and symbol.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <set>

#include "kernel.hpp"

namespace ptxsim {
namespace {

using std::string;
constexpr std::size_t none = string::npos;

string trim(const string& text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  return first == none ? "" : text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

/// Leaves what is in braces whole, and drops empty parts.
std::vector<string> split(const string& text, char separator) {
  std::vector<string> parts;
  string part;
  int depth = 0;
  for (const char c : text + separator) {
    depth += (c == '{') - (c == '}');
    if (c != separator || depth > 0) {
      part += c;
    } else if (string whole = trim(std::exchange(part, "")); !whole.empty()) {
      parts.push_back(std::move(whole));
    }
  }
  return parts;
}

/// Sets `type` if the word is one, such as u32 or pred.
bool read_type(const string& word, Type& type) {
  if (word == "pred") {
    type = {1};
    return true;
  }
  if (word.size() < 2 || !std::strchr("usbf", word[0]) || word.find_first_not_of("0123456789", 1) != none) return false;
  type = {std::stoi(word.substr(1)), word[0] == 's', word[0] == 'f'};
  return true;
}

/// An instruction's name, with the modifiers that are modelled or that change nothing here.
struct Syntax {
  Op op;
  string modifiers;
};

const std::map<string, Syntax>& instruction_set() {
  static const string scopes = " cta gpu sys relaxed acquire release acq_rel";
  static const string access = "global shared local param v2 v4 volatile weak nc ca cg cs lu cv wb wt" + scopes;
  static const string atomic = "global shared add or and min max cas exch" + scopes;
  // clang-format off
  static const std::map<string, Syntax> known{
      {"add", {Op::add, "rn"}}, {"sub", {Op::sub, "rn"}}, {"mul", {Op::mul, "rn lo hi wide"}},
      {"mad", {Op::mad, "lo hi wide"}}, {"fma", {Op::fma, "rn"}}, {"div", {Op::div, "rn"}}, {"rem", {Op::rem}},
      {"abs", {Op::abs}}, {"neg", {Op::neg}}, {"min", {Op::min}}, {"max", {Op::max}},
      {"sqrt", {Op::sqrt, "rn"}}, {"rcp", {Op::rcp, "rn"}}, {"copysign", {Op::copysign}},
      {"and", {Op::bit_and}}, {"or", {Op::bit_or}}, {"xor", {Op::bit_xor}}, {"not", {Op::bit_not}},
      {"shl", {Op::shl}}, {"shr", {Op::shr}}, {"shf", {Op::shf, "l r wrap clamp"}},
      {"popc", {Op::popc}}, {"clz", {Op::clz}}, {"brev", {Op::brev}}, {"bfind", {Op::bfind, "shiftamt"}},
      {"bfi", {Op::bfi}}, {"bfe", {Op::bfe}}, {"prmt", {Op::prmt}},
      {"mov", {Op::mov}}, {"cvt", {Op::cvt, "rn rzi rmi rpi rni"}},
      {"cvta", {Op::cvta, "to global shared local param"}},
      {"selp", {Op::selp}}, {"setp", {Op::setp, "eq ne lt le gt ge equ neu ltu leu gtu geu num nan"}},
      {"ld", {Op::ld, access}}, {"st", {Op::st, access}}, {"atom", {Op::atom, atomic}}, {"red", {Op::atom, atomic}},
      {"activemask", {Op::activemask}}, {"match", {Op::match, "sync any"}},
      {"shfl", {Op::shfl, "sync up down bfly idx"}}, {"vote", {Op::vote, "sync all any ballot"}},
      {"redux", {Op::redux, "sync add"}}, {"mma", {Op::mma, "sync aligned m8n8k16 row col"}},
      {"bar", {Op::barrier, "sync cta warp red or"}}, {"barrier", {Op::barrier, "sync cta aligned red or"}},
      {"bra", {Op::bra, "uni"}}, {"ret", {Op::ret, "uni"}}, {"exit", {Op::ret}}, {"trap", {Op::trap}},
      {"nanosleep", {Op::nanosleep}}, {"membar", {Op::fence, "cta gl sys"}}, {"fence", {Op::fence, "sc" + scopes}},
      {"griddepcontrol", {Op::fence, "wait launch_dependents"}}};
  // clang-format on
  return known;
}

/// The parts of an instruction's name, such as ld, global and u32.
struct Words {
  std::vector<string> all;

  [[nodiscard]] bool has(const char* word) const { return std::find(all.begin() + 1, all.end(), word) != all.end(); }

  template <class T>
  [[nodiscard]] T choose(std::initializer_list<std::pair<const char*, T>> choices) const {
    for (const auto& [word, value] : choices)
      if (has(word)) return value;
    return T{};
  }
};

/// A rough count of machine instructions: moves vanish, and divisions and roots become sequences.
int cost_of(const Instruction& in) {
  switch (in.op) {
    case Op::mov:
    case Op::cvta: return 0;
    case Op::ld: return in.space == Space::parameter ? 0 : 1;
    case Op::cvt: return in.type.is_float || in.source_type.is_float ? 1 : 0;
    case Op::sqrt:
    case Op::rcp:
    case Op::div:
    case Op::rem: return in.type.is_float ? 8 : 16;
    default: return 1;
  }
}

class Parser {
 public:
  explicit Parser(Kernel& kernel) : kernel_(kernel) {}

  void run() {
    const string& source = kernel_.source;
    for (const char* name : special_registers) scopes_[0][name] = kernel_.registers++;
    scopes_[0]["_"] = kernel_.registers++;
    for (const string& parameter : split(source.substr(1, source.find(')') - 1), ','))
      kernel_.parameters.push_back(declare(parameter, kernel_.parameter_bytes));
    if (const std::size_t at = source.find(".maxntid"); at != none) kernel_.max_threads = std::atoi(&source[at + 9]);
    read_body();
    for (const auto& [place, label] : branches_) {
      if (!labels_.contains(label)) unsupported("the label " + label);
      kernel_.code[place].target = labels_[label];
    }
    if (dynamic_shared_ >= 0) {
      kernel_.shared_bytes = (kernel_.shared_bytes + 15) / 16 * 16;
      kernel_.constants.emplace_back(dynamic_shared_, kernel_.shared_bytes);
    }
    if (kernel_.parameter_bytes > 4096) fault("more than 4096 bytes of parameters in " + kernel_.name);
    if (kernel_.shared_bytes > default_shared_bytes) fault("too much static shared memory in " + kernel_.name);
  }

 private:
  [[noreturn]] void unsupported(const string& what) const {
    fault("unsupported: " + what + " in " + kernel_.name + " | " + statement_);
  }

  void read_body() {
    const string& source = kernel_.source;
    for (std::size_t i = source.find("\n{") + 2; i < source.size(); ++i) {
      const char c = source[i];
      if (std::isspace(c)) continue;
      if (c == '{') {
        scopes_.emplace_back();
      } else if (c == '}') {
        scopes_.pop_back();
      } else if (c == '/' || (source.compare(i, 4, ".loc") == 0 && std::isspace(source[i + 4]))) {
        i = source.find('\n', i);
      } else if (c == '$') {
        const std::size_t end = source.find(':', i);
        labels_[source.substr(i, end - i)] = static_cast<int>(kernel_.code.size());
        i = end;
      } else {
        const std::size_t end = source.find(';', i);
        statement_ = source.substr(i, end - i);
        std::ranges::replace_if(statement_, [](char s) { return s == '\t' || s == '\n'; }, ' ');
        c == '.' ? read_directive() : read_instruction();
        i = end;
      }
    }
  }

  void read_directive() {
    if (statement_.starts_with(".shared")) {
      declare(statement_, kernel_.shared_bytes);
    } else if (statement_.starts_with(".local")) {
      declare(statement_, kernel_.local_bytes);
    } else if (statement_.starts_with(".reg")) {
      for (const string& name : split(statement_.substr(statement_.find(' ', 6)), ',')) {
        if (name.ends_with('>')) {
          families_.insert(name.substr(0, name.find('<')));
        } else {
          scopes_.back()[name] = kernel_.registers++;
        }
      }
    } else if (statement_.starts_with(".param")) {
      unsupported("a call of a device function");
    } else if (!statement_.starts_with(".pragma")) {
      unsupported("a directive");
    }
  }

  /// Places a variable at the end of a space that holds `used` bytes.
  Variable declare(const string& declaration, int& used) {
    const std::vector<string> words = split(declaration, ' ');
    int alignment = 1;
    Type type;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      if (words[i] == ".align") alignment = std::stoi(words[i + 1]);
      read_type(words[i].substr(1), type);
    }
    int bytes = type.bits / 8;
    alignment = std::max(alignment, bytes);
    const std::size_t bracket = words.back().find('[');
    if (bracket != none) bytes *= std::atoi(&words.back()[bracket + 1]);
    const int offset = (used + alignment - 1) / alignment * alignment;
    addresses_[words.back().substr(0, bracket)] = offset;
    used = offset + bytes;
    return {offset, bytes};
  }

  int constant(u64 value) {
    const auto [entry, is_new] = constants_.try_emplace(value, kernel_.registers);
    if (is_new) kernel_.constants.emplace_back(kernel_.registers++, value);
    return entry->second;
  }

  /// The register for a literal, a variable's address or a register's name.
  int register_of(const string& name) {
    if (name.size() > 9 && (name.starts_with("0f") || name.starts_with("0d")))
      return constant(std::stoull(name.substr(2), nullptr, 16));
    if (name[0] == '-') return constant(std::stoll(name, nullptr, 0));
    if (std::isdigit(name[0])) return constant(std::stoull(name, nullptr, 0));
    if (addresses_.contains(name)) return constant(addresses_[name]);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope)
      if (scope->contains(name)) return (*scope)[name];
    if (families_.contains(name.substr(0, name.find_last_not_of("0123456789") + 1)))
      return scopes_[0][name] = kernel_.registers++;
    if (name == "WARP_SZ") return constant(32);

    const auto variable = kernel_.file_variables->find(name);
    if (variable == kernel_.file_variables->end()) unsupported("the symbol " + name);
    if (!variable->second.starts_with(".extern"))
      return constant(declare(variable->second, kernel_.shared_bytes).offset);
    if (dynamic_shared_ < 0) dynamic_shared_ = kernel_.registers++;
    return dynamic_shared_;
  }

  void read_instruction() {
    Instruction in;
    in.text = statement_.substr(0, 60);
    string rest = statement_;
    if (rest[0] == '@') {
      const std::size_t end = rest.find(' ');
      in.guard_negated = rest[1] == '!';
      in.guard = register_of(rest.substr(1 + in.guard_negated, end - 1 - in.guard_negated));
      rest = trim(rest.substr(end));
    }
    const std::size_t end = std::min(rest.find(' '), rest.size());
    const Words words{split(rest.substr(0, end), '.')};
    read_name(words, in);
    if (in.op == Op::bra) {
      branches_.emplace_back(kernel_.code.size(), trim(rest.substr(end)));
    } else {
      if (words.all[0] == "red") in.operands.push_back({register_of("_")});  // An atom whose result is dropped.
      for (const string& operand : split(rest.substr(end), ',')) read_operand(operand, in);
    }
    read_mode(words, in);
    in.cost = cost_of(in);
    kernel_.code.push_back(std::move(in));
  }

  void read_name(const Words& words, Instruction& in) const {
    const auto syntax = instruction_set().find(words.all[0]);
    if (syntax == instruction_set().end()) unsupported("the instruction " + words.all[0]);
    in.op = syntax->second.op;
    const string allowed = ' ' + syntax->second.modifiers + ' ';
    for (std::size_t i = 1; i < words.all.size(); ++i) {
      const string& word = words.all[i];
      if (Type type; read_type(word, type)) {
        if (type.bits > 64 || (type.is_float && type.bits != 32)) unsupported("the type " + word);
        (in.type.bits == 0 ? in.type : in.source_type) = type;
      } else if (allowed.find(' ' + word + ' ') == none) {
        unsupported("the modifier ." + word);
      }
    }
    in.space = words.choose<Space>(
        {{"global", Space::global}, {"shared", Space::shared}, {"local", Space::local}, {"param", Space::parameter}});
    in.is_volatile = words.has("volatile") || words.has("relaxed") || words.has("acquire");
  }

  void read_operand(const string& operand, Instruction& in) {
    std::vector<int>& registers = in.operands.emplace_back();
    const bool is_enclosed = operand[0] == '[' || operand[0] == '{';
    const string inner = is_enclosed ? operand.substr(1, operand.size() - 2) : operand;
    if (operand[0] == '[') {
      const std::size_t plus = inner.find('+');
      if (plus != none) in.offset = std::stoll(inner.substr(plus + 1));
      registers.push_back(register_of(trim(inner.substr(0, plus))));
    } else {
      for (const string& name : split(inner, is_enclosed ? ',' : '|')) registers.push_back(register_of(name));
    }
  }

  void read_mode(const Words& words, Instruction& in) const {
    using enum Mode;
    switch (in.op) {
      case Op::mul:
      case Op::mad:
        if (in.op == Op::mad && in.type.is_float) unsupported("mad.f32");
        in.mode = words.choose<Mode>({{"hi", hi}});
        break;
      case Op::setp:
        // clang-format off
        in.outcomes = words.choose<u8>({
            {"eq", equal}, {"ne", less | greater}, {"lt", less}, {"le", less | equal}, {"gt", greater},
            {"ge", greater | equal}, {"num", less | equal | greater}, {"nan", unordered},
            {"equ", equal | unordered}, {"neu", less | greater | unordered}, {"ltu", less | unordered},
            {"leu", less | equal | unordered}, {"gtu", greater | unordered}, {"geu", greater | equal | unordered}});
        // clang-format on
        if (in.operands[0].size() != 1) unsupported("setp with two results");
        break;
      case Op::cvt:
        in.mode = words.choose<Mode>({{"rzi", toward_zero}, {"rmi", downward}, {"rpi", upward}, {"rni", nearest}});
        break;
      case Op::atom:
        in.mode = words.choose<Mode>(
            {{"add", add}, {"or", bit_or}, {"and", bit_and}, {"min", min}, {"max", max}, {"cas", cas}, {"exch", exch}});
        if (in.type.is_float) unsupported("an atomic on floats");
        break;
      case Op::shfl:
        in.mode = words.choose<Mode>({{"up", up}, {"down", down}, {"bfly", butterfly}, {"idx", index}});
        break;
      case Op::vote: in.mode = words.choose<Mode>({{"all", all}, {"any", any}, {"ballot", ballot}}); break;
      case Op::cvta: in.mode = words.choose<Mode>({{"to", to_space}}); break;
      case Op::bfind: in.mode = words.choose<Mode>({{"shiftamt", shift_amount}}); break;
      case Op::shf:
        if (words.has("clamp")) {
          in.mode = words.has("l") ? left_clamped : right_clamped;
        } else {
          in.mode = words.has("l") ? left : right;
        }
        break;
      case Op::mma:
        if (words.all[words.all.size() - 3] != "s8") unsupported("mma whose first factor is not s8");
        if (words.all[words.all.size() - 2] == "s8") in.mode = signed_bytes;
        break;
      case Op::barrier:
        if (words.has("warp")) in.op = Op::warp_barrier;
        if (words.has("red")) in.op = Op::barrier_or;
        if (in.operands.size() != (in.op == Op::barrier_or ? 3U : 1U)) unsupported("a barrier for part of a block");
        if (in.op != Op::warp_barrier && in.guard >= 0) unsupported("a barrier under a predicate");
        break;
      default: break;
    }
  }

  Kernel& kernel_;
  string statement_;
  std::vector<std::map<string, int>> scopes_{1};  ///< Registers by name, for each level of braces.
  std::set<string> families_;                     ///< Such as %r, for the registers declared as %r<20>.
  std::map<string, int> addresses_;
  std::map<u64, int> constants_;
  std::map<string, int> labels_;
  std::vector<std::pair<std::size_t, string>> branches_;
  int dynamic_shared_ = -1;  ///< The register with its address.
};

}  // namespace

void parse(Kernel& kernel) {
  if (!std::exchange(kernel.is_parsed, true)) Parser(kernel).run();
}

}  // namespace ptxsim
