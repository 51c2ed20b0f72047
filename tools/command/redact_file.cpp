// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact_file.h"

#include "command/job.h"

namespace spot::command {

std::string redactFile(const std::string& input, const std::string& output,
                       const Arguments& arguments) {
  const ElementPtr chain = makeChain("spotter detector=network ! spoteffect name=effect");
  setProperties(childOf(chain.get(), "effect"), arguments.rest);
  const Media media = openMedia(input, arguments.has("partial"));
  Job job(media, output, Encoding::from(arguments));
  job.run(chain.get(), {"Redacting"});
  return job.summary();
}

}  // namespace spot::command
