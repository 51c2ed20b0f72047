// SPDX-License-Identifier: LGPL-2.1-or-later
// False motion alarms, and how soon a drawn walker raises one.
//
//     alarm-benchmark SEED PICTURE   in made-up weather, at 10, 15 and 25 frames a second
//     alarm-benchmark CLIP...        in clips from a fixed camera, in which only the weather moves
#include <cstdio>
#include <span>

#include "background/motion_alarm.h"
#include "support/footage.h"
#include "support/program.h"
#include "support/weather.h"

namespace spot::test {
namespace {

using namespace std::chrono_literals;
using background::MotionAlarm;

constexpr Duration kLength = 8s;
constexpr int kWalkers = 8;  // Of each height.

struct Film {
  std::vector<cv::Mat> frames;
  Duration period;

  int framesIn(Duration time) const { return int(time / period); }
};

struct Tally {
  int falseAlarms = 0;
  Duration alarmed{};
  Duration watched{};
  std::vector<Duration> delays[2];  ///< For each of kHeights.
};
constexpr int kHeights[] = {20, 50};

cv::Mat greyOf(OwnedFrame& frame) {
  const Plane<std::uint8_t> luma = frame.plane(0);
  return cv::Mat(luma.height, luma.width, CV_8U, luma.data, luma.stride).clone();
}

bool show(MotionAlarm& alarm, const cv::Mat& frame, Duration period,
          const background::AlarmSettings& settings = {}) {
  return alarm.update({frame.data, frame.cols, frame.rows, long(frame.step)}, Range::Full, period,
                      settings);
}

/// From the first frame that shows the walker to an alarm at the walker, or 2 s.
Duration delayFor(const Film& film, const Walker& walker, int arrival) {
  MotionAlarm alarm;
  cv::Point2d place(-1e6, 0);
  const background::AlarmSettings settings{.watches = [&](PointF point) {
    return cv::norm(cv::Point2d(point.x, point.y) - place) < walker.height;
  }};
  for (int i = std::max(arrival - film.framesIn(1s), 0); i < arrival; ++i)
    show(alarm, film.frames[i], film.period, settings);
  Duration time{};
  for (int i = arrival; i < std::ssize(film.frames) && time < 2s; ++i, time += film.period) {
    place = walker.placeAt(inSeconds(time));
    if (show(alarm, walker.drawnOn(film.frames[i], inSeconds(time)), film.period, settings))
      return time;
  }
  return 2s;
}

void score(const Film& film, cv::RNG& random, Tally& tally) {
  MotionAlarm alarm;
  for (const cv::Mat& frame : film.frames) {
    tally.falseAlarms += show(alarm, frame, film.period) && alarm.moving();
    tally.alarmed += alarm.moving() ? film.period : Duration{};
    tally.watched += film.period;
  }
  for (int i = 0; i < 2 * kWalkers; ++i) {
    const int arrival = random.uniform(1, int(film.frames.size()) - film.framesIn(2s));
    const cv::Mat& scene = film.frames[arrival];
    Walker walker{{random.uniform(0.2, 0.8) * scene.cols, random.uniform(0.3, 0.9) * scene.rows}};
    walker.height = kHeights[i % 2];
    walker.pace *= random.uniform(0, 2) == 0 ? 1 : -1;
    // Half are lighter than the scene, and so are those for whom it is too dark.
    const int behind = scene.at<std::uint8_t>(walker.start);
    walker.contrast = behind < 50 || (i % 4 < 2 && behind < 200) ? 50 : -50;
    tally.delays[i % 2].push_back(delayFor(film, walker, arrival));
  }
}

void print(const std::string& name, Tally tally) {
  std::printf("%-24s %3d in %3.0f s, for %4.1f s", name.c_str(), tally.falseAlarms,
              inSeconds(tally.watched), inSeconds(tally.alarmed));
  for (std::vector<Duration>& delays : tally.delays) {
    std::ranges::sort(delays);
    const auto within = [&](Duration limit) {
      return std::ranges::upper_bound(delays, limit) - delays.begin();
    };
    std::printf("   %2td, %2td of %2zu, %.2f s", within(500ms), within(1500ms), delays.size(),
                inSeconds(delays[delays.size() / 2]));
  }
  std::printf("\n");
}

void scoreMadeUpWeather(int seed, const std::string& path) {
  const cv::Mat scene = greyOf(readClip(path, {.frames = 1}).frames.at(0));
  cv::RNG random(seed);
  cv::Mat noise(scene.rows + 64, scene.cols + 64, CV_8S);
  random.fill(noise, cv::RNG::NORMAL, 0, 3);
  for (const auto& [name, weather] : allWeathers(seed)) {
    Tally tally;
    for (const int rate : {10, 15, 25}) {
      Film film{{}, Duration(1s) / rate};
      for (Duration time{}; time < kLength; time += film.period) {
        const cv::Rect part({random.uniform(0, 64), random.uniform(0, 64)}, scene.size());
        cv::add(weather(scene, inSeconds(time)), noise(part), film.frames.emplace_back(),
                cv::noArray(), CV_8U);
      }
      score(film, random, tally);
    }
    print(name, tally);
  }
}

void scoreClip(const std::string& path) {
  Clip clip = readClip(path, {.frames = 450});
  Film film{{}, clip.period};
  std::ranges::transform(clip.frames, std::back_inserter(film.frames), greyOf);
  cv::RNG random(1);
  Tally tally;
  score(film, random, tally);
  print(path.substr(path.rfind('/') + 1), tally);
}

}  // namespace

void runProgram(const Arguments& arguments) {
  cv::setNumThreads(0);
  std::printf("%-24s %-25s   Walkers of 20 and of 50 px: within 0.5 s, within 1.5 s, median\n", "",
              "False alarms");
  if (arguments.empty())
    scoreMadeUpWeather(1, samplePath("vtest.avi"));
  else if (arguments.size() == 2 &&
           arguments[0].find_first_not_of("0123456789") == std::string::npos)
    scoreMadeUpWeather(std::stoi(arguments[0]), arguments[1]);
  else
    std::ranges::for_each(arguments, scoreClip);
}

}  // namespace spot::test
