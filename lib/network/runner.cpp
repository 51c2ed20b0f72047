// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/runner.h"

#include <algorithm>
#include <string>

#include "base/error.h"
#include "network/kernels.h"

namespace spot::network {
namespace {

constexpr std::size_t kMostBytes = std::size_t(1) << 30;
/// Less work than this is not worth handing to another thread.
constexpr double kLeastJob = 10000;

[[noreturn]] void refuse(Size input, const std::string& cause) {
  throw Error(Error::Kind::Setting, "A network cannot run on " + std::to_string(input.width) + "x" +
                                        std::to_string(input.height) + " pixels: " + cause + ".");
}

}  // namespace

Runner::Runner(std::shared_ptr<const Model> model, Workers* workers)
    : model_(std::move(model)),
      workers_(workers),
      samplers_(workers ? workers->count() : 1),
      schedule_(model_->layers()),
      maps_(model_->layers().size()),
      heads_(model_->heads().size()) {}

void Runner::plan(Size input) {
  planned_ = {};
  schedule_.plan(input, int(samplers_.size()));
  const std::size_t floats = schedule_.floats();
  if (floats * sizeof(float) > kMostBytes)
    refuse(input, "this model would need more than 1 GiB. Search a smaller picture");
  if (floats > reservedFloats_) {
    memory_ = std::make_unique_for_overwrite<Block[]>(floats / kBlock);
    reservedFloats_ = floats;
  }
  schedule_.place(memory_[0].data(), maps_);
  planned_ = input;
}

void Runner::start(const BoxF& window, Size input, std::uint8_t outside) {
  for (const int side : {input.width, input.height})
    if (side <= 0 || side > kLongestInput || side % kLargestStride != 0)
      refuse(input, "each side must be a multiple of 32, up to " + std::to_string(kLongestInput));
  if (const int side = model_->inputSide(); side > 0 && input != Size{side, side})
    refuse(input, "this model takes only " + std::to_string(side) + " pixels each way");
  if (input != planned_)
    plan(input);
  for (std::size_t i = 0; i < heads_.size(); ++i) {
    const auto [stride, channels] = model_->heads()[i];
    const Map& map = maps_[maps_.size() - heads_.size() + i];
    heads_[i] = {stride, map.columns, map.rows, channels, map.data, map.rowPitch};
  }
  view_ = {window, input, outside};
  next_ = 0;
  workDone_ = 0;
}

void Runner::advance(double share, const auto& readInput) {
  for (; !finished() && (share >= 1 || workDone_ < share * schedule_.work()); ++next_) {
    const Schedule::Step& step = schedule_.steps()[next_];
    const Rows rows = step.rows;
    const int jobs =
        std::min({int(samplers_.size()), rows.count(), 1 + int(step.work / kLeastJob)});
    const auto job = [&](int index, int worker) {
      const Rows part{rows.begin + rows.count() * index / jobs,
                      rows.begin + rows.count() * (index + 1) / jobs};
      if (step.layer == 0)
        readInput(part, worker);
      else
        makeRows(model_->layers(), maps_, step.layer, part);
    };
    if (jobs > 1)
      workers_->forEach(jobs, std::cref(job));
    else
      job(0, 0);
    workDone_ += step.work;
  }
}

void Runner::advanceToShare(const Picture& picture, double share) {
  advance(share, [&](Rows rows, int worker) {
    for (int top = rows.begin; top < rows.end; top += BgrSampler::kMostRows) {
      const int count = std::min(BgrSampler::kMostRows, rows.end - top);
      const auto bgr = samplers_[worker].sample(picture, view_, top, count);
      for (int y = 0; y < count; ++y)
        writeInput(bgr.row(y), model_->layers()[0], maps_[0], top + y);
    }
  });
}

std::span<const Head> Runner::run(const Picture& picture, const BoxF& window, Size input,
                                  std::uint8_t outside) {
  start(window, input, outside);
  advanceToShare(picture, 1);
  return heads_;
}

std::span<const Head> Runner::run(std::span<const std::uint8_t> bgr, Size input) {
  start({}, input);
  const std::size_t pitch = std::size_t(input.width) * kColors;
  if (bgr.size() != pitch * input.height)
    refuse(input, "it was given " + std::to_string(bgr.size()) + " bytes");
  advance(1, [&](Rows rows, int) {
    for (int y = rows.begin; y < rows.end; ++y)
      writeInput(&bgr[y * pitch], model_->layers()[0], maps_[0], y);
  });
  return heads_;
}

}  // namespace spot::network
