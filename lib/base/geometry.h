// SPDX-License-Identifier: LGPL-2.1-or-later
// Sizes, points and boxes. A pixel (x, y) covers [x, x + 1) by [y, y + 1).
#pragma once

#include <algorithm>
#include <cmath>

namespace spot {

struct Size {
  int width = 0;
  int height = 0;

  bool empty() const { return width <= 0 || height <= 0; }
  int shorterSide() const { return std::min(width, height); }
  int longerSide() const { return std::max(width, height); }
  bool operator==(const Size&) const = default;
};

struct PointF {
  float x = 0;
  float y = 0;

  bool operator==(const PointF&) const = default;
};

template <typename T>
struct BasicBox {
  T x = 0;
  T y = 0;
  T width = 0;
  T height = 0;

  static BasicBox between(T left, T top, T right, T bottom) {
    return {left, top, right - left, bottom - top};
  }
  static BasicBox of(Size size) { return {0, 0, T(size.width), T(size.height)}; }

  T right() const { return x + width; }
  T bottom() const { return y + height; }
  bool empty() const { return !(width > 0 && height > 0); }
  T shorterSide() const { return std::min(width, height); }
  T longerSide() const { return std::max(width, height); }
  double area() const { return empty() ? 0.0 : double(width) * double(height); }
  PointF center() const { return {float(x) + float(width) / 2, float(y) + float(height) / 2}; }
  bool contains(PointF p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
  BasicBox grown(T dx, T dy) const { return {x - dx, y - dy, width + 2 * dx, height + 2 * dy}; }
  bool operator==(const BasicBox&) const = default;
};

using Box = BasicBox<int>;
using BoxF = BasicBox<float>;

inline BoxF toFloat(const Box& box) {
  return {float(box.x), float(box.y), float(box.width), float(box.height)};
}

inline BoxF boxAround(PointF center, float width, float height) {
  return {center.x - width / 2, center.y - height / 2, width, height};
}

/// With the two points at opposite corners.
inline BoxF boxSpanning(PointF a, PointF b) {
  return BoxF::between(std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x),
                       std::max(a.y, b.y));
}

/// Where `box` of a picture of size `from` lies once that is stretched to `to`.
inline BoxF rescaled(const BoxF& box, Size from, Size to) {
  const float x = float(to.width) / float(from.width);
  const float y = float(to.height) / float(from.height);
  return {box.x * x, box.y * y, box.width * x, box.height * y};
}

/// Each edge goes to the nearest pixel border. The box must be within the range of int.
inline Box rounded(const BoxF& box) {
  return Box::between(int(std::lround(box.x)), int(std::lround(box.y)),
                      int(std::lround(box.right())), int(std::lround(box.bottom())));
}

/// Every pixel that the box touches. The box must be within the range of int.
inline Box covering(const BoxF& box) {
  return Box::between(int(std::floor(box.x)), int(std::floor(box.y)), int(std::ceil(box.right())),
                      int(std::ceil(box.bottom())));
}

template <typename T>
BasicBox<T> intersection(const BasicBox<T>& a, const BasicBox<T>& b) {
  const auto common =
      BasicBox<T>::between(std::max(a.x, b.x), std::max(a.y, b.y), std::min(a.right(), b.right()),
                           std::min(a.bottom(), b.bottom()));
  return common.empty() ? BasicBox<T>{} : common;
}

/// The smallest box that holds both.
template <typename T>
BasicBox<T> hull(const BasicBox<T>& a, const BasicBox<T>& b) {
  if (a.empty() || b.empty())
    return a.empty() ? b : a;
  return BasicBox<T>::between(std::min(a.x, b.x), std::min(a.y, b.y),
                              std::max(a.right(), b.right()), std::max(a.bottom(), b.bottom()));
}

/// Intersection over union, in 0..1.
template <typename T>
double iou(const BasicBox<T>& a, const BasicBox<T>& b) {
  const double common = intersection(a, b).area();
  return common > 0 ? common / (a.area() + b.area() - common) : 0.0;
}

/// Intersection over the smaller box, in 0..1.
template <typename T>
double overlapCoefficient(const BasicBox<T>& a, const BasicBox<T>& b) {
  const double common = intersection(a, b).area();
  return common > 0 ? common / std::min(a.area(), b.area()) : 0.0;
}

}  // namespace spot
