<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: LGPL-2.1-or-later -->
<gresources>
  <gresource prefix="/spotter">
    <file>page/controls.js</file>
    <file>page/index.html</file>
    <file>page/page.css</file>
    <file>page/page.js</file>
    <file>page/panel.js</file>
    <file>page/spots.js</file>
    <file>page/stills.js</file>
    <file>page/timeline.js</file>
  </gresource>
</gresources>
