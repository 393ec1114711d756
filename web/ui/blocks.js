// The blocks that pages are made of.

import { h, patch } from "../lib/dom.js";
import { prose, snippet } from "./text.js";
import { toast } from "./toast.js";

const FIRST_JOB = `echo "hello" > greeting.txt
sched register shout -i greeting.txt -o loud.txt -- \\
    'tr a-z A-Z < "$SCHED_INPUT" > "$SCHED_OUTPUT"'`;

/** A titled box. `extras` go at the right of its title. */
export function card(title, extras, ...content) {
  return h("section.card", h("header", h("h2", title), h("div.extras", extras)), content);
}

/** A card whose parts are drawn later, and again. It is hidden while it has no content. */
export function liveCard(title) {
  const [extras, content] = [h("div.extras"), h("div.content")];
  const element = h("section.card", { "aria-label": title, hidden: true },
    h("header", h("h2", title), extras), content);
  const draw = (extra, ...children) => {
    patch(extras, extra);
    patch(content, children);
    element.hidden = !content.hasChildNodes();
  };
  return { element, draw };
}

/** Labels and values, leaving out the empty. */
export function facts(pairs) {
  const shown = pairs.filter(([, value]) => value === 0 || (value && value.length !== 0));
  return h("dl.facts", shown.map(([name, value]) => [h("dt", name), h("dd", value)]));
}

export function notice(title, ...explanation) {
  return h("div.notice", h("h2", title), h("p", explanation));
}

/** What a page shows in the place of what the server refused. */
export function refusal(error) {
  if (error.status === undefined) throw error;
  return notice(error.status === 404 ? "Not found" : "This cannot be shown", prose(error.message));
}

/** Say why an action was refused. */
export function complain(error) {
  toast(prose(error.message), { isError: true });
}

/** What a page shows until there is a job. */
export function firstJob() {
  return h("div.notice.first-job",
    h("h2", "Register the first job"),
    h("p", "A job is a shell command, with the data that it reads and writes. ",
      "Paste this into a terminal in the workspace:"),
    snippet(FIRST_JOB),
    h("p", prose("It appears here at once, and runs whenever `greeting.txt` changes. " +
      "For many jobs, use `sched apply jobs.yaml` or `crontab -l | sched import crontab -`.")),
    h("p", h("a", { href: "/lineage" }, "Lineage"),
      prose(" needs no job: `sched import queries` reads it from a warehouse's query log.")),
  );
}
