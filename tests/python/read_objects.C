// Prints sums over the files of test_without_root.py, which it reads as a user's program or O2 would.
namespace o2::dataformats {
struct IOMCTruthContainerView {
  int N1 = 0;
  int N2 = 0;
  const char* part1 = nullptr;   //[N1]
  const char* part2 = nullptr;   //[N1]
  const char* part3 = nullptr;   //[N1]
  const char* part4 = nullptr;   //[N1]
  const char* part5 = nullptr;   //[N1]
  const char* part6 = nullptr;   //[N1]
  const char* part7 = nullptr;   //[N1]
  const char* part8 = nullptr;   //[N1]
  const char* part9 = nullptr;   //[N1]
  const char* part10 = nullptr;  //[N2]
  static short Class_Version() { return 1; }
};
}  // namespace o2::dataformats

void read_objects() {
  TFile table("all.root");
  TTreeReader rows("folder/table", &table);
  TTreeReaderValue<ULong64_t> number(rows, "u8");
  TTreeReaderArray<unsigned short> shorts(rows, "u2_list");
  TTreeReaderValue<std::vector<long>> longs(rows, "i8_list");
  TTreeReaderValue<std::vector<float>> floats(rows, "f4_list");
  TTreeReaderValue<std::string> text(rows, "text");
  std::array<long, 5> sums{};
  while (rows.Next()) {
    sums[0] += *number;
    for (const long value : shorts) sums[1] += value;
    for (const long value : *longs) sums[2] += value;
    for (const long value : *floats) sums[3] += value;
    sums[4] += text->size();
  }
  for (const long sum : sums) std::cout << sum << ' ';

  TClass* view = TClass::GetClass("o2::dataformats::IOMCTruthContainerView");
  TFile clusters("clusters.root");
  TTree* tree = clusters.Get<TTree>("tpcrec");
  std::vector<char>* buffer = nullptr;
  auto* labels = new o2::dataformats::IOMCTruthContainerView;
  tree->SetBranchAddress("TPCClusterNative", &buffer);
  tree->SetBranchAddress("TPCClusterNativeMCTruth", &labels, view, kOther_t, true);
  tree->GetEntry(0);
  const auto* last = reinterpret_cast<const unsigned char*>(labels->part10);
  std::cout << buffer->size() << ' ' << std::accumulate(last, last + labels->N2, 0L) << '\n';
}
