// The dashboard's entry: sign in, connect, and show the page that the address names.

import { connect } from "./lib/live.js";
import { startRouter } from "./lib/router.js";
import { loadSession } from "./lib/session.js";
import { applyTheme } from "./lib/theme.js";
import { frame } from "./shell/frame.js";
import { signIn } from "./shell/sign-in.js";

// The server reads this table too, to know which addresses are pages.
const PAGES = {
  "/": () => import("./pages/timeline/page.js"),
  "/lineage": () => import("./pages/lineage/page.js"),
  "/recovery": () => import("./pages/recovery/page.js"),
  "/jobs": () => import("./pages/jobs/list.js"),
  "/job": () => import("./pages/jobs/page.js"),
  "/runs": () => import("./pages/runs/list.js"),
  "/run": () => import("./pages/runs/page.js"),
  "/catalog": () => import("./pages/directory/page.js"),
  "/owner": () => import("./pages/directory/group.js"),
  "/namespace": () => import("./pages/directory/group.js"),
  "/glossary": () => import("./pages/directory/group.js"),
  "/search": () => import("./pages/search/page.js"),
  "/notifications": () => import("./pages/notifications.js"),
  "/workers": () => import("./pages/workers.js"),
  "/datasets": () => import("./pages/datasets/list.js"),
  "/dataset": () => import("./pages/datasets/page.js"),
};

applyTheme();
PAGES[location.pathname] ??= () => import("./pages/missing.js");
PAGES[location.pathname]();
if (await loadSession()) {
  const main = frame(document.body);
  await connect();
  startRouter(main, PAGES);
} else {
  document.body.prepend(signIn());
}
