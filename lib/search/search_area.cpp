// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/search_area.h"

#include <algorithm>
#include <string>

#include "base/box_text.h"
#include "base/error.h"

namespace spot::search {
namespace {

void cutOut(const Box& hole, std::vector<Box>& pieces) {
  std::vector<Box> left;
  for (const Box& piece : pieces) {
    const Box common = intersection(piece, hole);
    if (common.empty()) {
      left.push_back(piece);
      continue;
    }
    for (const Box& side :
         {Box::between(piece.x, piece.y, piece.right(), common.y),
          Box::between(piece.x, common.y, common.x, common.bottom()),
          Box::between(common.right(), common.y, piece.right(), common.bottom()),
          Box::between(piece.x, common.bottom(), piece.right(), piece.bottom())}) {
      if (!side.empty())
        left.push_back(side);
    }
  }
  pieces = std::move(left);
}

std::vector<Box> inPicture(const std::vector<BoxF>& boxes, Size frame, const Mapping& mapping) {
  std::vector<Box> mapped;
  mapped.reserve(boxes.size());
  for (const BoxF& box : boxes)
    mapped.push_back(covering(mapping.toPicture(rescaled(box, frame, mapping.frameSize()))));
  return mapped;
}

}  // namespace

SearchArea::SearchArea(Size picture, std::span<const Box> include, std::span<const Box> exclude) {
  const Box all = Box::of(picture);
  if (include.empty())
    pieces_.push_back(all);
  for (const Box& box : include) {
    if (const Box inside = intersection(box, all); !inside.empty()) {
      cutOut(inside, pieces_);
      pieces_.push_back(inside);
    }
  }
  for (const Box& box : exclude)
    cutOut(box, pieces_);
}

bool SearchArea::contains(PointF point) const {
  return std::ranges::any_of(pieces_, [&](const Box& piece) { return piece.contains(point); });
}

void AreaLimit::set(std::string_view includeText, std::string_view excludeText) {
  AreaLimit next{parseBoxes(includeText, "include"), parseBoxes(excludeText, "exclude")};
  if (std::max(next.include.size(), next.exclude.size()) > kMostBoxes) {
    throw Error(Error::Kind::Setting, "include and exclude take at most " +
                                          std::to_string(kMostBoxes) +
                                          " boxes each; use fewer, larger ones");
  }
  if (next.include != include || next.exclude != exclude)
    *this = std::move(next);
}

void AreaLimit::meet(Size frame) {
  if (!firstFrame.empty())
    return;
  const auto outside = [&](const BoxF& box) { return intersection(box, BoxF::of(frame)).empty(); };
  if (!include.empty() && std::ranges::all_of(include, outside)) {
    throw Error(Error::Kind::Setting,
                "include is outside the " + std::to_string(frame.width) + "x" +
                    std::to_string(frame.height) +
                    " frame, so nothing would be found. Give x,y,width,height in its pixels.");
  }
  firstFrame = frame;
}

SearchArea AreaLimit::in(const Mapping& mapping) {
  meet(mapping.frameSize());
  return {mapping.pictureSize(), inPicture(include, firstFrame, mapping),
          inPicture(exclude, firstFrame, mapping)};
}

}  // namespace spot::search
