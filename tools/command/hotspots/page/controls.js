// SPDX-License-Identifier: LGPL-2.1-or-later
// Playback. The browser's own controls would lie under the spots, and its full screen has none.
"use strict";

/** 1:05, or 1:02:05. */
function clockText(seconds) {
  return new Date(1000 * (seconds || 0)).toISOString().slice(11, 19).replace(/^00:0?|^0/, "");
}

class Controls {
  #player = $("#player");
  #video = $("video");
  #position = $("#position");
  #lowWindow = matchMedia("(orientation: landscape) and (max-height: 500px)");
  #idleTimer;

  constructor() {
    const video = this.#video;
    $("#play").onclick = () => this.#togglePlay();
    $("#mute").onclick = () => { video.muted = !video.muted; };
    $("#fullscreen").onclick = () => this.#toggleFullScreen();
    $("#fullscreen").hidden = !document.fullscreenEnabled;
    this.#position.oninput = () => { video.currentTime = this.#position.valueAsNumber; };
    video.onclick = ({ pointerType }) => {
      // A finger cannot hover, so its first touch only brings the spots back.
      if (pointerType !== "touch" || !this.#player.classList.contains("idle"))
        this.#togglePlay();
    };

    for (const type of ["play", "pause", "timeupdate", "durationchange", "volumechange", "resize"])
      video.addEventListener(type, () => this.#update());
    document.onfullscreenchange = this.#lowWindow.onchange = () => this.#update();
    document.addEventListener("keydown", (event) => this.#press(event));
    for (const type of ["click", "keydown", "input"])
      document.addEventListener(type, () => this.#wake());
    document.onpointermove = ({ pointerType }) => pointerType === "touch" || this.#wake();
    video.onplay = video.onpause = () => this.#wake();
    this.#update();
  }

  /** Shows these appearances on the scrubber. */
  mark(appearances) {
    $("#marks").replaceChildren(...appearances.map(({ start, end }) => {
      const mark = document.createElement("span");
      mark.style.setProperty("--start", start);
      mark.style.setProperty("--end", end);
      return mark;
    }));
  }

  #togglePlay() {
    if (this.#video.paused)
      this.#video.play().catch(() => {});  // It was paused again, or the page shows the error.
    else
      this.#video.pause();
  }

  #toggleFullScreen() {
    if (document.fullscreenElement)
      document.exitFullscreen();
    else if (document.fullscreenEnabled)
      this.#player.requestFullscreen();
  }

  #press(event) {
    const skip = (seconds) => () => { this.#video.currentTime += seconds; };
    const click = (selector) => () => $(selector).click();
    const action = {
      " ": event.target.matches("button") ? null : click("#play"),
      k: click("#play"),
      m: click("#mute"),
      f: click("#fullscreen"),
      arrowleft: skip(-5),
      arrowright: skip(5),
      escape: click("#close"),
    }[event.key.toLowerCase()];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }

  /** A viewer who only watches gets a clean picture. */
  #wake() {
    this.#player.classList.remove("idle");
    clearTimeout(this.#idleTimer);
    if (!this.#video.paused)
      this.#idleTimer = setTimeout(() => this.#player.classList.add("idle"), 3000);
  }

  #update() {
    const { paused, muted, currentTime, duration, videoWidth, videoHeight } = this.#video;
    const full = Boolean(document.fullscreenElement);
    for (const [selector, on, label] of [
      ["#play", !paused, paused ? "Play" : "Pause"],
      ["#mute", muted, muted ? "Unmute" : "Mute"],
      ["#fullscreen", full, full ? "Leave full screen" : "Full screen"],
    ]) {
      $(selector).classList.toggle("active", on);
      $(selector).setAttribute("aria-label", label);
    }
    this.#player.classList.toggle("immersive", full || this.#lowWindow.matches);
    if (videoHeight)
      this.#player.style.setProperty("--aspect", videoWidth / videoHeight);

    Object.assign(this.#position, { max: duration || 0, value: currentTime });
    this.#position.setAttribute("aria-valuetext", clockText(currentTime));
    $("#scrubber").style.setProperty("--time", currentTime);
    $("#scrubber").style.setProperty("--duration", duration || 1);
    $("#clock").textContent = `${clockText(currentTime)} / ${clockText(duration)}`;
  }
}
