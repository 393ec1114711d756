// What is around every page: the bar at the top, and the banner that says when all is not live.

import { send } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { counted, number } from "../lib/format.js";
import { live, on } from "../lib/live.js";
import { session } from "../lib/session.js";
import { isDark, onTheme, toggleTheme } from "../lib/theme.js";
import { icon, iconButton } from "../ui/icons.js";
import { menu } from "../ui/menu.js";
import { prose } from "../ui/text.js";
import { openPalette } from "./palette.js";
import { SECTIONS } from "./sections.js";
import { listenForShortcuts, showShortcuts } from "./shortcuts.js";

const CONDITIONS = {
  up: { word: "Live", tone: "ok" },
  restored: {
    word: "Paused",
    tone: "outdated",
    banner: "The workspace is paused since it was restored: jobs and notifications wait. " +
      "Go on with `sched resume --all`.",
  },
  draining: {
    word: "Draining",
    tone: "outdated",
    banner: "The scheduler starts nothing new, and stops once the running jobs have ended.",
  },
  foreground: {
    word: "Not leading",
    tone: "outdated",
    banner: "No scheduler is leading: a command such as `sched run` has the workspace. " +
      "Until it ends, changes start nothing.",
  },
  absent: {
    word: "Not leading",
    tone: "outdated",
    banner: "No scheduler is leading, so changes start nothing. They are not lost.",
  },
  offline: {
    word: "Offline",
    tone: "failed",
    banner: "No scheduler is answering, so this page may be out of date. " +
      "It catches up once `sched up` is back.",
  },
};

/** Returns the element that pages go in. */
export function frame(body) {
  const [nav, pulse, theme] = [h("nav", { "aria-label": "Pages" }), h("span.pulse"), h("span")];
  const banner = h("div.banner", { role: "alert" });
  const main = h("main", { tabindex: -1 });

  function update() {
    const { state, restored } = live.scheduler;
    const condition = !live.connected ? "offline" : restored && state === "up" ? "restored" : state;
    const { word, tone, banner: text } = CONDITIONS[condition];
    const sections = SECTIONS.filter((each) => live.scheduler.has_workers || !each.needsWorkers);
    patch(nav, sections.map(tab));
    patch(pulse, h(`span.tone-${tone}`, { title: counted(live.scheduler.slots, "slot") }, word));
    patch(banner, text && h(`p.tone-${tone}`, prose(text)));
    const [name, other] = isDark() ? ["sun", "light"] : ["moon", "dark"];
    patch(theme, iconButton(name, `Switch to the ${other} theme`, toggleTheme));
  }

  on("jobs", update);
  on("connection", update);
  onTheme(update);
  document.addEventListener("navigated", () => {
    update();
    // A phone has no room for all the tabs. scrollIntoView would also move where Tab begins.
    const current = nav.querySelector("[aria-current]");
    if (current) {
      nav.scrollLeft += current.getBoundingClientRect().right - nav.getBoundingClientRect().right;
    }
  });
  listenForShortcuts();
  update();
  body.prepend(
    h("button.button.skip", { onclick: () => main.focus() }, "Skip to the page"),
    h("header.top",
      h("a.brand", { href: "/", "aria-label": `${session.workspace}: timeline` },
        h("img", { src: "/static/icon.svg", alt: "" }), h("span", session.workspace)),
      nav,
      h("div.tools", searchButton(), pulse, theme, account()),
    ),
    banner,
    main,
  );
  return main;
}

function tab({ title, paths }) {
  const failed = title === "Recovery" && [...live.jobs.values()].filter((job) => job.counts.failed);
  const isCurrent = paths.includes(location.pathname);
  return h("a", { href: paths[0], "aria-current": isCurrent ? "page" : null },
    title,
    failed.length > 0 &&
      h("span.count", { title: `${counted(failed.length, "job")} failed` }, number(failed.length)),
  );
}

function searchButton() {
  return h("button.button.search-button",
    { onclick: openPalette, "aria-label": "Search", "aria-keyshortcuts": "/ Control+K Meta+K" },
    icon("search"), h("span", "Search…"), h("kbd", "/"));
}

function account() {
  const signOut = () => send("DELETE", "session").then(() => location.reload());
  return menu(iconButton("user", "Account and help"), () => [
    h("p.item", h("b.grow", session.name), h("span.chip", session.role)),
    h("button.item", { onclick: showShortcuts },
      h("span.grow", "Keyboard shortcuts"), h("kbd", "?")),
    session.role === "admin" && h("a.item", { href: "/notifications" }, "Notifications"),
    h("a.item", { href: "/api/v1/openapi.json" }, "API description"),
    h("button.item", { onclick: signOut }, "Sign out"),
    h("p.item.muted", `sched ${session.version}`),
  ]);
}
