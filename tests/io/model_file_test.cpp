#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <sys/resource.h>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/files/envelope.hpp>
#include <multilabel/io/model_file.hpp>

#include "reading.hpp"

namespace multilabel::testing::model_files {

using namespace reading;
using namespace std::string_literals;

struct toy {
  static constexpr std::string_view tag = "toy";
  int count = 0;
  std::vector<float> weights = {};

  [[nodiscard]] auto fields() const { return std::tie(count, weights); }
  bool operator==(const toy&) const = default;
};

const toy small{-2, {1.5F}};

std::string bytes_of(const toy& model) {
  std::ostringstream stream;
  save(model, stream);
  return stream.str();
}

std::string enveloped(std::string_view body, std::uint32_t version = 1) {
  std::string bytes;
  detail::write_envelope(body, [&](std::string_view piece) { bytes += piece; }, version);
  return bytes;
}

template <class Model = toy>
::testing::AssertionResult rejects(const std::string& bytes, words message) {
  return throws<file_error>([&] { return load<Model>(std::istringstream(bytes)); }, message);
}

// The checksums are zlib's.
TEST(ModelFile, Version1IsFixedToTheByte) {
  const std::string file =
      "\x89MLM\r\n\x1A\n"
      "\x01\0\0\0"
      "\x0A\0\0\0\0\0\0\0"
      "\xF7\x6A\xCD\xE5"
      "\x03toy\x03\x01\0\0\xC0\x3F"
      "\x2E\xC7\xA1\x13"s;
  EXPECT_EQ(bytes_of(small), file);
  EXPECT_EQ(load<toy>(std::istringstream(file)), small);
  EXPECT_EQ(detail::crc32("123456789"), 0xCBF43926U);
}

TEST(ModelFile, TheChecksumIsThatOfZipWhereverTheBytesAreCut) {
  const std::string text = "The quick brown fox jumps over the lazy dog";
  for (std::size_t cut = 0; cut <= text.size(); ++cut) {
    EXPECT_EQ(detail::crc32(text.substr(cut), detail::crc32(text.substr(0, cut))), 0x414FA339U) << cut;
  }
}

TEST(ModelFile, AStreamIsLeftJustAfterTheModel) {
  const toy large{7, std::vector<float>(300'000, 0.25F)};
  std::istringstream stream(bytes_of(large) + bytes_of(small));
  EXPECT_EQ(load<toy>(stream), large);
  EXPECT_EQ(load<toy>(stream), small);
}

TEST(ModelFile, EveryCutIsReportedAsTruncation) {
  const std::string file = bytes_of(small);
  for (std::size_t size = 1; size < file.size(); ++size)
    EXPECT_TRUE(rejects(file.substr(0, size), {"truncated"})) << size;
  EXPECT_TRUE(rejects("", {"empty"}));
}

TEST(ModelFile, EveryFlippedBitIsReportedAsCorruption) {
  for (std::size_t bit = 32; bit < 8 * bytes_of(small).size(); ++bit) {
    std::string file = bytes_of(small);
    file[bit / 8] = static_cast<char>(file[bit / 8] ^ (1 << (bit % 8)));
    EXPECT_TRUE(rejects(file, {"corrupt"})) << bit;
  }
}

TEST(ModelFile, TellsForeignNewerAndOtherModelsApart) {
  EXPECT_TRUE(rejects("tempo,calm\n1,1\n", {"not a model file"}));
  EXPECT_TRUE(rejects(enveloped("anything", 99), {"version 99", "newer release"}));
  EXPECT_TRUE(rejects(enveloped("anything", 0), {"corrupt", "version"}));
  EXPECT_TRUE(rejects(enveloped("\x05other"), {"'other'", "'toy'"}));
  EXPECT_TRUE(rejects(bytes_of(small).erase(4, 1), {"binary mode"}));
}

/// `toy` as a release after the next might have it.
struct later_toy {
  static constexpr std::string_view tag = "toy";
  int count = 0;
  std::vector<float> weights = {};
  std::string note = {};

  [[nodiscard]] auto fields() const { return std::tuple_cat(std::tie(count, weights), detail::since<99>(note)); }
};

TEST(ModelFile, HasTheEarliestVersionThatHoldsTheModel) {
  std::ostringstream plain;
  save(later_toy{small.count, small.weights}, plain);
  EXPECT_EQ(plain.str(), bytes_of(small));
  EXPECT_EQ(load<later_toy>(std::istringstream(bytes_of(small))).weights, small.weights);
  std::ostringstream noted;
  save(later_toy{.note = "new"}, noted);
  EXPECT_EQ(noted.str(), enveloped("\x03toy\0\0\x03new"s, 99));
}

TEST(ModelFile, TrustsNoSize) {
  std::string header = std::string(detail::model_magic) + "\x01\0\0\0"s + std::string(8, '\xFF');
  detail::writer checksum;
  checksum.fixed(detail::crc32(header));
  EXPECT_TRUE(rejects(header + checksum.bytes() + "short", {"truncated"}));
  EXPECT_TRUE(rejects(enveloped("\x03toy\x03\xFF\xFF\xFF\xFF\xFF\x01"), {"corrupt"}));
  EXPECT_TRUE(rejects(enveloped("\x03toy\x03\0more"s), {"corrupt", "left over"}));
}

TEST(ModelFile, AConstructorsRefusalBecomesAFileErrorThatNamesTheFile) {
  const test_folder folder;
  const std::string path = folder.write("twins.model", enveloped("\x02\x02\x01x\0\x01x\0"s));
  EXPECT_TRUE(throws<file_error>([&] { return load<schema>(path); }, {"twins.model", "corrupt", "two columns"}));
  folder.write("twins.model", bytes_of(small) + "x");
  EXPECT_TRUE(throws<file_error>([&] { return load<toy>(path); }, {"twins.model", "bytes follow"}));
}

TEST(ModelFile, ReplacesAFileAndKeepsItsLinksAndPermissions) {
  namespace fs = std::filesystem;
  const test_folder folder;
  const std::string path = folder.write("a.model", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, folder / "latest");
  save(small, folder / "latest");
  EXPECT_EQ(load<toy>(path), small);
  EXPECT_TRUE(fs::is_symlink(folder / "latest"));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(folder.entries(), 2);
}

TEST(ModelFile, AFullDiskLeavesTheOldModelWhole) {
  const test_folder folder;
  const std::string path = folder / "a.model";
  save(small, path);
  // A limit on the size of files fails a write as a full disk does.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{.rlim_cur = 100, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const auto fails = [&](std::size_t weights) {
    return throws<file_error>([&] { save(toy{1, std::vector<float>(weights)}, path); },
                              {"a.model", "cannot be written"});
  };
  const auto on_flush = fails(100);
  const auto on_write = fails(10'000);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(on_flush);
  EXPECT_TRUE(on_write);
  EXPECT_EQ(load<toy>(path), small);
  EXPECT_EQ(folder.entries(), 1);
}

TEST(ModelFile, NamesATargetThatCannotBeWritten) {
  const test_folder folder;
  EXPECT_TRUE(throws<file_error>([&] { save(small, folder / "none/a.model"); }, {"none/a.model", "cannot be written"}));
  EXPECT_TRUE(throws<file_error>([&] { save(small, folder / ""); }, {"cannot be written"}));
  std::ofstream closed;
  EXPECT_TRUE(throws<file_error>([&] { save(small, closed); }, {"stream"}));
}

}  // namespace multilabel::testing::model_files
