// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/subject.h"

#include <algorithm>
#include <map>

namespace spot::framing {
namespace {

using namespace std::chrono_literals;

/// A subject is kept for this long, and so is chosen by its salience over this long.
constexpr Duration kShortestTurn = 2s;
/// A rival must be this many times as salient to take over.
constexpr float kLeadToTakeOver = 1.6F;
/// A subject that is out of sight is waited for this long, if there is nobody else or it was
/// chosen.
constexpr Duration kLongestWait = 2s;
/// Otherwise it is given up once it is known to be out of sight for this long.
constexpr Duration kLongestGap = 600ms;
/// One who is found this soon after a frame was probably in it.
constexpr Duration kTimeToFind = 400ms;

/// What the frames to come hold for a candidate.
struct Prospect {
  Subject subject;     ///< As it is next seen.
  float salience = 0;  ///< Summed over time.
  Duration inSight{};

  auto rank() const { return std::pair(subject.candidate.role, salience); }
};

std::map<Key, Prospect> prospectsFrom(const std::deque<Observation>& frames, size_t index) {
  const Duration now = frames[index].time;
  std::map<Key, Prospect> prospects;
  for (; index < frames.size() && frames[index].time < now + kShortestTurn; ++index) {
    const Observation& frame = frames[index];
    for (const Candidate& candidate : frame.candidates) {
      if (!candidate.mayBeFramed())
        continue;
      Prospect& prospect =
          prospects.try_emplace(candidate.key, Prospect{{candidate, now, frame.time}})
              .first->second;
      prospect.salience += candidate.salience * float(inSeconds(frame.elapsed));
      prospect.inSight += frame.elapsed;
    }
  }
  return prospects;
}

/// Of those that are seen by the time `limit`; null if none is.
const Prospect* bestOf(const std::map<Key, Prospect>& prospects, Duration limit) {
  const Prospect* best = nullptr;
  for (const auto& [key, prospect] : prospects) {
    if (prospect.subject.seenAt <= limit && (!best || prospect.rank() > best->rank()))
      best = &prospect;
  }
  return best;
}

/// Over the time `ahead`. Frames that miss the subject for a moment do not count against it.
bool outdoes(const Prospect& rival, const Prospect& own, Duration ahead) {
  return rival.salience * inSeconds(own.inSight) >
         kLeadToTakeOver * own.salience * inSeconds(ahead);
}

}  // namespace

Subject chooseSubject(const std::deque<Observation>& frames, size_t index, const Subject& before,
                      bool complete) {
  const Duration now = frames[index].time;
  const std::map<Key, Prospect> prospects = prospectsFrom(frames, index);
  const Prospect* rival = bestOf(prospects, now + kTimeToFind);
  const auto own = prospects.find(before.candidate.key);
  const bool returns = own != prospects.end();

  Subject kept = before;
  if (returns && own->second.subject.seenAt == now)
    kept = {own->second.subject.candidate, before.since, now};
  if (!kept.exists() || (!returns && now - kept.seenAt > kLongestWait)) {
    const Prospect* next = rival ? rival : bestOf(prospects, Duration::max());
    return next ? next->subject : Subject{};
  }
  if (!rival || rival->subject.candidate.role < kept.candidate.role)
    return kept;

  const Duration end = frames.back().time;
  const bool gone =
      (returns ? own->second.subject.seenAt : end) - std::min(kept.seenAt, now) > kLongestGap;
  const bool turnFits =
      now - kept.since >= kShortestTurn && (!complete || end - now >= kShortestTurn);
  const bool outdone =
      turnFits && returns &&
      outdoes(*rival, own->second, std::min(end - now + frames[index].elapsed, kShortestTurn));
  const bool outranked = rival->subject.candidate.role > kept.candidate.role;
  const bool other = rival->subject.candidate.key != kept.candidate.key;
  return other && (gone || outdone || outranked) ? rival->subject : kept;
}

}  // namespace spot::framing
