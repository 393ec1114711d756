// Open incidents, and a card for each incident or failed check that holds data.

import { h } from "../../lib/dom.js";
import { capitalised, counted } from "../../lib/format.js";
import { glyph } from "../../lib/states.js";
import { acceptDatasetButton } from "../../ui/actions.js";
import { incidentBanner, placeOf, resolveButton } from "../../ui/incidents.js";
import { datasetLink, since, snippet } from "../../ui/text.js";
import { blocksOf, effectOf } from "./failures.js";

const MOST_CARDS = 50;

export function holdCards(holds, incidents) {
  const byNumber = new Map(holds.map((hold) => [hold.incident, hold]));
  const isHolding = ({ id }) => byNumber.has(id);
  const cards = [
    ...incidents.filter(isHolding).map((each) => incidentCard(each, byNumber.get(each.id))),
    ...holds.filter((hold) => !hold.incident).map(checkCard),
    ...incidents.filter((each) => !isHolding(each)).map((each) => incidentBanner(each)),
  ];
  const more = cards.splice(MOST_CARDS).length;
  return [cards, more > 0 && h("p.muted", `And ${counted(more, "more hold")}.`)];
}

function incidentCard(incident, hold) {
  return card(hold, incident.message,
    h("h2", `Incident ${incident.id} on `, placeOf(incident)),
    h("span.muted", h("bdi", incident.opened_by), " · ", since(incident.opened_at)),
    h("div.extras", resolveButton(incident)));
}

function checkCard(hold) {
  return card(hold, capitalised(hold.reason),
    h("h2", "A check holds ", datasetLink(hold.dataset, hold.partition)),
    h("div.extras", acceptDatasetButton(hold.dataset, hold.partition)));
}

function card(hold, words, ...header) {
  return h("section.card.failure", { "data-key": hold.label, "aria-label": hold.label },
    h("header", glyph("blocked"), header),
    h("div.sides",
      h("div.cause", h("p.held", words), snippet(hold.remedy)),
      h("div.effect", effectOf(blocksOf([hold])))));
}
