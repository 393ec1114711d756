// Adding a term to the glossary, or changing one.

import { send } from "../../lib/api.js";
import { h, patch } from "../../lib/dom.js";
import { showDialog } from "../../ui/dialog.js";
import { prose } from "../../ui/text.js";

export function editTerm(term) {
  const name = h("input", { required: true, autofocus: !term, disabled: Boolean(term) });
  const meaning = h("textarea", { rows: 4, autofocus: Boolean(term) }, term?.description);
  const [synonyms, owner] = [h("input", { placeholder: "Separated by commas" }), h("input")];
  const problem = h("p.problem", { role: "alert" });
  name.value = term?.name ?? "";
  synonyms.value = term?.synonyms.join(", ") ?? "";
  owner.value = term?.owner ?? "";

  async function onsubmit(event) {
    event.preventDefault();
    const fields = {
      description: meaning.value.trim(),
      synonyms: synonyms.value.split(",").map((word) => word.trim()).filter(Boolean),
      owner: owner.value.trim(),
    };
    // A new term may turn out to be there already, and must not blank what that one has.
    const given = Object.entries(fields).filter(([, value]) => term || value.length);
    await send("PATCH", "term", { name: name.value, ...Object.fromEntries(given) }).then(
      () => dialog.close(),
      (error) => patch(problem, prose(error.message)),
    );
  }

  const labelled = Object.entries({ Term: name, Meaning: meaning, Synonyms: synonyms, Owner: owner })
    .map(([text, field]) => h("label", text, field));
  const dialog = showDialog(term ? "Edit the term" : "Add a term", h("form.term-form", { onsubmit },
    h("div.body", labelled, problem),
    h("footer",
      h("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      h("button.button.primary", "Save"))));
}
