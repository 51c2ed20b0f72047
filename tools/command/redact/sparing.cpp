// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/sparing.h"

#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"
#include "command/console.h"
#include "command/media/photograph.h"
#include "command/redact/decoded_footage.h"

namespace spot::command {
namespace {

using two_pass::People;
using two_pass::Person;

/// The least cosine between one person's faces from two searches of one video.
constexpr float kSamePerson = 0.75F;

std::vector<size_t> parseNumbers(const std::vector<std::string>& lists) {
  std::vector<size_t> numbers;
  for (std::string_view list : lists) {
    do {
      const std::string_view word = takePiece(list, ", ");
      numbers.push_back(parseNumber<size_t>(word).value_or(0));
      if (numbers.back() == 0) {
        throw Error(Error::Kind::Setting, "--spare-person: " + spot::quoted(word) +
                                              " is not a number that 'spotter people' gives.");
      }
    } while (list.find_first_not_of(", ") != list.npos);
  }
  return numbers;
}

}  // namespace

const Options& sparingOptions() {
  static const Options options{
      {"spare", "PHOTO", "Leave clear the one person in this photograph. May be repeated"},
      {"only", "PHOTO",
       "Hide only this person, and faces too poor to tell from theirs. May be repeated"},
      {"spare-person", "N", "Leave clear these people of 'spotter people', as in 1,3"}};
  return options;
}

People findPeople(const Media& media, two_pass::Analysis& analysis) {
  DecodedFootage footage(media, analysis, "Telling people apart");
  return People(segmentFaces(analysis, footage));
}

Sparing::Sparing(const Arguments& arguments)
    : spared_(readPortraits(arguments, "spare")),
      only_(readPortraits(arguments, "only")),
      numbers_(parseNumbers(arguments.values("spare-person"))) {
  if (!only_.empty() && !(spared_.empty() && numbers_.empty()))
    throw Error(Error::Kind::Setting,
                "--only spares all others. Leave out --spare and --spare-person.");
}

std::vector<Sparing::Portrait> Sparing::readPortraits(const Arguments& arguments,
                                                      const std::string& option) {
  std::vector<Portrait> portraits;
  for (const std::string& path : arguments.values(option)) {
    const std::string typed = "--" + option + ' ' + shown(path);
    const Media media = openMedia(path);
    if (!media.photograph)
      throw Error(Error::Kind::Setting, typed + " is not a photograph. Give a JPEG or PNG file.");
    identity::LandmarkDetector landmarks;
    identity::Embedder embedder;
    portraits.push_back({typed, embedPhotograph(*pictureOf(media.photograph->sample()), typed,
                                                landmarks, embedder)});
  }
  return portraits;
}

People::Choice Sparing::choose(const People& people, const Media& media, const Search& search,
                               bool oneOfMany) const {
  const std::string nobody = " matches nobody in " + shown(media.location) +
                             ". A still from the same footage works best; see 'spotter people'.";
  People::Choice chosen;
  if (!only_.empty()) {
    std::vector<identity::Embedding> faces;
    for (const Portrait& portrait : only_) {
      if (people.matching(portrait.face).empty() && !oneOfMany)
        throw Error(Error::Kind::File, portrait.option + nobody);
      faces.push_back(portrait.face);
    }
    return people.otherThan(faces);
  }
  for (const Portrait& portrait : spared_) {
    People::Choice matching = people.matching(portrait.face);
    if (matching.empty() && !oneOfMany)
      warn(portrait.option + nobody);
    chosen.merge(matching);
  }
  if (numbers_.empty() || search == Search()) {
    chosen.merge(chooseNumbered(people, media));
    return chosen;
  }

  // Another search has other tracks, and so may number people otherwise.
  two_pass::Analysis usual = firstPass(media, {});
  const People numbered = findPeople(media, usual);
  for (const Person* person : chooseNumbered(numbered, media))
    chosen.merge(people.matching(person->face, kSamePerson));
  return chosen;
}

People::Choice Sparing::chooseNumbered(const People& people, const Media& media) const {
  People::Choice chosen;
  for (const size_t number : numbers_) {
    if (number > people.numbered().size()) {
      throw Error(Error::Kind::Setting,
                  "--spare-person: there is no person " + std::to_string(number) + " in " +
                      shown(media.location) + ", where 'spotter people' finds " +
                      std::to_string(people.numbered().size()) + ".");
    }
    chosen.insert(&people.numbered()[number - 1]);
  }
  return chosen;
}

}  // namespace spot::command
