// SPDX-License-Identifier: LGPL-2.1-or-later
// Cascade files as people have them, and as they should not.
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>

#include "base/error.h"
#include "cascade/scanner.h"
#include "support/files.h"
#include "support/pipeline.h"

namespace spot::test {
namespace {

using namespace cascade;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

std::string sample(const std::string& name) {
  return readFile(sourcePath("tests/fuzz/seeds/cascade/" + name + ".xml"));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0)
    all += text;
  return all;
}

std::vector<Hit> hitsOf(const Cascade& cascade) {
  Image<std::uint8_t> picture({80, 60});
  for (int y = 0; y < 60; ++y)
    for (int x = 0; x < 80; ++x)
      picture.row(y)[x] = std::uint8_t(x * x * 7 + y * y * 3 + x * y);
  Workers one(1);
  const auto levels = pyramidLevels(picture.size(), cascade.window(), 1.2);
  std::vector<Hit> hits = Scanner().scan(picture.plane(), fullScanJobs(cascade, levels), one);
  EXPECT_FALSE(hits.empty());
  return hits;
}

std::string refusalOf(const std::string& name, Error::Kind kind = Error::Kind::File) {
  try {
    Cascade::load(name);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind);
    EXPECT_THAT(error.what(), HasSubstr(name));
    return error.what();
  }
  return "accepted";
}

class CascadeFile : public testing::Test {
 protected:
  Cascade load(const std::string& content) {
    return Cascade::load(scratch_.write("visage de côté.xml", content));
  }
  std::string refusal(const std::string& content) {
    return refusalOf(scratch_.write("bad.xml", content));
  }

  Scratch scratch_;
};

TEST_F(CascadeFile, IsFoundByAnyFormOfItsName) {
  for (const char* name :
       {"profileface", "profileface.xml", "haarcascade_profileface", "haarcascade_profileface.xml"})
    EXPECT_THAT(Cascade::load(name).path(), EndsWith("/haarcascade_profileface.xml"));
  EXPECT_THAT(Cascade::load("lbpcascade_profileface").path(),
              EndsWith("lbpcascade_profileface.xml"));
  EXPECT_EQ(Cascade::load("silverware").window(), (Size{12, 80}));
  EXPECT_EQ(Cascade::load("frontalface_default").stageCount(), 25);
  EXPECT_THAT(refusalOf("frontalface_defualt", Error::Kind::NotFound), HasSubstr("opencv-data"));
}

TEST_F(CascadeFile, SearchPathComesBeforeOpenCvsFolders) {
  const std::string own = scratch_.write("eye.xml", sample("haar"));
  setenv("SPOTTER_CASCADE_PATH", ("/nowhere::" + scratch_.folder()).c_str(), 1);
  EXPECT_EQ(Cascade::load("eye").path(), own);
  unsetenv("SPOTTER_CASCADE_PATH");
}

TEST_F(CascadeFile, OldFormatIsTheSameCascade) {
  EXPECT_EQ(hitsOf(load(sample("old"))), hitsOf(load(sample("haar"))));
}

TEST_F(CascadeFile, LoadsHoweverItWasSaved) {
  for (const char* name : {"haar", "old", "lbp"}) {
    const std::string clean = sample(name);
    std::string utf16 = "\xFF\xFE";
    for (const char c : clean)
      utf16 += {c, '\0'};
    const std::vector<Hit> expected = hitsOf(load(clean));
    for (const std::string& variant : {
             "\xEF\xBB\xBF" + clean,
             utf16,
             replaced(clean, "\n", "\r\n"),
             replaced(clean, "\n", "\r"),
             replaced(clean, "\n", ""),
             replaced(clean, "\n", "\n\n \t\n"),
             replaced(clean, " ", " \t"),
             replaced(clean, "0.75", "<!-- caf\xE9 -- é --> +7.5E-001 <!-- -->"),
             "\nMy cascade\n" + clean,
             clean.substr(clean.find("<opencv_storage>")),
         })
      EXPECT_EQ(hitsOf(load(variant)), expected) << variant;
  }
}

TEST_F(CascadeFile, LoadsInADecimalCommaLocale) {
  const std::vector<Hit> expected = hitsOf(load(sample("haar")));
  const std::string command = "localedef -i de_DE -f ISO-8859-1 " + quoted(scratch_.path("de"));
  ASSERT_EQ(std::system(command.c_str()), 0) << "Install Debian's locales";
  setenv("LOCPATH", scratch_.folder().c_str(), 1);
  EXPECT_NE(std::setlocale(LC_NUMERIC, "de"), nullptr);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(hitsOf(load(sample("haar"))), expected);
  std::setlocale(LC_NUMERIC, "C");
  unsetenv("LOCPATH");
}

TEST_F(CascadeFile, IsRefusedWhereverItIsCutShort) {
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
  const std::string whole = sample("haar");
  for (size_t length = whole.find("<cascade"); length + 2 < whole.size(); length += 11)
    EXPECT_THAT(refusal(whole.substr(0, length)), HasSubstr("cut short")) << length;
}

TEST_F(CascadeFile, ForeignFilesAreRefusedByName) {
  EXPECT_THAT(refusal("<!DOCTYPE html>\n<html><head><meta charset=utf-8>"), HasSubstr("web page"));
  for (const char* content : {"\x89PNG\r\n\x1A\n", "%YAML:1.0\ncascade:\n", "<svg/>", " \n"})
    EXPECT_THAT(refusal(content), HasSubstr("not an XML file with <opencv_storage>"));
  EXPECT_THAT(refusal("<opencv_storage><camera_matrix/></opencv_storage>"),
              HasSubstr("<camera_matrix> and no cascade"));
  EXPECT_THAT(refusal(replaced(sample("haar"), "HAAR", "HOG")), HasSubstr("of HOG features"));
  EXPECT_THAT(refusal(replaced(sample("haar"), "HAAR", "ICF")), HasSubstr("soft cascade"));
  EXPECT_THAT(refusalOf(scratch_.folder()), HasSubstr("folder"));
  ASSERT_EQ(mkfifo(scratch_.path("pipe").c_str(), 0600), 0);
  EXPECT_THAT(refusalOf(scratch_.path("pipe")), HasSubstr("pipe or a device"));
}

TEST_F(CascadeFile, EachFaultIsNamed) {
  struct Fault {
    const char* sample;
    const char* from;
    const char* to;
    const char* message;
  };
  for (const auto& [name, from, to, message] : std::vector<Fault>{
           {"haar", "0 9 20 9", "0 10 20 9", "not inside the window"},
           {"haar", "0 9 20 9", "-1 9 20 9", "not inside the window"},
           {"haar", "0 9 20 9", "5 9 -2 9", "not inside the window"},
           {"haar", "0 9 20 9", "1 9 2147483647 9", "out of range"},
           {"haar", "0 9 20 9", "0 9 19.5 9", "fraction"},
           {"haar", "8 2 6 4", "3 2 6 4", "not inside the window"},
           {"haar", "8 2 6 4", "8 9 6 4", "not inside the window"},
           {"lbp", "0 1 14 13", "1 1 14 13", "not inside the window"},
           {"haar", "<_>6 6 4 4 2.</_>", "<_>6 6 4 4 2.</_><_>6 6 4 4 2.</_>", "more than 3"},
           {"haar", "0 -1 0 1.5", "0 -1 3 1.5", "3, which is out of range"},
           {"haar", "0 -1 0 1.5", "0 -2 0 1.5", "not there"},
           {"haar", "0 -1 0 1.5", "1 -1 0 1.5", "not there"},
           {"haar", "-1 -2 2", "1 -2 2", "cycle"},
           {"haar", "1 0 1 0.004", "1 1 1 0.004", "two ways"},
           {"old", "<left_node>1", "<left_node>2", "not there"},
           {"haar", "0.75 -0.5", "0.75", "one more leaf"},
           {"lbp", " 7 -8", "", "too few"},
           {"haar", "0.125", "0.125 1", "too many"},
           {"haar", "0.125", "0,125", "\"0,125\" where a number"},
           {"haar", "0.125", ".Nan", "where a number"},
           {"haar", "0.125", "nan", "out of range"},
           {"old", "0.75", "1e39", "out of range"},
           {"haar", "<width>20", "<width>257", "257x18"},
           {"old", "<size>20", "<size>0", "0x18"},
           {"haar", "weakClassifiers", "weak", "has no <weakClassifiers>"},
           {"lbp", "<features>", "<features></features><features>", "is empty"},
       })
    EXPECT_THAT(refusal(replaced(sample(name), from, to)), HasSubstr(message)) << to;
}

TEST_F(CascadeFile, LimitsAreStated) {
  const std::string huge = scratch_.write("huge.xml", "");
  ASSERT_EQ(truncate(huge.c_str(), 1LL << 33), 0);
  EXPECT_THAT(refusalOf(huge), HasSubstr("larger than 16 MiB"));

  EXPECT_THAT(refusal("<opencv_storage>" + repeated("<a>", 300000) + repeated("</a>", 300000) +
                      "</opencv_storage>"),
              HasSubstr("no cascade"));
  EXPECT_THAT(refusal(replaced(sample("haar"), "<stages>", "<stages>" + repeated("<_/>", 1023))),
              HasSubstr("more than 1024"));

  std::string chain;
  for (int node = 1; node <= 32; ++node)
    chain += std::to_string(node) + " 0 0 0 ";
  const std::string deep = replaced(sample("haar"), "0 -1 0 1.5", chain + "0 -1 0 1.5");
  EXPECT_THAT(refusal(replaced(deep, "0.75", repeated("1 ", 33))), HasSubstr("32 deep"));

  std::string heavy = replaced(sample("haar"), "0 0 20 18", "0 0 256 256");
  heavy = replaced(replaced(heavy, ">18<", ">256<"), ">20<", ">256<");
  const std::string stump =
      "<_><internalNodes>0 -1 0 0</internalNodes><leafValues>0 1</leafValues></_>";
  EXPECT_THAT(
      refusal(replaced(heavy, "<weakClassifiers>", "<weakClassifiers>" + repeated(stump, 999))),
      AllOf(HasSubstr("262144"), HasSubstr("smaller window")));
}

TEST(Pyramid, CopesWithAnyPictureAndRefusesEndlessLevels) {
  EXPECT_TRUE(pyramidLevels({1, 1}, {24, 24}, 1.25).empty());
  EXPECT_TRUE(pyramidLevels({}, {24, 24}, 1.25).empty());
  EXPECT_EQ(pyramidLevels({24, 24}, {24, 24}, 1e300).size(), 1U);
  for (const double factor : {1.0, 0.5, double(NAN)})
    EXPECT_THROW(pyramidLevels({640, 480}, {24, 24}, factor), Error);
}

}  // namespace
}  // namespace spot::test
