// What tells that the answers about datasets are out of date.

/** Whether an event may have changed which datasets there are, whose they are, or their jobs. */
export function rewires({ kind }) {
  return /^(job\.(?!paused|resumed)|dataset\.set|connection\.set|namespace\.|lineage\.changed)/.test(kind);
}

/**
 * Whether a reader's new summary suggests that a dataset's state has changed.
 * A file that is being written, or cannot be read, makes no event, but its readers wait for it.
 */
export function hintsAt(reader, dataset) {
  return dataset.state === "changing" || dataset.state === "unreadable" ||
    (reader.state === "waiting" && reader.reason.includes(`waits for ${dataset.name}:`));
}
