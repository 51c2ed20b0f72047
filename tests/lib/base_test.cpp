// SPDX-License-Identifier: LGPL-2.1-or-later
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <vector>

#include "base/cpu_quota.h"
#include "base/free_list.h"
#include "base/pacer.h"
#include "base/parse.h"
#include "base/workers.h"
#include "support/files.h"

namespace spot {
namespace {

using namespace std::chrono_literals;

constexpr Duration kBudget = 200ms;
constexpr Duration kPeriod = 40ms;

/// A live stream whose frames each cost `cost[pace]`, and arrive `lag` after they are due.
struct Stream {
  void run(int frames, std::array<Duration, 3> cost, Duration lag = 0s) {
    paces = {};
    for (int i = 0; i < frames; ++i) {
      due += kPeriod;
      now = std::max(now, due + lag);
      const auto pace = size_t(pacer.pace(now - due, kBudget, now));
      ++paces[pace];
      now += cost[pace];
      longestDelay = std::max(longestDelay, now - due - lag);
    }
  }

  Pacer pacer;
  Duration due{}, now{}, longestDelay{};
  std::array<int, 3> paces{};
};

std::optional<int> coresWith(const std::string& groups, std::map<std::string, std::string> files) {
  const test::Scratch root;
  files["../../../proc/self/cgroup"] = groups;
  for (const auto& [name, text] : files) {
    const auto path = std::filesystem::path("sys/fs/cgroup/" + name).lexically_normal();
    std::filesystem::create_directories(root.path(path.parent_path()));
    root.write(path, text);
  }
  return coresInQuota(root.folder());
}

TEST(CpuQuota, IsTheLeastOfAGroupAndItsAncestorsRoundedUp) {
  EXPECT_EQ(coresWith("0::/\n", {{"cpu.max", "150000 100000\n"}}), 2);
  EXPECT_EQ(coresWith("0::/a/b:c/d\n", {{"a/cpu.max", "800000 100000\n"},
                                        {"a/b:c/cpu.max", "300000 100000\n"},
                                        {"a/b:c/d/cpu.max", "max 100000\n"}}),
            3);
  EXPECT_EQ(coresWith("5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n0::/\n",
                      {{"cpu,cpuacct/cpu.cfs_quota_us", "20000\n"},
                       {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}),
            1);
}

TEST(CpuQuota, IsAbsentWithoutALimit) {
  EXPECT_EQ(coresWith("", {}), std::nullopt);
  EXPECT_EQ(coresWith("0::/\n", {{"cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(coresWith("1:cpu:/\n",
                      {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
            std::nullopt);
}

TEST(Pacer, DelayStaysWithinTheBudgetUnderAnyOverloadAndThenRecovers) {
  for (Duration late = 5ms; late <= 60ms; late += 1ms) {
    Stream stream;
    stream.run(5000, {65ms, late, 1ms});
    EXPECT_LE(stream.longestDelay, kBudget) << late.count();
    stream.run(25, {5ms, 2ms, 1ms});
    stream.run(25, {5ms, 2ms, 1ms});
    EXPECT_EQ(stream.paces[0], 25);
  }
}

TEST(Pacer, ADelayThatIsNotOursIsWrittenOff) {
  for (const Duration lag : {100ms, 3000ms}) {
    Stream stream;
    stream.run(30, {5ms, 2ms, 1ms}, lag);
    stream.run(100, {5ms, 2ms, 1ms}, lag);
    EXPECT_EQ(stream.paces[0], 100);
  }
}

TEST(Parse, ANumberIsAllOfTheTextAndFitsItsType) {
  EXPECT_EQ(parseNumber<std::uint8_t>("255"), 255);
  EXPECT_EQ(parseNumber<double>("-1.5"), -1.5);
  for (const char* text : {"", "256", "-1", "1x", " 1", "1.0"})
    EXPECT_FALSE(parseNumber<std::uint8_t>(text)) << text;
}

TEST(Parse, ListsLoseTheirEmptyPiecesAndTextItsBlanks) {
  EXPECT_EQ(split(",a b;;c,", ",;"), (std::vector<std::string_view>{"a b", "c"}));
  EXPECT_EQ(trimmed("\t a b "), "a b");
  EXPECT_EQ(trimmed("  "), "");
}

TEST(Workers, RunsEachJobOnceAndPassesOnExceptions) {
  Workers workers(2);
  std::vector<std::atomic<int>> runs(1000);
  workers.forEach(1000, [&](int index, int worker) { runs[index] += worker < workers.count(); });
  EXPECT_TRUE(std::ranges::all_of(runs, [](int count) { return count == 1; }));
  EXPECT_THROW(workers.forEach(4, [](int, int) { throw std::range_error("job"); }),
               std::range_error);
}

TEST(FreeList, RecyclesAndItsObjectsOutliveIt) {
  std::shared_ptr<int> kept;
  {
    FreeList<int> list;
    *list.acquire() = 7;
    kept = list.acquire();
    EXPECT_EQ(*list.acquire(), 0);
  }
  EXPECT_EQ(*kept, 7);
}

}  // namespace
}  // namespace spot
