// The bar at the bottom: the slider on its track, and the controls for playing.

import { h, patch } from "../../lib/dom.js";
import { duration, moment } from "../../lib/format.js";
import { now } from "../../lib/session.js";
import { icon, iconButton } from "../../ui/icons.js";
import { hideTooltip, showTooltip } from "../../ui/tooltip.js";
import { wheelFactor } from "./pointing.js";
import { Track } from "./track.js";

const TOOLTIP_RISE_PX = 46;
const SPEEDS = [
  ["", "Auto speed"], [1, "1 s/s"], [10, "10 s/s"], [60, "1 min/s"],
  [600, "10 min/s"], [3600, "1 h/s"], [21_600, "6 h/s"], [86_400, "1 day/s"],
];

/** `sync` takes up whatever the clock now says. */
export function timeBar(page, scene, clock) {
  const track = new Track(page, clock, sync);
  const slider = sliderOn(track, clock);
  const [transport, reach] = [h("div.transport"), h("div.reach")];
  const field = timeField(clock);
  const speed = h("select.button",
    { "aria-label": "Speed", onchange: () => (clock.speed = speed.value) },
    SPEEDS.map(([value, text]) => h("option", { value }, text)));

  function sync() {
    const { at, range } = clock;
    Object.assign(slider, { min: range.start, max: range.end });
    slider.value = at ?? range.end;
    slider.ariaValueText = at === null ? "Now" : moment(at);
    // Set only when it is another, so that it does not overwrite what is being typed.
    const written = at === null ? "" : moment(at);
    if (field.defaultValue !== written) field.value = field.defaultValue = written;
    speed.value = clock.speed ?? "";
    element.ariaBusy = !clock.history;
    patch(transport, transportButtons(clock));
    patch(reach, reachButtons(clock));
    // The track waits its turn, since the server would work on it in the place of the graph.
    if (scene.graph) track.sync();
  }

  const element = h("section.time-bar", { "aria-label": "Time" },
    transport,
    speed,
    h("label.field.when", icon("clock"), field),
    h("div.track", track.surface.element, slider),
    reach,
  );
  return { element, sync };
}

function timeField(clock) {
  const onchange = ({ target: field }) => {
    const [date, time = "00:00"] = field.value.trim().split(/[ T]+/);
    const at = date ? Date.parse(`${date}T${time}`) : null;
    field.setCustomValidity(Number.isNaN(at) ? `Write it like ${moment(now())}.` : "");
    if (field.reportValidity()) clock.goTo(at);
  };
  return h("input", { placeholder: "Go to a time", "aria-label": "Exact time", onchange });
}

function sliderOn(track, clock) {
  const xOf = (event) => track.surface.pointOf(event).x;
  const slider = h("input", {
    type: "range",
    step: "any",
    "aria-label": "Time shown",
    oninput: () => {
      const isAtEnd = clock.endsNow && slider.valueAsNumber >= clock.range.end - 1;
      clock.goTo(isAtEnd ? null : slider.valueAsNumber);
    },
    onpointermove: (event) => {
      // With no room below this point, the tooltip goes above the track.
      const point = { clientX: event.clientX, clientY: innerHeight - TOOLTIP_RISE_PX };
      if (event.pointerType !== "touch") showTooltip(point, track.describe(xOf(event)));
    },
    onpointerleave: hideTooltip,
  });
  slider.addEventListener("wheel", (event) => {
    event.preventDefault();
    clock.zoomBy(wheelFactor(event) ** 2, track.timeAt(xOf(event)));
  }, { passive: false });
  return slider;
}

function transportButtons(clock) {
  const [name, title] = clock.isPlaying ? ["pause", "Pause playing"] : ["play", "Play"];
  const onclick = () => clock.togglePlaying();
  return [
    iconButton("left", "Previous change", () => clock.step("previous")),
    h("button.button.primary.square", { title, "aria-label": title, onclick }, icon(name)),
    iconButton("right", "Next change", () => clock.step("next")),
  ];
}

function reachButtons(clock) {
  const [{ start, end }, widest] = [clock.range, { "aria-disabled": !clock.narrowed }];
  const onclick = () => clock.goTo(null);
  return [
    iconButton("minus", "Widen the range", () => clock.widen(), widest),
    h("span.muted.numeric.length", { title: "The range" }, duration(end - start)),
    iconButton("plus", "Narrow the range", () => clock.narrow()),
    h("button.button", { "aria-pressed": clock.at === null, onclick }, "Now"),
  ];
}
