// SPDX-License-Identifier: LGPL-2.1-or-later
// The C++ state behind each GObject element, and the one place where exceptions stop.
#pragma once

#include <gst/gst.h>

#include <mutex>
#include <string>
#include <utility>

namespace spot::plugin {

class Element {
 public:
  explicit Element(GstElement* owner) : owner_(owner) {}
  virtual ~Element() = default;
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;

  /// The state of one of our GObjects.
  template <typename Self>
  static Self& of(gpointer object) {
    return static_cast<Self&>(*static_cast<Element*>(g_object_get_qdata(G_OBJECT(object), key())));
  }
  /// Gives `state` to its owner, which deletes it when it is finalized.
  static void attach(Element* state, GstDebugCategory* category);

  GstElement* owner() const { return owner_; }
  /// The element's own debug category, for GST_CAT_DEFAULT.
  GstDebugCategory* category() const { return category_; }

  /// Runs `work` for a C callback. An exception becomes a bus error, and gives false.
  template <typename Work>
  bool guard(Work&& work) noexcept {
    try {
      std::forward<Work>(work)();
      return true;
    } catch (...) {
      postCurrentException();
      return false;
    }
  }

  /// Posts an element message, and takes `structure`.
  void post(GstStructure* structure) const;
  void warn(const std::string& text) const;

  /// Called on the application's thread after a property was set.
  virtual void propertyChanged(const char* /*name*/) {}

 protected:
  /// Hands settings that changed, or any if `always`, to the streaming side.
  virtual void applySettings(bool /*always*/) {}

 private:
  static GQuark key();
  void postCurrentException() const noexcept;

  GstElement* owner_;
  GstDebugCategory* category_ = nullptr;
};

/// An element with properties, kept in a `Values` struct whose initial values are their defaults.
/// The application writes one copy under a lock, and the streaming thread reads its own.
template <typename Values, typename Base>
class Configured : public Base {
 public:
  using Settings = Values;
  using Base::Base;

  /// What the properties say now. For any thread.
  Settings requestedSettings() const {
    const std::lock_guard lock(mutex_);
    return requested_;
  }

  template <typename Change>
  void changeSettings(Change&& change) {
    const std::lock_guard lock(mutex_);
    std::forward<Change>(change)(requested_);
    changed_ = true;
  }

 protected:
  /// The settings in force. For the streaming thread.
  const Settings& settings() const { return current_; }

  /// Takes up settings(): when the element starts, and between frames after any property was set.
  /// This is where text is parsed and files are read, so that a fault becomes a bus error.
  virtual void configure() {}

  void applySettings(bool always) final {
    {
      const std::lock_guard lock(mutex_);
      if (!std::exchange(changed_, false) && !always)
        return;
      current_ = requested_;
    }
    configure();
  }

 private:
  mutable std::mutex mutex_;  // Guards the next two. Nothing is locked while it is held.
  Settings requested_;
  bool changed_ = true;
  Settings current_;
};

}  // namespace spot::plugin
