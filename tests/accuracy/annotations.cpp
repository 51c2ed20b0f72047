// SPDX-License-Identifier: LGPL-2.1-or-later
#include "accuracy/annotations.h"

#include <cstdio>
#include <functional>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "support/files.h"

namespace spot::test {
namespace {

void forEachLine(const std::string& path, const std::function<void(const std::string&)>& read) {
  std::istringstream lines(readFile(path));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    try {
      if (line.find_first_not_of(" \r") != std::string::npos)
        read(line);
    } catch (const std::exception& error) {
      throw std::runtime_error(path + ":" + std::to_string(number) + ": " + error.what());
    }
  }
}

}  // namespace

const std::vector<Annotation>& onFrame(const Annotations& annotations, int frame) {
  static const std::vector<Annotation> none;
  const auto found = annotations.find(frame);
  return found == annotations.end() ? none : found->second;
}

Annotations readJsonLines(const std::string& path) {
  Annotations annotations;
  forEachLine(path, [&](const std::string& line) {
    const auto record = nlohmann::json::parse(line);
    auto& frame = annotations[record.at("frame").get<int>()];
    for (const auto& object : record.at("objects")) {
      frame.push_back({{object.at("x"), object.at("y"), object.at("width"), object.at("height")},
                       object.value("id", 0),
                       object.value("confidence", 1.0),
                       object.value("label", "")});
    }
  });
  return annotations;
}

Annotations readMot(const std::string& path) {
  Annotations annotations;
  forEachLine(path, [&](const std::string& line) {
    int frame = 0;
    Annotation row;
    BoxF& box = row.box;
    if (std::sscanf(line.c_str(), "%d,%d,%f,%f,%f,%f,%lf", &frame, &row.id, &box.x, &box.y,
                    &box.width, &box.height, &row.confidence) != 7)
      throw std::runtime_error("not frame,id,left,top,width,height,confidence");
    --box.x;
    --box.y;
    annotations[frame - 1].push_back(row);
  });
  return annotations;
}

Annotations readTargetBoxes(const std::string& path) {
  Annotations annotations;
  forEachLine(path, [&](const std::string& line) {
    BoxF box;
    if (std::sscanf(line.c_str(), "%f,%f,%f,%f", &box.x, &box.y, &box.width, &box.height) != 4)
      throw std::runtime_error("not x,y,width,height");
    auto& frame = annotations[int(annotations.size())];
    if (!box.empty())
      frame.push_back({box});
  });
  if (onFrame(annotations, 0).empty())
    throw std::runtime_error(path + ": the target is not in view on the first frame");
  return annotations;
}

std::string motDetections(const Annotations& detections) {
  std::ostringstream rows;
  for (const auto& [frame, objects] : detections) {
    for (const Annotation& one : objects) {
      rows << frame + 1 << ",-1," << one.box.x + 1 << ',' << one.box.y + 1 << ',' << one.box.width
           << ',' << one.box.height << ',' << one.confidence << ",-1,-1,-1\n";
    }
  }
  return rows.str();
}

}  // namespace spot::test
