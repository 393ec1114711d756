// A page about one job or dataset: a heading, and two columns of cards that know only the subject.

import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { live, watch } from "../../lib/live.js";
import { rewires } from "../../lib/news.js";
import { firstJob, notice, refusal } from "../../ui/blocks.js";
import { incidentBanners } from "./incidents.js";

/** What each card is given. `value` is the latest answer of `GET job` or `GET dataset`. */
class Subject {
  #latest;

  constructor(page, kind, latest, signal) {
    Object.assign(this, { page, kind, signal, name: latest.value.name });
    this.#latest = latest;
  }

  get value() {
    return this.#latest.value;
  }

  /** Call `draw` with the value, now and whenever it has been loaded again. */
  follow(draw) {
    this.#latest.addEventListener("update", () => draw(this.value), { signal: this.signal });
    draw(this.value);
  }

  update(value) {
    this.#latest.value = value;
    this.#latest.dispatchEvent(new Event("update"));
  }

  /** Like `watch`. A refusal is left to the page, which is about to get one too. */
  watch(load, when) {
    const onError = (error) => error.status === undefined && reportError(error);
    return watch(this.signal, load, { onError, ...when });
  }

  /** The same subject, for a part that may go before the page does. */
  until(signal) {
    return new Subject(this.page, this.kind, this.#latest, AbortSignal.any([this.signal, signal]));
  }
}

/**
 * `heading` and each of `main` and `side` make an element from the subject. `events` and `jobs`
 * say whether one of those outdates the value, and `explain` may better a refusal.
 * `onOpen` gets its name when it is first shown, and not when it is loaded again.
 */
export function subjectPage(page, { kind, heading, main, side, events, jobs, explain, onOpen }) {
  const name = page.params.get("name");
  let [subject, leaving] = [null, null];
  page.setTitle(name);
  if (!name) {
    page.root.append(notice(`Which ${kind}?`, "This address names none. ",
      h("a", { href: `/${kind}s` }, `See all ${kind}s.`)));
    return;
  }

  async function load() {
    const value = await get(kind, { name }, page.signal);
    if (subject) return subject.update(value);
    leaving = new AbortController();
    const latest = Object.assign(new EventTarget(), { value });
    subject = new Subject(page, kind, latest, page.signal).until(leaving.signal);
    onOpen?.(value.name);
    const column = (selector, cards) => h(selector, cards.map((make) => make(subject)));
    page.root.replaceChildren(h("div.document.subject",
      heading(subject), incidentBanners(subject),
      h("div.columns", column("div.cards", main), column("div.cards", side))));
  }

  async function refuse(error) {
    const explained = error.status === 404 && (await explain?.(name));
    const isInUse = async () => live.jobs.size || (await get("imports").catch(() => [])).length;
    const shown = explained || ((await isInUse()) ? refusal(error) : firstJob());
    leaving?.abort();
    subject = null;
    page.root.replaceChildren(shown);
  }

  watch(page.signal, load, {
    events: (event) => (subject ? events(event, subject.value) : rewires(event)),
    jobs: (job) => subject && jobs(job, subject.value),
    onError: refuse,
  });
}
