// Which news from the stream outdates which answers.

const REWIRING =
  /^(job\.(?!paused|resumed)|dataset\.set|connection\.set|namespace\.|lineage\.changed)/;

/** Whether an event may have changed which datasets there are, whose they are, or their jobs. */
export function rewires({ kind }) {
  return REWIRING.test(kind);
}

/** Likewise, which owners, namespaces and terms there are, and what belongs to them. */
export function regroups(event) {
  return rewires(event) || /^(owner|term)\./.test(event.kind);
}

/**
 * Whether a reader's new summary suggests that a dataset's state has changed.
 * A file that is being written, or cannot be read, makes no event, but its readers wait for it.
 */
export function hintsAt(reader, dataset) {
  return dataset.state === "changing" || dataset.state === "unreadable" ||
    (reader.state === "waiting" && reader.reason.includes(`waits for ${dataset.name}:`));
}

export function isCheckNews(event) {
  return event.kind.startsWith("check.");
}

export function isExternalNews({ kind }) {
  return kind === "external.reported";
}

/** One event stands for all the datasets whose columns were read in one go. */
export function isSchemaNews({ kind }) {
  return kind === "schema.recorded" || kind === "schema.unreadable";
}
