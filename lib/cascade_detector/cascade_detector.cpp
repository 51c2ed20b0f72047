// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/cascade_detector.h"

#include <algorithm>

#include "cascade_detector/exact_decoder.h"
#include "cascade_detector/part_detector.h"
#include "cascade_detector/verifying_decoder.h"

namespace spot::cascade_detector {
namespace {

/// One scan serves all its classes, so that they share the pyramid.
class CascadeDetector final : public search::Detector {
 public:
  CascadeDetector(std::vector<ObjectClass> classes, const Options& options)
      : classes_(std::move(classes)), options_(options) {}

  std::vector<std::string> labels() const override {
    std::vector<std::string> labels;
    std::ranges::transform(classes_, std::back_inserter(labels), &ObjectClass::label);
    return labels;
  }

  int leastSize() const override {
    int least = 0;
    for (const ObjectClass& objectClass : classes_)
      least = std::max(least, objectClass.window().shorterSide());
    return least;
  }

  std::vector<Grid> layOut(Size picture, search::SizeRange sizes) override {
    const Pyramid pyramid{picture, options_.scaleFactor, sizes};
    decoders_.clear();
    jobs_.clear();
    for (const ObjectClass& objectClass : classes_) {
      if (options_.verify)
        decoders_.push_back(
            std::make_unique<VerifyingDecoder>(objectClass, pyramid, options_.thorough));
      else
        decoders_.push_back(
            std::make_unique<ExactDecoder>(objectClass, pyramid, options_.minNeighbors));
      std::ranges::move(decoders_.back()->jobs(), std::back_inserter(jobs_));
    }
    std::vector<Grid> grids;
    std::ranges::transform(jobs_, std::back_inserter(grids), &ScanJob::level);
    return grids;
  }

  search::Findings detect(const search::Request& request) override {
    const search::FrameContext& frame = request.frame;
    for (size_t i = 0; i < jobs_.size(); ++i)
      jobs_[i].areas = request.regions[i];
    for (const auto& decoder : decoders_)
      decoder->prepare(frame.picture, jobs_);
    const std::vector<Hit>& hits = scanner_.scan(frame.picture.luma(), jobs_, frame.workers);

    search::Findings findings;
    findings.windowsEvaluated = scanner_.windowsEvaluated();
    for (const auto& decoder : decoders_)
      findings.coverage.merge(decoder->decode(frame, jobs_, hits, findings.objects));
    return findings;
  }

  void forget() override {
    for (const auto& decoder : decoders_)
      decoder->forget();
  }

 private:
  const std::vector<ObjectClass> classes_;
  const Options options_;
  std::vector<std::unique_ptr<Decoder>> decoders_;  ///< One for each class.
  std::vector<ScanJob> jobs_;
  Scanner scanner_;
};

}  // namespace

void addDetectors(const std::vector<ObjectClass>& classes, const Options& options,
                  search::Detectors& detectors) {
  std::vector<ObjectClass> wholes;
  std::vector<ObjectClass> parts;
  for (const ObjectClass& objectClass : classes)
    (objectClass.parent.empty() ? wholes : parts).push_back(objectClass);
  if (!wholes.empty())
    detectors.push_back(std::make_unique<CascadeDetector>(std::move(wholes), options));
  for (ObjectClass& part : parts)
    detectors.push_back(std::make_unique<PartDetector>(std::move(part), options.minNeighbors));
}

}  // namespace spot::cascade_detector
