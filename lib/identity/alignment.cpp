// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/alignment.h"

#include <algorithm>
#include <complex>

namespace spot::identity {
namespace {

using Complex = std::complex<float>;

constexpr int kSide = AlignedFace::kSide;
/// As shares of the side, from the model's description.
constexpr Landmarks kTemplate = {{{0.315569F, 0.461574F},
                                  {0.682623F, 0.461574F},
                                  {0.500262F, 0.640505F},
                                  {0.349472F, 0.824692F},
                                  {0.653436F, 0.824692F}}};

/// With YuNet's landmarks, a view this much wider than the template's tells people apart best.
constexpr float kWidening = 1.1F;

Complex complexOf(PointF point) { return {point.x, point.y}; }

/// From an aligned face's pixels to the picture's: a turn, a scaling and a shift.
class Transform {
 public:
  /// The turn is the least squares fit. The scale is the ratio of the spreads, since that fit would
  /// enlarge a face that is turned aside.
  explicit Transform(const Landmarks& to) {
    Landmarks from = kTemplate;
    for (PointF& point : from)
      point = {point.x * kSide, point.y * kSide};
    Complex fromMean;
    for (std::size_t i = 0; i < to.size(); ++i) {
      fromMean += complexOf(from[i]) / float(to.size());
      shift_ += complexOf(to[i]) / float(to.size());
    }
    Complex turn;
    float fromSpread = 0;
    float toSpread = 0;
    for (std::size_t i = 0; i < to.size(); ++i) {
      turn += (complexOf(to[i]) - shift_) * std::conj(complexOf(from[i]) - fromMean);
      fromSpread += std::norm(complexOf(from[i]) - fromMean);
      toSpread += std::norm(complexOf(to[i]) - shift_);
    }
    factor_ = std::polar(kWidening * std::sqrt(toSpread / fromSpread), std::arg(turn));
    shift_ -= factor_ * fromMean;
  }

  float scale() const { return std::abs(factor_); }

  PointF operator()(PointF point) const {
    const Complex placed = factor_ * complexOf(point) + shift_;
    return {placed.real(), placed.imag()};
  }

 private:
  Complex factor_;
  Complex shift_;
};

/// Bilinear, between the centres of pixels. `point` must be a pixel away from the edges.
void interpolate(Plane<const std::uint8_t> bgr, PointF point, std::uint8_t* out) {
  const int x = int(point.x * 256) - 128;
  const int y = int(point.y * 256) - 128;
  const std::uint8_t* const upper = bgr.row(y >> 8) + 3 * (x >> 8);
  const std::uint8_t* const lower = upper + bgr.stride;
  const auto mix = [](int a, int b, int place) { return (a << 8) + (b - a) * (place & 0xFF); };
  for (int color = 0; color < 3; ++color) {
    const int sum =
        mix(mix(upper[color], upper[color + 3], x), mix(lower[color], lower[color + 3], x), y);
    out[color] = std::uint8_t((sum + (1 << 15)) >> 16);
  }
}

}  // namespace

void AlignedFace::sample(const Picture& picture, const BgrSampler::View& view) {
  surroundings_.resize({3 * view.size.width, view.size.height});
  for (int top = 0; top < view.size.height; top += BgrSampler::kMostRows) {
    const int count = std::min(BgrSampler::kMostRows, view.size.height - top);
    const auto band = sampler_.sample(picture, view, top, count);
    for (int y = 0; y < count; ++y)
      std::copy_n(band.row(y), band.width, surroundings_.row(top + y));
  }
}

// The sampler averages a large face down to about the right scale, and a second step turns it.
void AlignedFace::take(const Picture& picture, const Landmarks& landmarks) {
  constexpr float kMargin = 2;
  const Transform place(landmarks);
  const float pitch = std::max(place.scale(), 1.F);
  const BoxF bounds = hull(boxSpanning(place({0, 0}), place({kSide, kSide})).grown(1, 1),
                           boxSpanning(place({kSide, 0}), place({0, kSide})).grown(1, 1))
                          .grown(kMargin * pitch, kMargin * pitch);
  const Size size{int(bounds.width / pitch) + 2, int(bounds.height / pitch) + 2};
  const PointF corner{std::floor(bounds.x), std::floor(bounds.y)};
  sample(picture,
         {{corner.x, corner.y, float(size.width) * pitch, float(size.height) * pitch}, size});

  const auto sampled = [&](PointF point) {
    return (complexOf(place(point)) - complexOf(corner)) / pitch;
  };
  const Complex step = (sampled({kSide, 0}) - sampled({0, 0})) / float(kSide);
  const Plane<const std::uint8_t> from = surroundings_.plane();
  for (int y = 0; y < kSide; ++y) {
    Complex at = sampled({0.5F, float(y) + 0.5F});
    std::uint8_t* const row = bgr_.row(y);
    for (int x = 0; x < kSide; ++x, at += step)
      interpolate(from, {at.real(), at.imag()}, row + 3 * x);
  }
}

Picture AlignedFace::picture() {
  Frame frame;
  frame.crop = {0, 0, kSide, kSide};
  frame.model = ColorModel::Rgb;
  for (int color = 0; color < 3; ++color)
    frame.channels[color] = {bgr_.row(0) + 2 - color, bgr_.stride(), 3};
  return Picture(frame);
}

}  // namespace spot::identity
