// The top of a dataset's page, with its buttons.

import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { label } from "../../lib/format.js";
import { mayOperate } from "../../lib/session.js";
import { complain } from "../../ui/blocks.js";
import { confirmed } from "../../ui/dialog.js";
import { icon } from "../../ui/icons.js";
import { openIncidentButton } from "../../ui/incidents.js";
import { toast } from "../../ui/toast.js";
import { heading } from "../details/heading.js";
import { announceButton } from "./announcements.js";

export function datasetHeading(subject) {
  const { element, draw } = heading(subject);
  subject.follow((dataset) => {
    // Where partitions are not files, the server has to be told which one has changed.
    const needsPartition = dataset.partitioning && dataset.name.includes("://");
    draw(dataset.state, [
      openIncidentButton(dataset),
      announceButton(dataset.name),
      !needsPartition && !dataset.imported && notifyButton(dataset.name),
    ]);
  });
  return element;
}

export function notifyButton(name, partition) {
  const title = label(name, partition);

  async function notify() {
    const meaning =
      "Its readers run if it gets a new version. A file gets one only if its content differs.";
    if (!(await confirmed(`Say that ${title} has changed?`, meaning, "Notify"))) return;
    await post("notify", { dataset: name, partition: partition ? [partition] : [] }).then(
      ({ changed }) => toast(`${title} ${changed.length ? "has a new version" : "is as it was"}.`),
      complain,
    );
  }

  return mayOperate() && h("button.button", { onclick: notify }, icon("bell"), "Notify");
}
