// SPDX-License-Identifier: LGPL-2.1-or-later
// --spare, --only and --spare-person. All of this throws Error and Interrupted.
#pragma once

#include <string>
#include <vector>

#include "command/redact/first_pass.h"
#include "two_pass/people.h"

namespace spot::command {

const Options& sparingOptions();

two_pass::People findPeople(const Media& media, two_pass::Analysis& analysis);

class Sparing {
 public:
  /// Reads the photographs.
  explicit Sparing(const Arguments& arguments);

  bool empty() const { return spared_.empty() && only_.empty() && numbers_.empty(); }

  /// Who may be shown, of the `people` that `search` found in `media`. If that is not `oneOfMany`,
  /// it is a fault for a photograph to match nobody.
  two_pass::People::Choice choose(const two_pass::People& people, const Media& media,
                                  const Search& search, bool oneOfMany) const;

 private:
  struct Portrait {
    std::string option;  ///< As it was typed.
    identity::Embedding face;
  };

  static std::vector<Portrait> readPortraits(const Arguments& arguments, const std::string& option);
  two_pass::People::Choice chooseNumbered(const two_pass::People& people, const Media& media) const;

  std::vector<Portrait> spared_;
  std::vector<Portrait> only_;
  std::vector<size_t> numbers_;
};

}  // namespace spot::command
