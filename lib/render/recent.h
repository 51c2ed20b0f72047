// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <utility>

namespace spot::render {

/// A cache of what the last frame used, so it never grows beyond two frames' needs.
template <typename Key, typename Value>
class Recent {
 public:
  /// The reference holds until nextFrame().
  template <typename Make>
  const Value& get(const Key& key, Make make) {
    if (const auto found = current_.find(key); found != current_.end())
      return found->second;
    if (auto node = previous_.extract(key))
      return current_.insert(std::move(node)).position->second;
    return current_.emplace(key, make()).first->second;
  }

  void nextFrame() { previous_ = std::exchange(current_, {}); }

 private:
  std::map<Key, Value> current_;
  std::map<Key, Value> previous_;
};

}  // namespace spot::render
